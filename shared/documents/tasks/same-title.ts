// Tasks with the same title get their ids from their order, so adding or removing one changes the ids of the others.
// This file keeps progress attached to the right task when the ids change.
import { groupBy } from '../../base/collections.ts';
import { getHeadingLevel } from '../../base/text/markdown.ts';
import { MASK } from '../secrets/secret.ts';
import { parseTaskState } from './fields.ts';
import { parseTaskFile } from './parse.ts';
import { createUpdateFinder, getTaskBasis, type TaskUpdate } from './progress.ts';
import { getTitleKey, type Task, type TaskState } from './task.ts';

/** `context` distinguishes identical tasks: the section, the previous task with another title, and the task's own text. */
type TaskWithContext = Task & { readonly context: string };

function parseTasksWithContext(source: string): TaskWithContext[] {
  const { lines, tasks } = parseTaskFile(source);
  let [section, neighbour, from] = ['', '', 0];
  return tasks.map(({ task, head }, at) => {
    const previous = tasks[at - 1]?.task;
    if (previous && getTitleKey(previous) !== getTitleKey(task)) neighbour = getTitleKey(previous);
    section = lines.slice(from, head.index).findLast(({ text }) => getHeadingLevel(text))?.text ?? section;
    from = head.index + 1;
    const below = lines.slice(from, tasks[at + 1]?.head.index).map(({ text }) => text.trim());
    const end = below.findIndex((text) => getHeadingLevel(text));
    return {
      ...task,
      context: [section, neighbour, ...below.slice(0, end === -1 ? undefined : end).filter(Boolean)].join('\n'),
    };
  });
}

const getTaskFingerprint = (task: Task): string => `${getTaskBasis({ ...task, twins: undefined })} ${task.deliverable}`;

/** If it is unclear which identical task was removed, keep work in progress and drop a claim, so that no work looks done by mistake. */
const KEEP_ORDER: readonly TaskState[] = ['waiting', 'doing', 'todo', 'claimed', 'done'];

function pickRemainingTasks(
  oldTasks: readonly TaskWithContext[],
  newTasks: readonly TaskWithContext[],
  getState: (task: Task) => TaskState,
): TaskWithContext[] {
  const ranked = oldTasks.toSorted((a, b) => KEEP_ORDER.indexOf(getState(a)) - KEEP_ORDER.indexOf(getState(b)));
  const byContext = groupBy(ranked.toReversed(), ({ context }) => context);
  const inPlace = newTasks.flatMap(({ context }) => byContext.get(context)?.pop() ?? []);
  const remaining = new Set([...new Set([...inPlace, ...ranked])].slice(0, newTasks.length));
  return oldTasks.filter((task) => remaining.has(task));
}

/** Pairs each current task with its old version. All of the tasks have the same title. */
function pairOldAndNew(
  old: readonly TaskWithContext[],
  newTasks: readonly TaskWithContext[],
  getState: (task: Task) => TaskState,
): [Task, Task | undefined][] {
  const [oldByFingerprint, byId] = [groupBy(old, getTaskFingerprint), new Map(old.map((task) => [task.id, task]))];
  return [...groupBy(newTasks, getTaskFingerprint)].flatMap(([fingerprint, identical]) => {
    const oldTasks = oldByFingerprint.get(fingerprint) ?? [];
    const inOrder = pickRemainingTasks(oldTasks, identical, getState);
    const wasEditedInPlace = old.length === newTasks.length && oldTasks.length !== identical.length;
    return identical.map((task, at): [Task, Task | undefined] => {
      const previous = wasEditedInPlace ? byId.get(task.id) : inOrder[at];
      return [task, previous && getTaskFingerprint(previous) === fingerprint ? previous : undefined];
    });
  });
}

/** Whether the steward answered one question while the agent is waiting with a different one, which is still open. */
function hasNewerQuestion({ fields: { state, question } }: TaskUpdate, previous: Task, task: Task): boolean {
  if (!question || parseTaskState(state ?? '') !== 'waiting' || task.state !== 'doing' || task.owner !== previous.owner)
    return false;
  const answered = task.answer === undefined || task.question === previous.question ? undefined : task.question;
  // The steward sees secrets masked, so the answered question can differ from the agent's text and still be the same one.
  return answered !== undefined && answered !== question && !answered.includes(MASK);
}

/** Moves updates from the task ids in the text `before` to the ids that those tasks have in the text `after`. */
export function carryOverProgress<Each extends TaskUpdate>(
  updates: readonly Each[],
  before: string,
  after: string,
): readonly Each[] {
  if (before === after || updates.length === 0) return updates;
  const [findUpdate, old] = [createUpdateFinder(updates), groupBy(parseTasksWithContext(before), getTitleKey)];
  const getState = (task: Task): TaskState => parseTaskState(findUpdate(task)?.fields.state ?? '') ?? task.state;
  const [movedUpdates, usedUpdates] = [[] as Each[], new Set<Each | undefined>()];
  for (const [name, newTasks] of groupBy(parseTasksWithContext(after), getTitleKey)) {
    const oldTasks = old.get(name) ?? [];
    for (const [task, match] of pairOldAndNew(oldTasks, newTasks, getState)) {
      const previous =
        match ?? (oldTasks.length === newTasks.length ? oldTasks.find(({ id }) => id === task.id) : undefined);
      const update = previous && findUpdate(previous);
      if (!previous || !(match ?? (update && hasNewerQuestion(update, previous, task)))) continue;
      if (update) movedUpdates.push({ ...update, id: task.id, basis: getTaskBasis(task) });
      // An update that only now matches this task belonged to the task that used to be in its position.
      usedUpdates.add(update).add(findUpdate(task));
    }
  }
  return [...updates.filter((update) => !usedUpdates.has(update)), ...movedUpdates];
}
