// Tasks of one title are told apart by their order, so that when one comes or goes, the others' ids change.
import { groupBy } from '../group-by.ts';
import { stateOf } from './fields.ts';
import { tasksIn } from './parse.ts';
import { basisOf, stepFinder, type Step } from './progress.ts';
import { nameOf, STATES, type Task } from './task.ts';

const likenessOf = (task: Task): string => `${basisOf({ ...task, twins: undefined })} ${task.deliverable}`;

/** Each of the tasks of one title as it is now, with what it was. */
function pairsOf(
  old: readonly Task[],
  now: readonly Task[],
  advanceOf: (task: Task) => number,
): [Task, Task | undefined][] {
  const [oldAlike, byId] = [groupBy(old, likenessOf), new Map(old.map((task) => [task.id, task]))];
  return [...groupBy(now, likenessOf)].flatMap(([likeness, alike]) => {
    const were = oldAlike.get(likeness) ?? [];
    // Nothing tells which of several twins went. It is taken to be the furthest on, so that no work passes for done.
    const left = new Set(were.toSorted((a, b) => advanceOf(a) - advanceOf(b)).slice(0, alike.length));
    const inOrder = were.filter((task) => left.has(task));
    const wasEditedInPlace = old.length === now.length && were.length !== alike.length;
    return alike.map((task, at): [Task, Task | undefined] => {
      const was = wasEditedInPlace ? byId.get(task.id) : inOrder[at];
      return [task, was && likenessOf(was) === likeness ? was : undefined];
    });
  });
}

/** The steps on the tasks of the file as it was `before`, each under the id that its task has `after`. */
export function carriedOver<Each extends Step>(steps: readonly Each[], before: string, after: string): readonly Each[] {
  if (before === after || steps.length === 0) return steps;
  const [stepOn, old] = [stepFinder(steps), groupBy(tasksIn(before), nameOf)];
  const advanceOf = (task: Task): number => STATES.indexOf(stateOf(stepOn(task)?.fields.state ?? '') ?? task.state);
  const [carried, spent] = [[] as Each[], new Set<Each | undefined>()];
  for (const [name, now] of groupBy(tasksIn(after), nameOf)) {
    for (const [task, was] of pairsOf(old.get(name) ?? [], now, advanceOf)) {
      if (!was) continue;
      const step = stepOn(was);
      if (step) carried.push({ ...step, id: task.id, basis: basisOf(task) });
      // A step that fits it only now was that of the task whose place it took.
      spent.add(step).add(stepOn(task));
    }
  }
  return [...steps.filter((step) => !spent.has(step)), ...carried];
}
