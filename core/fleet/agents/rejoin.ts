import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { parseConfig } from '../../../shared/sync/fleet/config.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { hashJoinSettings, type RejoinReason } from '../../../shared/sync/steward/rejoin.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef, MAIN_BRANCH } from '../../platform/git/remote.ts';
import { findTreeOid, walkCommits } from '../../platform/git/walk.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getAgentRecord, getLinkedFolder } from '../repository/records.ts';
import { getFleetPublicKey } from '../repository/signing.ts';
import { isMadeBySteward, parseTrailers } from '../repository/trailers.ts';
import { getPublicRemote } from './remotes.ts';

/** Compares the agent's remote with the one in the last commit of format 1. Commits of format 1 have no sequence number. */
async function hasRemoteChangedSinceFormat1(fleet: Fleet, agent: string): Promise<boolean> {
  const { context, root, store } = fleet;
  for await (const [, commit] of walkCommits(store, await store.readRef(getBranchRef(MAIN_BRANCH)))) {
    if (!isMadeBySteward(commit) || parseTrailers(commit.message).Sequence !== undefined) continue;
    const blob = await findTreeOid(store, commit.tree, CONFIG_FILE);
    const text = blob ? await store.readText(blob) : '';
    const oldRemote = tryOrUndefined(() => getPublicRemote({ context, root, config: parseConfig(text) }, agent));
    return oldRemote !== undefined && oldRemote !== tryOrUndefined(() => getPublicRemote(fleet, agent));
  }
  return false;
}

/**
 * Finds out whether the machine still uses an old key or an old remote, by comparing its last snapshot with the fleet.
 * It uses no timestamps, so all of the steward's computers get the same answer, however the change was made.
 */
export async function findRejoinReason(
  fleet: Fleet,
  agent: string,
  snapshot: Snapshot | undefined,
  deployTip: Oid | undefined,
): Promise<RejoinReason | undefined> {
  // A linked folder never has to rejoin: each pull and deployment gives it the current key, and syncs it directly.
  if (getLinkedFolder(fleet, agent)) return undefined;
  const { machine, signedBefore } = getAgentRecord(fleet, agent);
  // If a machine has joined but has no snapshot here, this fleet was cloned from a new remote.
  if (!snapshot) return machine ? 'remote' : undefined;
  const reportedHashes = snapshot.machine?.joinedWith;
  // A format 1 snapshot records neither the key nor the remote.
  if (!reportedHashes) {
    if (deployTip && signedBefore?.at(-1)?.tip === deployTip) return 'key';
    return (await hasRemoteChangedSinceFormat1(fleet, agent)) ? 'remote' : undefined;
  }
  const currentHashes = hashJoinSettings(
    getFleetPublicKey(fleet) ?? '',
    tryOrUndefined(() => getPublicRemote(fleet, agent)) ?? '',
  );
  return (['key', 'remote'] as const).find((part) => reportedHashes[part] !== currentHashes[part]);
}
