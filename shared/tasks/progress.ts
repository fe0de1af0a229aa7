// An agent's progress on its own tasks is no change to review. Like the boot block, it is taken out of the file before
// any snapshot or merge, travels beside it, and is laid over the file again when that is written.
import { groupBy } from '../group-by.ts';
import { shortHash } from '../text/hash.ts';
import { LineEdits, withFields, withMark } from './edit.ts';
import { CHECKBOX, parseTasks, tasksIn, type Placed } from './parse.ts';
import { isFor, PROGRESS_FIELDS, type Field, type Progress, type Task } from './task.ts';

/** Progress without its time. */
export type Step = Pick<Progress, 'id' | 'basis' | 'fields'>;

/** With `twins` in it, a claim lapses rather than passes to the task that moves up into its place. */
export const basisOf = ({ owner, state, updated, question, answer, note, twins }: Task): string =>
  shortHash(owner?.toLowerCase(), state, updated, question, answer, note, twins);

export const stepOn = <Each extends Step>(steps: readonly Each[], task: Task): Each | undefined =>
  steps.find(({ id, basis }) => id === task.id && basis === basisOf(task));

const isProgress = (field: Field): boolean => PROGRESS_FIELDS.some((each) => each === field);

function fieldsBetween(before: Task, after: Task): Step['fields'] {
  // An agent can only claim a task.
  const now = { ...after, state: after.state === 'done' ? 'claimed' : after.state };
  return Object.fromEntries(
    PROGRESS_FIELDS.flatMap((field) => (now[field] === before[field] ? [] : [[field, now[field] ?? null]])),
  );
}

function putBack(edits: LineEdits, before: Placed, after: Placed): void {
  if (before.hasBox && after.hasBox)
    edits.replace(after.head, withMark(after.head, CHECKBOX.exec(before.head.text)?.[2] ?? ' '));
  const unmatched = [...after.entries];
  let above = after.head;
  for (const { field, line } of before.entries) {
    const at = unmatched.findIndex((entry) => entry.field === field);
    const [found] = at === -1 ? [] : unmatched.splice(at, 1);
    if (isProgress(field) && found) edits.replace(found.line, line.raw);
    else if (isProgress(field)) edits.addAfter(above, line.raw);
    above = found?.line ?? above;
  }
  for (const { field, line } of unmatched) if (isProgress(field)) edits.replace(line, null);
}

/** The text without what the agent has done to its own open tasks since it was `known`. What cannot be read stays in, for review. */
export function withoutProgress(text: string, known: string, agent: string): { text: string; steps: Step[] } {
  if (text === known) return { text, steps: [] };
  const [file, edits] = [parseTasks(text), new LineEdits()];
  const earlier = new Map(parseTasks(known).tasks.map((placed) => [placed.task.id, placed]));
  const [had, has] = [[...earlier.values()], file.tasks].map((tasks) => groupBy(tasks, ({ task }) => task.title));
  const steps = file.tasks.flatMap((after): Step | [] => {
    const before = earlier.get(after.task.id);
    if (
      !before ||
      !isFor(before.task, agent) ||
      before.task.state === 'done' ||
      after.mistakes.length > before.mistakes.length ||
      // Without its progress it would be the twin of the one that is added, and the progress would lapse.
      (has?.get(after.task.title)?.length ?? 0) > (had?.get(after.task.title)?.length ?? Infinity)
    )
      return [];
    const fields = fieldsBetween(before.task, after.task);
    if (Object.keys(fields).length === 0 && before.task.state === after.task.state) return [];
    putBack(edits, before, after);
    return { id: before.task.id, basis: basisOf(before.task), fields };
  });
  return { text: edits.madeIn(text, file), steps };
}

/** Less the steps that have lapsed. */
export function withProgress(text: string, steps: readonly Step[]): string {
  const byId = groupBy(steps, ({ id }) => id);
  return withFields(
    text,
    new Map(tasksIn(text).map((task) => [task.id, stepOn(byId.get(task.id) ?? [], task)?.fields ?? {}])),
  );
}
