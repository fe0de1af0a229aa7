import { z } from 'zod';
import type { Edits } from '../../../shared/base/paths/files.ts';
import { getAgentRecordPath } from '../../../shared/base/paths/fleet-layout.ts';
import { estimateClockSkew } from '../../../shared/monitoring/status/health.ts';
import { listEnrollments } from '../../agent/workspace/workspace-state.ts';
import { findDamage, isDamageError } from '../../platform/disk/damage.ts';
import { FORMAT } from '../../platform/disk/format.ts';
import { formatSchema, parseRecord, readRecord, toJson, writeRecord } from '../../platform/disk/json.ts';
import type { Fleet } from './fleet.ts';
import { getLocalFile } from './git-folder.ts';
import { findLastValidText } from './last-valid.ts';

/** What Steward stores about an agent, apart from the settings that people edit. */
const agentRecordSchema = z.object({
  format: formatSchema,
  /** The tree of the files that `add --from` copied in. */
  imported: z.string().optional(),
  /** The agent was added with no files, and those in its first snapshot are not all reviewed yet. */
  adopting: z.boolean().optional(),
  /** The key of the trusted machine. */
  machine: z.string().optional(),
  /** The ledger trees of the agent's earlier machines. */
  ledgers: z.array(z.string()).optional(),
  /** For each former key of the fleet, the last deployment that it signed. */
  signedBefore: z.array(z.object({ key: z.string(), tip: z.string() })).optional(),
});
export type AgentRecord = Omit<z.infer<typeof agentRecordSchema>, 'format'>;

export const parseAgentRecord = (agent: string, text: string | undefined): AgentRecord =>
  text === undefined ? {} : parseRecord(agentRecordSchema, text, getAgentRecordPath(agent));

/** If the record is damaged, returns its last valid version, so that the same machine remains the only trusted one. */
export function getValidAgentRecordText(fleet: Fleet, agent: string): string | undefined {
  const text = fleet.files[getAgentRecordPath(agent)];
  return findDamage(() => parseAgentRecord(agent, text))
    ? findLastValidText(fleet.store, getAgentRecordPath(agent), (earlier) => parseAgentRecord(agent, earlier))
    : text;
}

export const getAgentRecord = (fleet: Fleet, agent: string): AgentRecord =>
  parseAgentRecord(agent, getValidAgentRecordText(fleet, agent));

export const createAgentRecordEdit = (fleet: Fleet, agent: string, changes: AgentRecord): Edits => ({
  [getAgentRecordPath(agent)]: toJson({ format: FORMAT, ...getAgentRecord(fleet, agent), ...changes }),
});

/** State that belongs only to this computer's copy of the fleet. */
const localRecordSchema = z.object({
  format: formatSchema,
  /** For each linked agent, its workspace on this computer. */
  links: z.record(z.string(), z.string()),
  /** The home folders of the linked agents that have their own. */
  homes: z.record(z.string(), z.string()).optional(),
  /** The linked agents with a deployment that is not on the remote yet. */
  unpushed: z.array(z.string()).optional(),
  /** For each agent, the notes that it deleted all at once, and that still wait for a decision. */
  wipedNotes: z.record(z.string(), z.array(z.string())).optional(),
  pulledAt: z.string().optional(),
  /** What the last pull could not reach or sync. */
  failures: z.array(z.object({ agent: z.string().optional(), message: z.string(), next: z.string() })).optional(),
  /** For each agent, how many milliseconds its machine's clock is ahead. */
  skews: z.record(z.string(), z.number()).optional(),
});
export type LocalRecord = Omit<z.infer<typeof localRecordSchema>, 'format'>;

export const readLocalRecordOrThrow = (fleet: Fleet): LocalRecord =>
  readRecord(localRecordSchema, getLocalFile(fleet.root, 'local.json')) ?? { links: {} };

/** If the record is damaged, rebuilds the links from the sync state of each linked folder, which names its fleet. */
export function readLocalRecord(fleet: Fleet): LocalRecord {
  try {
    return readLocalRecordOrThrow(fleet);
  } catch (error) {
    if (!isDamageError(error)) throw error;
    const linked = listEnrollments(fleet.context).filter(
      ({ fleet: root, agent }) => root === fleet.root && Object.hasOwn(fleet.config.agents, agent),
    );
    return {
      links: Object.fromEntries(linked.map(({ agent, workspace }) => [agent, workspace])),
      homes: Object.fromEntries(linked.flatMap(({ agent, home }) => (home ? [[agent, home]] : []))),
    };
  }
}

export const updateLocalRecord = (fleet: Fleet, changes: Partial<LocalRecord>): void =>
  writeRecord(getLocalFile(fleet.root, 'local.json'), { ...readLocalRecord(fleet), ...changes });

export const getLinkedFolder = (fleet: Fleet, agent: string): string | undefined =>
  new Map(Object.entries(readLocalRecord(fleet).links)).get(agent);

export const hasUnpushedDeployment = (fleet: Fleet, agent: string): boolean =>
  readLocalRecord(fleet).unpushed?.includes(agent) ?? false;

export function setUnpushed(fleet: Fleet, agent: string, isUnpushed: boolean): void {
  const others = readLocalRecord(fleet).unpushed?.filter((name) => name !== agent) ?? [];
  updateLocalRecord(fleet, { unpushed: isUnpushed ? [...others, agent] : others });
}

/** How many milliseconds the machine's clock is ahead of this computer's, as estimated when its last snapshot was pulled. */
export const getClockSkew = (fleet: Fleet, agent: string): number => readLocalRecord(fleet).skews?.[agent] ?? 0;

export function recordClockSkew(fleet: Fleet, agent: string, signedAt: string): void {
  const { skews, pulledAt } = readLocalRecord(fleet);
  const skewMs = estimateClockSkew(signedAt, pulledAt, fleet.context.now());
  if (skewMs !== (skews?.[agent] ?? 0)) updateLocalRecord(fleet, { skews: { ...skews, [agent]: skewMs } });
}
