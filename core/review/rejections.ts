import { rejectionsAmong, type Rejection } from '../../shared/review/rejection.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { agentsWithRecords, byName, recordsOf } from './records.ts';

/** One agent's, or everyone's, retired agents' too. */
export const rejectionsIn = (fleet: Fleet, agent?: string): Rejection[] =>
  (agent === undefined ? agentsWithRecords(fleet) : [agent]).flatMap((each) =>
    rejectionsAmong(each, byName(recordsOf(fleet, each))),
  );
