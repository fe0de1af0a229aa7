// The status that agents on one remote share. It has its own branch, so that fetching it brings none of an agent's files.
import { z } from 'zod';
import { formatProfileTitle, getProfile } from '../../../shared/runtimes/runtimes.ts';
import { getSnapshotRuntime, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import { openRemote } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { Remote } from '../../platform/git/remote.ts';
import { getStatusBranch } from '../../protocol/branches.ts';
import { verifySignedCommit, writeSignedCommit } from '../../protocol/envelope.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import type { RoundSetup } from '../workspace/round.ts';
import type { Enrollment, WorkspaceState } from '../workspace/workspace-state.ts';

const lineSchema = z.string().max(300);
const peerStatusSchema = z.object({
  workingOn: z.object({ value: lineSchema, time: z.iso.datetime() }).optional(),
  model: lineSchema.optional(),
  runtime: lineSchema,
  deployment: z.number(),
});
export type PeerStatus = z.infer<typeof peerStatusSchema>;

async function readPeerStatus(
  { store }: WorkspaceState,
  tip: Oid | undefined,
  agent: string,
  key: PublicKey | undefined,
): Promise<PeerStatus | undefined> {
  const manifest = tip ? await verifySignedCommit(store, tip, { kind: 'card', agent, key }) : undefined;
  return manifest && !('fault' in manifest) ? peerStatusSchema.safeParse(manifest.body).data : undefined;
}

/** Pushes the status only if it has changed and the agent has peers. */
export async function publishPeerStatus(
  { context, workspaceState, enrollment: { agent } }: RoundSetup,
  remote: Remote,
  snapshot: Snapshot,
  tip: Oid | undefined,
): Promise<void> {
  if (!snapshot.rules.peers || snapshot.rules.retired) return;
  const { store, key } = workspaceState;
  const { workingOn, model } = snapshot.machine?.status?.parts ?? {};
  const body: PeerStatus = {
    workingOn,
    model: model?.value,
    runtime: formatProfileTitle(getProfile(getSnapshotRuntime(snapshot))),
    deployment: snapshot.applied,
  };
  if (JSON.stringify(body) === JSON.stringify(await readPeerStatus(workspaceState, tip, agent, key.publicKey))) return;
  const content = { kind: 'card', agent, parent: tip, time: context.now().toISOString(), sets: {}, body } as const;
  await remote.push(store, getStatusBranch(agent), await writeSignedCommit(store, key, content, `Status of ${agent}`));
}

/** If the remote does not answer, returns the statuses that were last fetched. */
export async function fetchPeerStatuses(
  context: Context,
  workspaceState: WorkspaceState,
  enrollment: Enrollment,
  peers: readonly string[],
  keys: Readonly<Record<string, PublicKey>>,
): Promise<{ statuses: [agent: string, card: PeerStatus | undefined][]; isOffline: boolean }> {
  const { store } = workspaceState;
  const getCachedRef = (agent: string): string => `refs/steward/peers/${agent}`;
  const fetchProblem = await catchProblem(async () => {
    const tips = await openRemote(context, enrollment.remote).fetch(store, peers.map(getStatusBranch));
    for (const peer of peers) {
      const tip = tips.get(getStatusBranch(peer));
      if (tip) await store.moveRef(getCachedRef(peer), await store.readRef(getCachedRef(peer)), tip);
    }
  });
  const statuses: [string, PeerStatus | undefined][] = [];
  for (const peer of peers)
    statuses.push([
      peer,
      await readPeerStatus(workspaceState, await store.readRef(getCachedRef(peer)), peer, keys[peer]),
    ]);
  return { statuses, isOffline: fetchProblem !== undefined };
}
