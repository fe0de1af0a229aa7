import { runSyncRound, type RoundResult } from '../../agent/sync/round.ts';
import { openJoinedWorkspace } from '../../agent/workspace/workspace-state.ts';
import type { Context } from '../../platform/context.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';

/** Runs one sync round. A linked folder syncs through its fleet. */
export async function syncWorkspace(context: Context, folder: string, isLocal = false): Promise<RoundResult> {
  const { workspaceState, enrollment } = openJoinedWorkspace(context, folder);
  // Imported only here, so that an agent's own machine loads no other code of the steward's side.
  if (!isLocal && enrollment.fleet && isFleet(enrollment.fleet))
    return (await import('./pull.ts')).syncLinkedFolder(context, enrollment.fleet, workspaceState, enrollment);
  return runSyncRound(context, workspaceState, enrollment, isLocal ? 'local' : 'sync');
}
