// How far each machine's clock is from this computer's, judged when its snapshot arrives.
import { skewOf } from '../../../shared/monitoring/status/health.ts';
import type { Fleet } from '../repository/fleet.ts';
import { localRecord, updateLocalRecord } from '../repository/records.ts';

export const skewIn = (fleet: Fleet, agent: string): number => localRecord(fleet).skews?.[agent] ?? 0;

export function noteArrival(fleet: Fleet, agent: string, signed: string): void {
  const { skews, pulledAt } = localRecord(fleet);
  const skewMs = skewOf(signed, pulledAt, fleet.context.now());
  if (skewMs !== (skews?.[agent] ?? 0)) updateLocalRecord(fleet, { skews: { ...skews, [agent]: skewMs } });
}
