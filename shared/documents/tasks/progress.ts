// An agent's progress on its own tasks needs no review. Like the boot block, it is removed from the file before a
// snapshot or a merge, is synced separately, and is put back when the file is written.
import { sure } from '../../base/errors.ts';
import { groupBy } from '../../base/group-by.ts';
import { shortHash } from '../../base/text/hash.ts';
import { OutlineEditor } from '../outline-editor.ts';
import { withFields, withMark } from './edit.ts';
import { CHECKBOX, parseTasks, tasksIn, type Placed } from './parse.ts';
import {
  FIELDS,
  isFor,
  nameOf,
  PROGRESS_FIELDS,
  WITHOUT_ANSWER,
  type Field,
  type FieldEdits,
  type Progress,
  type Task,
} from './task.ts';

/** Progress without its time. */
export type Step = Pick<Progress, 'id' | 'basis' | 'fields'>;

/** Hashes the steward's version of a task. It includes `twins`, so that a claim cannot move to an identical task when one is removed. */
export const basisOf = ({ owner, state, updated, question, answer, note, twins }: Task): string =>
  shortHash(owner?.toLowerCase(), state, updated, question, answer, note, twins);

const keyOf = ({ id, basis }: Omit<Step, 'fields'>): string => `${id} ${basis}`;
const placeOf = (task: Task): Omit<Step, 'fields'> => ({ id: task.id, basis: basisOf(task) });

/** The returned function finds a task's update, unless the steward has changed the task since. */
export function stepFinder<Each extends Step>(steps: readonly Each[]): (task: Task) => Each | undefined {
  const byKey = new Map(steps.map((step) => [keyOf(step), step]));
  return (task) => byKey.get(keyOf(placeOf(task)));
}

const isProgress = (field: Field): boolean => field === 'agentNote' || PROGRESS_FIELDS.some((each) => each === field);

/** Text that the agent wrote over the steward's note becomes the agent's own note. Returns undefined if nothing changed. */
function noteBetween(before: Task, after: Task): string | null | undefined {
  const notes = (['note', 'agentNote'] as const).flatMap((field) =>
    after[field] === before[field] ? [] : (after[field] ?? []),
  );
  return notes.length > 0 ? notes.join('\n') : after.agentNote === before.agentNote ? undefined : null;
}

function fieldsBetween(before: Task, after: Task): Step['fields'] {
  // An agent cannot mark a task as done. It can only claim it.
  const state = after.state === 'done' ? 'claimed' : after.state;
  const note = noteBetween(before, after);
  return {
    ...(state !== before.state && { state }),
    ...(after.updated !== before.updated && { updated: after.updated ?? null }),
    ...(after.question !== before.question && { question: after.question ?? null }),
    ...(note !== undefined && { note }),
  };
}

const editsFor = ({ note, ...fields }: Step['fields']): FieldEdits => ({
  ...fields,
  ...(fields.question && WITHOUT_ANSWER),
  ...(note !== undefined && { agentNote: note }),
});

function putBack(editor: OutlineEditor, before: Placed, after: Placed): void {
  if (before.hasBox && after.hasBox)
    editor.replace(after.head, withMark(after.head, CHECKBOX.exec(before.head.text)?.[2] ?? ' '));
  const unmatched = groupBy(after.entries.toReversed(), ({ field }) => field);
  let above = after.head;
  for (const { field, line } of before.entries) {
    const found = unmatched.get(field)?.pop();
    if (isProgress(field) && found) editor.replace(found.line, line.raw);
    else if (!found && (isProgress(field) || field in WITHOUT_ANSWER)) editor.insertAfter(above, line.raw);
    above = found?.line ?? above;
  }
  for (const field of FIELDS.filter(isProgress)) for (const { line } of unmatched.get(field) ?? []) editor.remove(line);
}

/** Removes the agent's progress on its own open tasks since the `known` text. Edits that cannot be parsed stay in, for review. */
export function withoutProgress(text: string, known: string, agent: string): { text: string; steps: Step[] } {
  if (text === known) return { text, steps: [] };
  const file = parseTasks(text);
  const editor = new OutlineEditor(text, file.lines);
  const earlier = new Map(parseTasks(known).tasks.map((placed) => [placed.task.id, placed]));
  const [had, has] = [[...earlier.values()], file.tasks].map((tasks) => groupBy(tasks, ({ task }) => nameOf(task)));
  const steps = file.tasks.flatMap((after): Step | [] => {
    const before = earlier.get(after.task.id);
    if (
      !before ||
      !isFor(before.task, agent) ||
      before.task.state === 'done' ||
      after.mistakes.length > before.mistakes.length ||
      // The agent added a task with the same title. Without its progress, this one could look identical, and the progress would be lost.
      (has?.get(nameOf(after.task))?.length ?? 0) > (had?.get(nameOf(after.task))?.length ?? Infinity)
    )
      return [];
    const fields = fieldsBetween(before.task, after.task);
    if (Object.keys(fields).length === 0 && before.task.state === after.task.state) return [];
    putBack(editor, before, after);
    return { ...placeOf(before.task), fields };
  });
  const bare = editor.toText();
  // The agent may have removed an identical task.
  const twins = new Map(steps.length > 0 ? tasksIn(bare).map((task) => [task.id, task.twins]) : []);
  return {
    text: bare,
    steps: steps.map((step) => ({
      ...step,
      basis: basisOf({ ...sure(earlier.get(step.id)).task, twins: twins.get(step.id) }),
    })),
  };
}

/** The agent's note is kept even after its other progress is discarded. */
export const lastNoteIn = ({ fields, earlierNote }: Pick<Progress, 'fields' | 'earlierNote'>): string | undefined =>
  fields.note === undefined ? earlierNote : (fields.note ?? undefined);

/** Skips updates to tasks that the steward has changed since. */
export function withProgress(text: string, steps: readonly Step[]): string {
  const stepOn = stepFinder(steps);
  return withFields(text, new Map(tasksIn(text).map((task) => [task.id, editsFor(stepOn(task)?.fields ?? {})])));
}
