import { profileFor } from '../../shared/boot/runtimes.ts';
import type { Deployment } from '../../shared/sync/deployment.ts';
import type { Snapshot } from '../../shared/sync/snapshot.ts';
import { tasksIn } from '../../shared/tasks/parse.ts';
import { basisOf } from '../../shared/tasks/progress.ts';
import { queueOf } from '../../shared/tasks/queue.ts';
import { taskFileOf } from '../../shared/tasks/task.ts';
import { keepRecord } from '../disk/json.ts';
import type { Desk } from '../preflight/desk.ts';

/** Leaves the runtime's plugin a name for each of the steward's tasks and answers that the agent has yet to act on. It wakes the agent once for each. */
export function noteDue(
  desk: Desk,
  agent: string,
  { rules, progress = [] }: Snapshot,
  deployment: Deployment | undefined,
): void {
  const approved = deployment?.approved[taskFileOf(profileFor(rules.runtime))] ?? '';
  const untouched = new Set(
    queueOf(agent, approved, '', progress).tasks.flatMap(({ id, needs, hasProgress }) =>
      needs === 'agent' && !hasProgress ? id : [],
    ),
  );
  const due = tasksIn(approved).flatMap((task) => (untouched.has(task.id) ? `${task.id} ${basisOf(task)}` : []));
  keepRecord(desk.file('due.json'), due.length > 0 ? { due } : undefined);
}
