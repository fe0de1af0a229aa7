// The steward's actions on tasks.
import { groupBy } from '../../../shared/base/collections.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { collapseSpaces, isSameTitle, pluralize } from '../../../shared/base/text/format.ts';
import { getWorkingAgent, type BoardTask } from '../../../shared/documents/tasks/board.ts';
import { formatTaskTimestamp } from '../../../shared/documents/tasks/dates.ts';
import { findClearableTasks, withoutTasks, withTask, withTaskFields } from '../../../shared/documents/tasks/edit.ts';
import { parseTaskList } from '../../../shared/documents/tasks/parse.ts';
import { getStewardNote, getTaskByName, hasOpenQuestion } from '../../../shared/documents/tasks/queue.ts';
import { TASKS_FILE, type TaskFieldEdits } from '../../../shared/documents/tasks/task.ts';
import { buildInbox } from '../../../shared/review/inbox/inbox.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { findEvalByName, hasEvalPrefix } from '../../agent/evals/deliverable.ts';
import { loadAgent, loadAgents } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { commitDecision } from '../review/decide.ts';
import { getTaskSourceFile, readTaskBoard } from './board.ts';

type EditedTask = Pick<BoardTask, 'title' | 'source'>;

const readTasks = async (fleet: Fleet): Promise<readonly BoardTask[]> =>
  readTaskBoard(fleet, await loadAgents(fleet)).tasks;

const findBoardTask = async (fleet: Fleet, name: string): Promise<BoardTask> =>
  getTaskByName(await readTasks(fleet), name, 'Run `steward task list` to see the tasks.');

/** Acting on a task that an agent wrote also accepts that task. */
async function findAndAcceptTask(fleet: Fleet, name: string): Promise<BoardTask> {
  const target = await findBoardTask(fleet, name);
  if (!target.unreviewed) return target;
  const { syncState } = await loadAgent(fleet, target.by ?? '');
  const ids = buildInbox(syncState, fleet).flatMap(({ change: { id, path, added } }) =>
    path.endsWith(TASKS_FILE) && parseTaskList(added.join('\n')).some(({ title }) => title === target.title) ? id : [],
  );
  await commitDecision(fleet, ids, { action: 'accept' }, { read: ids });
  const accepted = (await readTasks(fleet)).find(
    (each) => !each.unreviewed && each.source === target.source && each.idInFile === target.idInFile,
  );
  if (accepted) return accepted;
  throw new StewardError(
    'refused',
    `"${target.title}" is part of a larger change.`,
    'Decide on that change in the inbox first.',
  );
}

/** Also sets a new `updated` time, which discards the agent's progress on the task. */
async function editTask(fleet: Fleet, target: BoardTask, fields: TaskFieldEdits, subject: string): Promise<EditedTask> {
  const { source, idInFile, title } = target;
  const updated = formatTaskTimestamp(fleet.context.now(), target.updated);
  await fleet.commitUndoable(
    { [source]: withTaskFields(fleet.files[source] ?? '', new Map([[idInFile, { ...fields, updated }]])) },
    `${subject} “${title}”`,
  );
  return { title, source };
}

function checkAnswerable({ title, state, question = '' }: BoardTask, seenQuestion: string | undefined): void {
  if (state === 'done')
    throw new StewardError('refused', `"${title}" is done, so nobody would read an answer.`, 'Reopen it first.');
  if (seenQuestion !== undefined && collapseSpaces(seenQuestion) !== collapseSpaces(question))
    throw new StewardError(
      'outdated',
      question ? `The question has changed. It is now: “${question}”` : 'The agent has withdrawn that question.',
      'Your answer was not sent. Read the task again before you answer.',
    );
}

/** Passes the current question to a new owner, with the name of the agent that asked it. Removes any answer to an earlier question. */
function getHandoverFields(target: BoardTask): TaskFieldEdits {
  const { question, answer } = target;
  if (answer === undefined && !hasOpenQuestion(target)) return {};
  return {
    question,
    questionFrom: target.questionFrom ?? getWorkingAgent(target) ?? target.owner,
    ...(answer === undefined && { answer: null, answerFor: null }),
  };
}

/** Returns the name with the same capitalization as in steward.yaml. */
function resolveAgentName({ config }: Fleet, name: string): string {
  const agent = Object.keys(config.agents).find((each) => isSameTitle(each, name)) ?? name;
  getAgentConfig(config, agent);
  return agent;
}

export async function addTask(
  fleet: Fleet,
  { title, deliverable, note, ...input }: { title: string; owner: string; deliverable?: string; note?: string },
): Promise<EditedTask & { owner: string }> {
  const owner = resolveAgentName(fleet, input.owner);
  const source = getTaskSourceFile(fleet, await loadAgent(fleet, owner));
  if ((await readTasks(fleet)).some((each) => isSameTitle(each.title, title) && each.state !== 'done'))
    throw new StewardError(
      'refused',
      `There is an open task called "${title}" already.`,
      'Give this one another title.',
    );
  const { evals = [] } = getAgentConfig(fleet.config, owner);
  if (deliverable && hasEvalPrefix(deliverable) && !findEvalByName(deliverable, evals))
    throw new StewardError(
      'missing',
      `${owner} has no eval that matches "${deliverable}".`,
      'Run `steward evals list` to see the evals.',
    );
  const updated = formatTaskTimestamp(fleet.context.now());
  const edited = withTask(fleet.files[source], title, { owner, state: 'todo', deliverable, updated, note });
  await fleet.commitUndoable({ [source]: edited }, `Give ${owner} the task “${title}”`);
  return { title, owner, source };
}

export async function assignTask(fleet: Fleet, input: { task: string; owner: string }): Promise<EditedTask> {
  const owner = resolveAgentName(fleet, input.owner);
  const target = await findAndAcceptTask(fleet, input.task);
  const source = getTaskSourceFile(fleet, await loadAgent(fleet, owner));
  if (source !== target.source)
    throw new StewardError(
      'refused',
      `${owner} reads ${source}, and this task is in ${target.source}.`,
      'Close the task, and add it again for that agent.',
    );
  return editTask(fleet, target, { owner, state: 'todo', ...getHandoverFields(target) }, `Give ${owner} the task`);
}

/** `question` is the question that the user saw. It is empty if there was none. */
export async function answerTask(
  fleet: Fleet,
  { task, answer, question: seenQuestion }: { task: string; answer: string; question?: string },
): Promise<EditedTask & Pick<BoardTask, 'question'>> {
  checkAnswerable(await findBoardTask(fleet, task), seenQuestion);
  const target = await findAndAcceptTask(fleet, task);
  // The agent starts each session with no memory, so it needs its question next to the answer.
  const [{ question }, agent] = [target, getWorkingAgent(target)];
  const questionFrom = target.questionFrom ?? agent;
  const answerFor = target.isInherited ? (agent ?? null) : null;
  const fields = { state: 'doing', question, questionFrom, answer, answerFor };
  return { ...(await editTask(fleet, target, fields, 'Answer the task')), question };
}

export const closeTask = async (fleet: Fleet, { task }: { task: string }): Promise<EditedTask> =>
  editTask(fleet, await findAndAcceptTask(fleet, task), { state: 'done' }, 'Close the task');

export async function reopenTask(fleet: Fleet, { task, note }: { task: string; note?: string }): Promise<EditedTask> {
  const target = await findAndAcceptTask(fleet, task);
  // The original note still applies, so keep it.
  const notes = note && [getStewardNote(target), note].filter(Boolean).join('\n');
  return editTask(fleet, target, { state: 'todo', note: notes }, 'Reopen the task');
}

export async function clearDoneTasks(fleet: Fleet): Promise<{ cleared: number }> {
  const done = (await readTasks(fleet)).filter(({ state }) => state === 'done');
  const edits: Record<string, string> = {};
  let cleared = 0;
  for (const [source, sourceTasks] of groupBy(done, (each) => each.source)) {
    const before = fleet.files[source] ?? '';
    const doneIds = sourceTasks.map(({ idInFile }) => idInFile);
    const ids = findClearableTasks(before, doneIds);
    edits[source] = withoutTasks(before, ids);
    cleared += ids.length;
  }
  await fleet.commitUndoable(edits, `Clear ${pluralize(cleared, 'finished task')}`);
  return { cleared };
}
