import { parseTaskList } from '../../../shared/documents/tasks/parse.ts';
import { getTaskBasis } from '../../../shared/documents/tasks/progress.ts';
import { buildTaskQueue } from '../../../shared/documents/tasks/queue.ts';
import { getTaskFilePath } from '../../../shared/documents/tasks/task.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { updateRecord } from '../../platform/disk/json.ts';
import type { SyncRound } from '../workspace/round.ts';

/** Lists the tasks and answers that the agent has not acted on yet. The runtime's plugin wakes the agent once for each. */
export function writeDueTasks(
  { membership, joined, currentDeployment }: SyncRound,
  { rules, progress = [] }: Snapshot,
): void {
  const approved = currentDeployment?.approved[getTaskFilePath(getProfile(rules.runtime))] ?? '';
  const untouched = new Set(
    buildTaskQueue(joined.agent, approved, '', progress).tasks.flatMap(({ id, needs, hasProgress }) =>
      needs === 'agent' && !hasProgress ? id : [],
    ),
  );
  const due = parseTaskList(approved).flatMap((task) =>
    untouched.has(task.id) ? `${task.id} ${getTaskBasis(task)}` : [],
  );
  updateRecord(membership.spool.getPath('due.json'), due.length > 0 ? { due } : undefined);
}
