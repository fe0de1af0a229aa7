import { rejectionsAmong, type Rejection } from '../../../shared/review/inbox/rejection.ts';
import type { Fleet } from '../repository/fleet.ts';
import { agentsWithRecords, byName, recordsOf } from './decision-records.ts';

/** One agent's, or everyone's, retired agents' too. */
export const rejectionsIn = (fleet: Fleet, agent?: string): Rejection[] =>
  (agent === undefined ? agentsWithRecords(fleet) : [agent]).flatMap((each) =>
    rejectionsAmong(each, byName(recordsOf(fleet, each))),
  );
