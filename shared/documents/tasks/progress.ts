// An agent's progress on its own tasks needs no review. Like the boot block, it is removed from the file before a
// snapshot or a merge, is synced separately, and is put back when the file is written.
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { shortHash } from '../../base/text/hash.ts';
import { OutlineEditor } from '../outline-editor.ts';
import { withCheckboxMark, withTaskFields } from './edit.ts';
import { CHECKBOX, parseTaskFile, parseTaskList, type LocatedTask } from './parse.ts';
import {
  CLEAR_ANSWER_EDITS,
  getTitleKey,
  isTaskForAgent,
  PROGRESS_FIELDS,
  TASK_FIELDS,
  type Task,
  type TaskField,
  type TaskFieldEdits,
  type TaskProgress,
} from './task.ts';

/** Progress without its time. */
export type TaskUpdate = Pick<TaskProgress, 'id' | 'basis' | 'fields'>;

/** A task's basis is a hash of the steward's version of it. `twins` is included, so that a claim cannot move to an identical task when one is removed. */
export const getTaskBasis = ({ owner, state, updated, question, answer, note, twins }: Task): string =>
  shortHash(owner?.toLowerCase(), state, updated, question, answer, note, twins);

const getUpdateKey = ({ id, basis }: Omit<TaskUpdate, 'fields'>): string => `${id} ${basis}`;
const getUpdateTarget = (task: Task): Omit<TaskUpdate, 'fields'> => ({ id: task.id, basis: getTaskBasis(task) });

/** The returned function finds a task's update, unless the steward has changed the task since. */
export function createUpdateFinder<Each extends TaskUpdate>(
  updates: readonly Each[],
): (task: Task) => Each | undefined {
  const byKey = new Map(updates.map((update) => [getUpdateKey(update), update]));
  return (task) => byKey.get(getUpdateKey(getUpdateTarget(task)));
}

const isProgressField = (field: TaskField): boolean =>
  field === 'agentNote' || PROGRESS_FIELDS.some((each) => each === field);

/** Text that the agent wrote over the steward's note becomes the agent's own note. Returns undefined if nothing changed. */
function diffNotes(before: Task, after: Task): string | null | undefined {
  const notes = (['note', 'agentNote'] as const).flatMap((field) =>
    after[field] === before[field] ? [] : (after[field] ?? []),
  );
  return notes.length > 0 ? notes.join('\n') : after.agentNote === before.agentNote ? undefined : null;
}

function diffProgressFields(before: Task, after: Task): TaskUpdate['fields'] {
  // An agent cannot mark a task as done. It can only claim it.
  const state = after.state === 'done' ? 'claimed' : after.state;
  const note = diffNotes(before, after);
  return {
    ...(state !== before.state && { state }),
    ...(after.updated !== before.updated && { updated: after.updated ?? null }),
    ...(after.question !== before.question && { question: after.question ?? null }),
    ...(note !== undefined && { note }),
  };
}

const toFieldEdits = ({ note, ...fields }: TaskUpdate['fields']): TaskFieldEdits => ({
  ...fields,
  ...(fields.question && CLEAR_ANSWER_EDITS),
  ...(note !== undefined && { agentNote: note }),
});

function restoreProgressLines(editor: OutlineEditor, before: LocatedTask, after: LocatedTask): void {
  if (before.hasCheckbox && after.hasCheckbox)
    editor.replace(after.head, withCheckboxMark(after.head, CHECKBOX.exec(before.head.text)?.[2] ?? ' '));
  const unmatched = groupBy(after.entries.toReversed(), ({ field }) => field);
  let above = after.head;
  for (const { field, line } of before.entries) {
    const match = unmatched.get(field)?.pop();
    if (isProgressField(field) && match) editor.replace(match.line, line.raw);
    else if (!match && (isProgressField(field) || field in CLEAR_ANSWER_EDITS)) editor.insertAfter(above, line.raw);
    above = match?.line ?? above;
  }
  for (const field of TASK_FIELDS.filter(isProgressField))
    for (const { line } of unmatched.get(field) ?? []) editor.remove(line);
}

/** Removes the agent's progress on its own open tasks since `baseText`. Edits that cannot be parsed stay in the text, for review. */
export function withoutProgress(
  text: string,
  baseText: string,
  agent: string,
): { text: string; updates: TaskUpdate[] } {
  if (text === baseText) return { text, updates: [] };
  const file = parseTaskFile(text);
  const editor = new OutlineEditor(text, file.lines);
  const baseTasks = new Map(parseTaskFile(baseText).tasks.map((located) => [located.task.id, located]));
  const oldByTitle = groupBy([...baseTasks.values()], ({ task }) => getTitleKey(task));
  const newByTitle = groupBy(file.tasks, ({ task }) => getTitleKey(task));
  const updates = file.tasks.flatMap((after): TaskUpdate | [] => {
    const before = baseTasks.get(after.task.id);
    if (!before || !isTaskForAgent(before.task, agent) || before.task.state === 'done') return [];
    if (after.mistakes.length > before.mistakes.length) return [];
    // The agent added a task with the same title. Without its progress, this one could look identical, and the progress would be lost.
    const title = getTitleKey(after.task);
    if ((newByTitle.get(title)?.length ?? 0) > (oldByTitle.get(title)?.length ?? Infinity)) return [];
    const fields = diffProgressFields(before.task, after.task);
    if (Object.keys(fields).length === 0 && before.task.state === after.task.state) return [];
    restoreProgressLines(editor, before, after);
    return { ...getUpdateTarget(before.task), fields };
  });
  const stripped = editor.toText();
  // The agent may have removed an identical task.
  const twins = new Map(updates.length > 0 ? parseTaskList(stripped).map((task) => [task.id, task.twins]) : []);
  return {
    text: stripped,
    updates: updates.map((update) => ({
      ...update,
      basis: getTaskBasis({ ...assertDefined(baseTasks.get(update.id)).task, twins: twins.get(update.id) }),
    })),
  };
}

/** The agent's note is kept even after its other progress is discarded. */
export function getLastAgentNote(progress: Pick<TaskProgress, 'fields' | 'earlierNote'>): string | undefined {
  const { note = progress.earlierNote } = progress.fields;
  return note ?? undefined;
}

/** Skips updates to tasks that the steward has changed since. */
export function withProgress(text: string, updates: readonly TaskUpdate[]): string {
  const findUpdate = createUpdateFinder(updates);
  const edits = new Map(parseTaskList(text).map((task) => [task.id, toFieldEdits(findUpdate(task)?.fields ?? {})]));
  return withTaskFields(text, edits);
}
