// Loads what this computer knows about an agent, from the fleet's files and refs.
import type { Files } from '../../../shared/base/paths/files.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { renderWorkspace } from '../../../shared/sync/fleet/render.ts';
import { trackAuthorship } from '../../../shared/sync/steward/authorship.ts';
import { sumPendingEffects, type NamedDecisions } from '../../../shared/sync/steward/decision.ts';
import { getAgentRuntime, predictSnapshot, type AgentSyncState } from '../../../shared/sync/steward/next-deployment.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import { readTreeFiles } from '../../platform/git/trees.ts';
import { getAgentBranch, getDeployBranch } from '../../protocol/branches.ts';
import { readDeployments, type StoredDeployment } from '../../protocol/deployments.ts';
import { readSnapshot, type StoredSnapshot } from '../../protocol/snapshots.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getAgentRecord, type AgentRecord } from '../repository/records.ts';
import { getFleetPublicKey } from '../repository/signing.ts';
import { listUndeployedDecisions } from './decisions.ts';
import { withFormat1Authorship } from './format-1.ts';
import { withReasons } from './reasons.ts';
import { findRejoinReason } from './rejoin.ts';

export interface LoadedAgent {
  readonly syncState: AgentSyncState;
  readonly record: AgentRecord;
  /** The files that `add --from` copied in. */
  readonly imported: Files;
  /** The newest trusted snapshot from its machine. */
  readonly reported: StoredSnapshot | undefined;
  readonly deployTip: Oid | undefined;
  /** The deployments that the machine has not reported as applied. If there are none, only the newest deployment. */
  readonly sent: readonly StoredDeployment[];
  /** The deployment that the next one builds on. */
  readonly last: StoredDeployment | undefined;
  /** The decisions that are not deployed yet. */
  readonly pending: NamedDecisions;
}

export const DEFAULT_DEPLOY_MESSAGE = 'Deploy';

/** Reads the signed deployments with a number above `after` and up to `upTo`. If there are none, returns the newest one. */
export async function readSentDeployments(
  fleet: Fleet,
  agent: string,
  tip: Oid | undefined,
  after: number,
  upTo?: number,
): Promise<readonly StoredDeployment[]> {
  const key = getFleetPublicKey(fleet);
  if (!key) return [];
  const signer = { key, before: getAgentRecord(fleet, agent).signedBefore };
  return (await readDeployments(fleet.store, tip, agent, signer, after, upTo)).deployments;
}

export async function loadAgent(fleet: Fleet, name: string): Promise<LoadedAgent> {
  const { store } = fleet;
  const config = getAgentConfig(fleet.config, name);
  const record = getAgentRecord(fleet, name);

  const snapshotTip = await store.readRef(getBranchRef(getAgentBranch(name)));
  const stored = snapshotTip ? await readSnapshot(store, snapshotTip, name, record.machine) : undefined;
  const reported = stored && !('fault' in stored) ? stored : undefined;
  const deployTip = await store.readRef(getBranchRef(getDeployBranch(name)));
  const sent = await readSentDeployments(fleet, name, deployTip, reported?.snapshot.applied ?? Infinity);

  const newest = sent.at(-1);
  // After the remote is replaced, a machine can be ahead of every deployment known here. It is then treated as newly joined.
  const last = newest && newest.number >= (reported?.snapshot.applied ?? 0) ? newest : undefined;
  // A fleet that was copied without its history has lost the imported files. Joining then merges with no base, which loses nothing.
  const imported =
    newest?.imported ??
    (record.imported && (await store.has(record.imported)) ? await readTreeFiles(store, record.imported) : {});
  const pending = listUndeployedDecisions(fleet, name).filter(([decision]) => !newest?.decisions.includes(decision));
  const expected = predictSnapshot(reported?.snapshot, sent, imported);
  const pendingEffects = sumPendingEffects(last?.approved ?? imported, pending);
  const { files } = renderWorkspace(name, fleet, getProfile(getAgentRuntime({ config, expected })));
  const deployed = newest && (await withFormat1Authorship(store, name, deployTip, newest));
  const syncState = {
    name,
    config,
    expected,
    pendingEffects,
    authorship: trackAuthorship({ deployed, pending, base: pendingEffects.base, files, policies: config.policies }),
    adopting: record.adopting ?? false,
    staleReason: await findRejoinReason(fleet, name, reported?.snapshot, deployTip),
  };
  return {
    syncState: await withReasons(fleet, syncState, pending),
    record,
    imported,
    reported,
    deployTip,
    sent,
    last,
    pending,
  };
}

export async function loadAgents(fleet: Fleet): Promise<LoadedAgent[]> {
  const agents: LoadedAgent[] = [];
  for (const name of Object.keys(fleet.config.agents)) agents.push(await loadAgent(fleet, name));
  return agents;
}

export async function findDeployment(
  fleet: Fleet,
  { syncState, sent, deployTip }: LoadedAgent,
  wantedNumber: number,
): Promise<StoredDeployment | undefined> {
  const isWanted = ({ number }: StoredDeployment): boolean => number === wantedNumber;
  return (
    sent.find(isWanted) ??
    (await readSentDeployments(fleet, syncState.name, deployTip, wantedNumber - 1, wantedNumber)).find(isWanted)
  );
}
