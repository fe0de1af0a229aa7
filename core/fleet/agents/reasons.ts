import { buildReasonUpdate } from '../../../shared/review/memory/rejection-reasons.ts';
import { applyReasonUpdate, planReasonFile } from '../../../shared/sync/protocol/reasons.ts';
import type { NamedDecisions } from '../../../shared/sync/steward/decision.ts';
import type { AgentSyncState } from '../../../shared/sync/steward/next-deployment.ts';
import { getToday } from '../../platform/context.ts';
import type { Fleet } from '../repository/fleet.ts';

/** Adds the reasons that the next deployment carries, and whether the boot block may point to them. */
export async function withReasons(
  fleet: Fleet,
  syncState: AgentSyncState,
  pending: NamedDecisions,
): Promise<AgentSyncState> {
  const { machine, reasons, rules } = syncState.expected;
  const update = buildReasonUpdate(pending, reasons);
  const next = { ...syncState, reasons: update, noRoomForReasons: rules.noRoomForReasons };
  // With no line to place, the setting stays as it is. A change would count as something to deploy.
  if (!planReasonFile({ machine, reasons: applyReasonUpdate(reasons, update), rules: {} })) return next;
  const { hasRoomForReasons } = await import('../../../shared/preview/deploy/reason-room.ts');
  return { ...next, noRoomForReasons: !hasRoomForReasons(next, fleet, getToday(fleet.context)) || undefined };
}
