import { z } from 'zod';
import { recordFile } from '../../../shared/base/paths/fleet-layout.ts';
import type { Edits } from '../../../shared/base/paths/paths.ts';
import { skewOf } from '../../../shared/monitoring/status/health.ts';
import { joinedOn } from '../../agent/workspace/membership.ts';
import { damageIn, isDamage } from '../../platform/disk/damage.ts';
import { FORMAT } from '../../platform/disk/format.ts';
import { format, parseRecord, readRecord, toJson, writeRecord } from '../../platform/disk/json.ts';
import type { Fleet } from './fleet.ts';
import { lastGoodText } from './last-good.ts';
import { localFile } from './store.ts';

/** What the fleet remembers about an agent, beside the settings that people edit. */
const agentRecordSchema = z.object({
  format,
  /** The tree of the files that `add --from` copied in. */
  imported: z.string().optional(),
  adopting: z.boolean().optional(),
  /** The key of the machine whose snapshots are believed. */
  machine: z.string().optional(),
  /** The trees of the ledgers of the machines that it had before. */
  ledgers: z.array(z.string()).optional(),
  /** For each key that the fleet has replaced, its last deployment. */
  signedBefore: z.array(z.object({ key: z.string(), tip: z.string() })).optional(),
});
export type AgentRecord = Omit<z.infer<typeof agentRecordSchema>, 'format'>;

export const parseAgentRecord = (agent: string, text: string | undefined): AgentRecord =>
  text === undefined ? {} : parseRecord(agentRecordSchema, text, recordFile(agent));

/** A damaged record is read as it last was good, so that its machine is still the only one that is trusted. */
export function agentRecordText(fleet: Fleet, agent: string): string | undefined {
  const text = fleet.files[recordFile(agent)];
  return damageIn(() => parseAgentRecord(agent, text))
    ? lastGoodText(fleet.store, recordFile(agent), (earlier) => parseAgentRecord(agent, earlier))
    : text;
}

export const agentRecord = (fleet: Fleet, agent: string): AgentRecord =>
  parseAgentRecord(agent, agentRecordText(fleet, agent));

export const recordEdit = (fleet: Fleet, agent: string, changes: AgentRecord): Edits => ({
  [recordFile(agent)]: toJson({ format: FORMAT, ...agentRecord(fleet, agent), ...changes }),
});

/** What only this computer's copy of the fleet knows. */
const localSchema = z.object({
  format,
  /** By agent, the workspace on this computer that pull and deploy sync. */
  links: z.record(z.string(), z.string()),
  /** The home folders of those linked agents that have their own. */
  homes: z.record(z.string(), z.string()).optional(),
  /** The linked agents that have had a deployment which the remote does not have yet. */
  unpushed: z.array(z.string()).optional(),
  pulledAt: z.string().optional(),
  /** What could not be reached or synced at the last pull. */
  failures: z.array(z.object({ agent: z.string().optional(), message: z.string(), next: z.string() })).optional(),
  /** By agent, how many milliseconds its machine's clock is ahead. */
  skews: z.record(z.string(), z.number()).optional(),
});
export type LocalRecord = Omit<z.infer<typeof localSchema>, 'format'>;

export const storedLocalRecord = (fleet: Fleet): LocalRecord =>
  readRecord(localSchema, localFile(fleet.root, 'local.json')) ?? { links: {} };

/** Each linked folder's own sync state names its fleet, so the links outlive a damaged record. */
export function localRecord(fleet: Fleet): LocalRecord {
  try {
    return storedLocalRecord(fleet);
  } catch (error) {
    if (!isDamage(error)) throw error;
    const linked = joinedOn(fleet.context).filter(
      ({ fleet: root, agent }) => root === fleet.root && Object.hasOwn(fleet.config.agents, agent),
    );
    return {
      links: Object.fromEntries(linked.map(({ agent, workspace }) => [agent, workspace])),
      homes: Object.fromEntries(linked.flatMap(({ agent, home }) => (home ? [[agent, home]] : []))),
    };
  }
}

export const updateLocalRecord = (fleet: Fleet, changes: Partial<LocalRecord>): void =>
  writeRecord(localFile(fleet.root, 'local.json'), { ...localRecord(fleet), ...changes });

export const linkOf = (fleet: Fleet, agent: string): string | undefined =>
  new Map(Object.entries(localRecord(fleet).links)).get(agent);

export const isUnpushed = (fleet: Fleet, agent: string): boolean =>
  localRecord(fleet).unpushed?.includes(agent) ?? false;

export function setUnpushed(fleet: Fleet, agent: string, is: boolean): void {
  const others = localRecord(fleet).unpushed?.filter((name) => name !== agent) ?? [];
  updateLocalRecord(fleet, { unpushed: is ? [...others, agent] : others });
}

/** How far the machine's clock is from this computer's, judged when its snapshot arrives. */
export const skewIn = (fleet: Fleet, agent: string): number => localRecord(fleet).skews?.[agent] ?? 0;

export function noteArrival(fleet: Fleet, agent: string, signed: string): void {
  const { skews, pulledAt } = localRecord(fleet);
  const skewMs = skewOf(signed, pulledAt, fleet.context.now());
  if (skewMs !== (skews?.[agent] ?? 0)) updateLocalRecord(fleet, { skews: { ...skews, [agent]: skewMs } });
}
