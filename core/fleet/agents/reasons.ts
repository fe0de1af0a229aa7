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
  // Nearly every command loads the agents, and few of them need the screening patterns or the boot profiles.
  const update = pending.some(([, { reason, undoes }]) => reason ?? undoes)
    ? (await import('../../../shared/review/memory/rejection-reasons.ts')).buildReasonUpdate(pending, reasons)
    : undefined;
  const next = { ...syncState, reasons: update, noRoomForReasons: rules.noRoomForReasons };
  // With no line to place, the setting stays as it is. A change would count as something to deploy.
  if (!planReasonFile({ machine, reasons: applyReasonUpdate(reasons, update), rules: {} })) return next;
  const { hasRoomForReasons } = await import('../../../shared/preview/deploy/reason-room.ts');
  return { ...next, noRoomForReasons: !hasRoomForReasons(next, fleet, getToday(fleet.context)) || undefined };
}
