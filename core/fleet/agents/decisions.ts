// Decisions from when they are made until they are deployed.
import { randomBytes } from 'node:crypto';
import type { Edits } from '../../../shared/base/paths/paths.ts';
import { rejectionsAmong } from '../../../shared/review/inbox/rejection.ts';
import { decisionSchema, undoneAmong, type Decision, type Decisions } from '../../../shared/sync/steward/decision.ts';
import { toJson } from '../../platform/disk/json.ts';
import { thisComputer } from '../repository/computer.ts';
import type { Fleet } from '../repository/fleet.ts';
import { byName, decisionFile, recordsOf } from './decision-records.ts';

/** Those that have not left the fleet with a deployment. */
export const decisionsOf = (fleet: Fleet, agent: string): Decisions =>
  byName(recordsOf(fleet, agent).filter(({ decision }) => decision.effects));

export type NewDecision = Omit<Decision, 'format' | 'sequence' | 'time' | 'computer'>;

export function decisionEdit(fleet: Fleet, agent: string, made: NewDecision): Edits {
  const sequence = (recordsOf(fleet, agent).at(-1)?.decision.sequence ?? 0) + 1;
  const [time, computer] = [fleet.context.now().toISOString(), thisComputer(fleet.context)];
  const name = `${String(sequence).padStart(6, '0')}-${randomBytes(4).toString('hex')}`;
  return {
    [decisionFile(agent, name)]: toJson(decisionSchema.parse({ ...made, format: 2, sequence, time, computer })),
  };
}

/** Once deployed, a decision leaves the fleet, whose history keeps it. A rejection stays, without its effects. */
export function editsAfterDeploying(fleet: Fleet, agent: string): Edits {
  const records = recordsOf(fleet, agent);
  const undone = undoneAmong(byName(records));
  return Object.fromEntries(
    records.flatMap(({ name, file, decision }) => {
      if (!decision.effects && !undone.has(name)) return [];
      const stays = !undone.has(name) && rejectionsAmong(agent, [[name, decision]]).length > 0;
      const changes = decision.changes.filter(({ isWipe }) => !isWipe).map((change) => ({ ...change, keys: [] }));
      return [[file, stays ? toJson({ ...decision, changes, effects: undefined }) : null]];
    }),
  );
}
