import { tasksIn } from '../../../shared/documents/tasks/parse.ts';
import { basisOf } from '../../../shared/documents/tasks/progress.ts';
import { queueOf } from '../../../shared/documents/tasks/queue.ts';
import { taskFileOf } from '../../../shared/documents/tasks/task.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { keepRecord } from '../../platform/disk/json.ts';
import type { SyncRound } from '../workspace/round.ts';

/** Lists the tasks and answers that the agent has not acted on yet. The runtime's plugin wakes the agent once for each. */
export function noteDue({ membership, joined, inForce }: SyncRound, { rules, progress = [] }: Snapshot): void {
  const approved = inForce?.approved[taskFileOf(profileFor(rules.runtime))] ?? '';
  const untouched = new Set(
    queueOf(joined.agent, approved, '', progress).tasks.flatMap(({ id, needs, hasProgress }) =>
      needs === 'agent' && !hasProgress ? id : [],
    ),
  );
  const due = tasksIn(approved).flatMap((task) => (untouched.has(task.id) ? `${task.id} ${basisOf(task)}` : []));
  keepRecord(membership.desk.file('due.json'), due.length > 0 ? { due } : undefined);
}
