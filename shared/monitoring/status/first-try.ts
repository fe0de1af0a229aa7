import type { Attempt } from '../../review/memory/work.ts';
import { isSameTask } from '../../review/search/terms.ts';

/** Of the tasks that the agent recorded attempts on, how many worked at the first. A success ends a task, so the next attempt starts another. */
export function firstTries(attempts: readonly Attempt[]): { tasks: number; succeeded: number } {
  let open: string[] = [];
  const tally = { tasks: 0, succeeded: 0 };
  for (const { task, result } of attempts.filter((attempt) => attempt.task !== '')) {
    const others = open.filter((each) => !isSameTask(each, task));
    if (others.length === open.length) {
      tally.tasks++;
      if (result === 'succeeded') tally.succeeded++;
    }
    open = result === 'failed' ? [...others, task] : others;
  }
  return tally;
}
