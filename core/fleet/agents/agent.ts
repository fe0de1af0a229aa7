// Loads what this computer knows about an agent, from the fleet's files and refs.
import type { Files } from '../../../shared/base/paths/paths.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { addUp, type Decisions } from '../../../shared/sync/steward/decision.ts';
import { expectedOf, type Standing } from '../../../shared/sync/steward/steward.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { refOf } from '../../platform/git/remote.ts';
import { readFiles } from '../../platform/git/trees.ts';
import { agentBranch, deployBranch } from '../../protocol/branches.ts';
import { readDeployments, type StoredDeployment } from '../../protocol/deployments.ts';
import { readSnapshot, type StoredSnapshot } from '../../protocol/snapshots.ts';
import type { Fleet } from '../repository/fleet.ts';
import { publicKeyOf } from '../repository/key.ts';
import { agentRecord, type AgentRecord } from '../repository/records.ts';
import { decisionsOf } from './decisions.ts';
import { unheardSince } from './unheard.ts';

export interface Agent {
  readonly standing: Standing;
  readonly record: AgentRecord;
  readonly imported: Files;
  /** The newest trusted snapshot from its machine. */
  readonly reported: StoredSnapshot | undefined;
  readonly deployTip: Oid | undefined;
  /** The deployments that the snapshot has not acknowledged. If there are none, only the newest. */
  readonly sent: readonly StoredDeployment[];
  /** The deployment that the next one builds on. */
  readonly last: StoredDeployment | undefined;
  /** The decisions that are not deployed yet. */
  readonly pending: Decisions;
}

export const DEFAULT_DEPLOY_MESSAGE = 'Deploy';

/** The ref in which a pull records the tip of an agent's branch on the remote, even if it is not trusted. */
export const seenRef = (agent: string): string => `refs/steward/seen/${agent}`;

/** Reads the signed deployments after number `after` and up to `upTo`. If none is after `after`, returns the last one. */
export async function readSentDeployments(
  fleet: Fleet,
  agent: string,
  tip: Oid | undefined,
  after: number,
  upTo?: number,
): Promise<readonly StoredDeployment[]> {
  const key = publicKeyOf(fleet);
  if (!key) return [];
  const signer = { key, before: agentRecord(fleet, agent).signedBefore };
  return (await readDeployments(fleet.store, tip, agent, signer, after, upTo)).deployments;
}

export async function loadAgent(fleet: Fleet, name: string): Promise<Agent> {
  const { store } = fleet;
  const config = agentConfig(fleet.config, name);
  const record = agentRecord(fleet, name);

  const snapshotTip = await store.readRef(refOf(agentBranch(name)));
  const read = snapshotTip ? await readSnapshot(store, snapshotTip, name, record.machine) : undefined;
  const reported = read && !('fault' in read) ? read : undefined;
  const deployTip = await store.readRef(refOf(deployBranch(name)));
  const sent = await readSentDeployments(fleet, name, deployTip, reported?.snapshot.applied ?? Infinity);

  const newest = sent.at(-1);
  // After the remote is replaced, a machine can be ahead of every deployment known here. It is then treated as newly joined.
  const last = newest && newest.number >= (reported?.snapshot.applied ?? 0) ? newest : undefined;
  // A fleet that was copied without its history has lost the imported files. Joining then merges with no base, which loses nothing.
  const imported =
    newest?.imported ??
    (record.imported && (await store.has(record.imported)) ? await readFiles(store, record.imported) : {});
  const pending = decisionsOf(fleet, name).filter(([decision]) => !newest?.decisions.includes(decision));
  const standing = {
    name,
    config,
    expected: expectedOf(reported?.snapshot, sent, imported),
    decided: addUp(last?.approved ?? imported, pending),
    adopting: record.adopting ?? false,
    unheard: await unheardSince(fleet, name, reported?.snapshot, deployTip),
  };
  return { standing, record, imported, reported, deployTip, sent, last, pending };
}

export async function loadAgents(fleet: Fleet): Promise<Agent[]> {
  const agents: Agent[] = [];
  for (const name of Object.keys(fleet.config.agents)) agents.push(await loadAgent(fleet, name));
  return agents;
}

export async function deploymentNumbered(
  fleet: Fleet,
  { standing, sent, deployTip }: Agent,
  wanted: number,
): Promise<StoredDeployment | undefined> {
  const isWanted = ({ number }: StoredDeployment): boolean => number === wanted;
  return (
    sent.find(isWanted) ??
    (await readSentDeployments(fleet, standing.name, deployTip, wanted - 1, wanted)).find(isWanted)
  );
}
