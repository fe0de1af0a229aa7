import type { FleetFiles } from '../../sync/fleet/render.ts';
import type { AgentSyncState } from '../../sync/steward/next-deployment.ts';
import { buildForecast } from '../boot/forecast.ts';
import { buildAgentBootInput } from '../boot/input.ts';
import { checkPins, isPinBroken } from '../pins/check.ts';
import { describeCutConstraints, findBootBlockProblems } from './check.ts';

/** The line in the boot block that points to the reasons must never be why `check` fails, or why a pin is cut. */
export function hasRoomForReasons(syncState: AgentSyncState, fleet: FleetFiles, today: string): boolean {
  function countProblems(noRoomForReasons: boolean): number {
    const bootInput = buildAgentBootInput({ ...syncState, noRoomForReasons }, fleet, today);
    const forecast = buildForecast(bootInput);
    return [
      ...findBootBlockProblems(syncState.name, forecast),
      ...describeCutConstraints(syncState.name, forecast),
      ...checkPins(bootInput).filter(isPinBroken),
    ].length;
  }
  const withLine = countProblems(false);
  return withLine === 0 || withLine <= countProblems(true);
}
