import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { groupBy } from '../../../shared/base/group-by.ts';
import { count, isSameTitle, squeeze } from '../../../shared/base/text/wording.ts';
import { agentOn, type BoardTask } from '../../../shared/documents/tasks/board.ts';
import { stampOf } from '../../../shared/documents/tasks/dates.ts';
import { clearable, withFields, withoutTasks, withTask } from '../../../shared/documents/tasks/edit.ts';
import { tasksIn } from '../../../shared/documents/tasks/parse.ts';
import { hasOpenQuestion, stewardsNote, taskNamed } from '../../../shared/documents/tasks/queue.ts';
import { TASKS, type FieldEdits } from '../../../shared/documents/tasks/task.ts';
import { heartbeatText } from '../../../shared/documents/tasks/words.ts';
import { inboxOf } from '../../../shared/review/inbox/inbox.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { evalNamedBy, namesAnEval } from '../../agent/evals/deliverable.ts';
import { Library } from '../../agent/memory/library.ts';
import { queueHere } from '../../agent/memory/tasks.ts';
import { loadAgent, loadAgents } from '../../fleet/agents/agent.ts';
import { labelled } from '../../fleet/repository/actions.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { rule } from '../../fleet/review/rule.ts';
import { readBoard, taskSourceOf } from '../../fleet/tasks/board.ts';
import { command } from './command.ts';

const root = z.string();
const text = (what: string, most: number): z.ZodString =>
  z.string().trim().min(1, `${what} is empty`).max(most, `${what} is over ${most} characters`);
const task = text('The title', 300);

const tasksOf = async (fleet: Fleet): Promise<readonly BoardTask[]> => readBoard(fleet, await loadAgents(fleet)).tasks;

const namedTask = async (fleet: Fleet, name: string): Promise<BoardTask> =>
  taskNamed(await tasksOf(fleet), name, '`steward task list` shows them.');

/** To act on a task that an agent wrote is to accept it. */
async function approvedTask(fleet: Fleet, name: string): Promise<BoardTask> {
  const found = await namedTask(fleet, name);
  if (!found.unreviewed) return found;
  const { standing } = await loadAgent(fleet, found.by ?? '');
  const ids = inboxOf(standing, fleet).flatMap(({ change: { id, path, added } }) =>
    path.endsWith(TASKS) && tasksIn(added.join('\n')).some(({ title }) => title === found.title) ? id : [],
  );
  await rule(fleet, ids, { action: 'accept' });
  const accepted = (await tasksOf(fleet)).find(
    (each) => !each.unreviewed && each.source === found.source && each.idInFile === found.idInFile,
  );
  if (accepted) return accepted;
  throw new StewardError(
    'refused',
    `"${found.title}" is a part of a larger change.`,
    'Decide on that in the inbox first.',
  );
}

/** The steward's new word on a task. The agent's progress on it lapses with the old date. */
async function change(
  fleet: Fleet,
  found: BoardTask,
  fields: FieldEdits,
  subject: string,
): Promise<{ title: string; source: string }> {
  const { source, idInFile, title } = found;
  const updated = stampOf(fleet.context.now(), found.updated);
  await fleet.change(
    { [source]: withFields(fleet.files[source] ?? '', new Map([[idInFile, { ...fields, updated }]])) },
    labelled(`${subject} “${title}”`, 'edit'),
  );
  return { title, source };
}

function checkAnswerable({ title, state, question = '' }: BoardTask, seen: string | undefined): void {
  if (state === 'done')
    throw new StewardError('refused', `"${title}" is done, so nobody would read an answer.`, 'Reopen it first.');
  if (seen !== undefined && squeeze(seen) !== squeeze(question))
    throw new StewardError(
      'outdated',
      question ? `The question has changed. It is now: “${question}”` : 'The agent has withdrawn that question.',
      'Your answer was not sent. Read the task again before you answer.',
    );
}

/** The question that stands, with who asked it and only its own answer, for an owner who did not. */
function exchangeOn(found: BoardTask): FieldEdits {
  const { question, answer } = found;
  if (answer === undefined && !hasOpenQuestion(found)) return {};
  return {
    question,
    questionFrom: found.questionFrom ?? agentOn(found) ?? found.owner,
    ...(answer === undefined && { answer: null, answerFor: null }),
  };
}

/** In the letter case of steward.yaml. */
function agentNamed({ config }: Fleet, name: string): string {
  const agent = Object.keys(config.agents).find((each) => isSameTitle(each, name)) ?? name;
  agentConfig(config, agent);
  return agent;
}

export const taskCommands = {
  'tasks.list': command(z.object({ root }), async (context, input) => {
    const fleet = Fleet.read(context, input.root);
    return readBoard(fleet, await loadAgents(fleet));
  }),

  'tasks.add': command(
    z.object({
      root,
      title: task,
      owner: z.string(),
      deliverable: text('The deliverable', 500).optional(),
      note: text('The note', 2_000).optional(),
    }),
    (context, { title, deliverable, note, ...input }) =>
      Fleet.edit(context, input.root, async (fleet) => {
        const owner = agentNamed(fleet, input.owner);
        const source = taskSourceOf(fleet, await loadAgent(fleet, owner));
        if ((await tasksOf(fleet)).some((each) => isSameTitle(each.title, title) && each.state !== 'done'))
          throw new StewardError(
            'refused',
            `There is an open task called "${title}" already.`,
            'Give this one another title.',
          );
        const { evals = [] } = agentConfig(fleet.config, owner);
        if (deliverable && namesAnEval(deliverable) && !evalNamedBy(deliverable, evals))
          throw new StewardError(
            'missing',
            `${owner} has no eval that "${deliverable}" names.`,
            '`steward evals list` shows them.',
          );
        const edited = withTask(fleet.files[source], title, {
          owner,
          state: 'todo',
          deliverable,
          updated: stampOf(context.now()),
          note,
        });
        await fleet.change({ [source]: edited }, labelled(`Give ${owner} the task “${title}”`, 'edit'));
        return { title, owner, source };
      }),
  ),

  'tasks.assign': command(z.object({ root, task, owner: z.string() }), (context, input) =>
    Fleet.edit(context, input.root, async (fleet) => {
      const owner = agentNamed(fleet, input.owner);
      const found = await approvedTask(fleet, input.task);
      const source = taskSourceOf(fleet, await loadAgent(fleet, owner));
      if (source !== found.source)
        throw new StewardError(
          'refused',
          `${owner} reads ${source}, and this task is in ${found.source}.`,
          'Close it, and add it anew for that agent.',
        );
      return change(fleet, found, { owner, state: 'todo', ...exchangeOn(found) }, `Give ${owner} the task`);
    }),
  ),

  /** `question` is the one that was seen, or empty if there was none. */
  'tasks.answer': command(
    z.object({ root, task, answer: text('The answer', 4_000), question: z.string().optional() }),
    (context, { answer, question: seen, ...input }) =>
      Fleet.edit(context, input.root, async (fleet) => {
        checkAnswerable(await namedTask(fleet, input.task), seen);
        const found = await approvedTask(fleet, input.task);
        // The agent wakes blank, so it needs its question beside the answer.
        const [{ question }, agent] = [found, agentOn(found)];
        const questionFrom = found.questionFrom ?? agent;
        const answerFor = found.isInherited ? (agent ?? null) : null;
        const fields = { state: 'doing', question, questionFrom, answer, answerFor };
        return { ...(await change(fleet, found, fields, 'Answer the task')), question };
      }),
  ),

  'tasks.close': command(z.object({ root, task }), (context, input) =>
    Fleet.edit(context, input.root, async (fleet) =>
      change(fleet, await approvedTask(fleet, input.task), { state: 'done' }, 'Close the task'),
    ),
  ),

  'tasks.reopen': command(
    z.object({ root, task, note: text('The note', 2_000).optional() }),
    (context, { note, ...input }) =>
      Fleet.edit(context, input.root, async (fleet) => {
        const found = await approvedTask(fleet, input.task);
        // What the task was given with still holds.
        const notes = note && [stewardsNote(found), note].filter(Boolean).join('\n');
        return change(fleet, found, { state: 'todo', note: notes }, 'Reopen the task');
      }),
  ),

  'tasks.clear': command(z.object({ root }), (context, input) =>
    Fleet.edit(context, input.root, async (fleet) => {
      const done = (await tasksOf(fleet)).filter(({ state }) => state === 'done');
      const edits: Record<string, string> = {};
      let cleared = 0;
      for (const [source, own] of groupBy(done, (each) => each.source)) {
        const before = fleet.files[source] ?? '';
        const ids = clearable(
          before,
          own.map(({ idInFile }) => idInFile),
        );
        edits[source] = withoutTasks(before, ids);
        cleared += ids.length;
      }
      await fleet.change(edits, labelled(`Clear ${count(cleared, 'finished task')}`, 'edit'));
      return { cleared };
    }),
  ),

  /** On the agent's machine. `text` is null only if nothing needs the agent. */
  'tasks.heartbeat': command(z.object({ workspace: z.string() }), async (context, { workspace }) => {
    const queue = await queueHere(context, Library.at(context, workspace));
    return {
      text: heartbeatText(queue) ?? null,
      tasks: queue.tasks.filter(({ needs }) => needs === 'agent'),
      mistakes: queue.mistakes,
    };
  }),
};
