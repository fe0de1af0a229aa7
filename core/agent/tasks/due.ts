import { tasksIn } from '../../../shared/documents/tasks/parse.ts';
import { basisOf } from '../../../shared/documents/tasks/progress.ts';
import { queueOf } from '../../../shared/documents/tasks/queue.ts';
import { taskFileOf } from '../../../shared/documents/tasks/task.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import type { Deployment } from '../../../shared/sync/protocol/deployment.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { keepRecord } from '../../platform/disk/json.ts';
import type { Desk } from '../hook/desk.ts';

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
