import { z } from 'zod';
import { StewardError } from '../../shared/errors.ts';
import { agentConfig } from '../../shared/fleet/config.ts';
import { groupBy } from '../../shared/group-by.ts';
import { inboxOf } from '../../shared/review/inbox.ts';
import type { BoardTask } from '../../shared/tasks/board.ts';
import { stampOf } from '../../shared/tasks/dates.ts';
import { clearable, withFields, withoutTasks, withTask } from '../../shared/tasks/edit.ts';
import { tasksIn } from '../../shared/tasks/parse.ts';
import { taskNamed } from '../../shared/tasks/queue.ts';
import { TASKS, type FieldEdits } from '../../shared/tasks/task.ts';
import { heartbeatText } from '../../shared/tasks/words.ts';
import { count, isSameTitle } from '../../shared/text/wording.ts';
import { command } from '../command.ts';
import { Fleet } from '../fleet/fleet.ts';
import { undoable } from '../fleet/undo.ts';
import { Library } from '../memory/library.ts';
import { rule } from '../review/rule.ts';
import { loadAgent, loadAgents } from '../sync/agent.ts';
import { readBoard, taskSourceOf } from './board.ts';
import { evalNamedBy } from './deliverable.ts';
import { queueHere } from './here.ts';

const root = z.string();
const text = (what: string, most: number): z.ZodString =>
  z.string().trim().min(1, `${what} is empty`).max(most, `${what} is over ${most} characters`);
const task = text('The title', 300);

const tasksOf = async (fleet: Fleet): Promise<readonly BoardTask[]> => readBoard(fleet, await loadAgents(fleet)).tasks;

/** To act on a task that an agent wrote is to accept it. */
async function approvedTask(fleet: Fleet, name: string): Promise<BoardTask> {
  const found = taskNamed(await tasksOf(fleet), name, '`steward task list` shows them.');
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
    undoable(`${subject} “${title}”`, 'edit'),
  );
  return { title, source };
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
        if (deliverable && /^eval:/i.test(deliverable) && !evalNamedBy(deliverable, evals))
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
        await fleet.change({ [source]: edited }, undoable(`Give ${owner} the task “${title}”`, 'edit'));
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
      return change(fleet, found, { owner, state: 'todo' }, `Give ${owner} the task`);
    }),
  ),

  'tasks.answer': command(
    z.object({ root, task, answer: text('The answer', 4_000) }),
    (context, { answer, ...input }) =>
      Fleet.edit(context, input.root, async (fleet) => {
        const found = await approvedTask(fleet, input.task);
        if (found.state === 'done')
          throw new StewardError(
            'refused',
            `"${found.title}" is done, so nobody would read an answer.`,
            'Reopen it first.',
          );
        // The agent wakes blank, so it needs its question beside the answer.
        return change(fleet, found, { state: 'doing', question: found.question, answer }, 'Answer the task');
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
      Fleet.edit(context, input.root, async (fleet) =>
        change(fleet, await approvedTask(fleet, input.task), { state: 'todo', note }, 'Reopen the task'),
      ),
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
      await fleet.change(edits, undoable(`Clear ${count(cleared, 'finished task')}`, 'edit'));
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
