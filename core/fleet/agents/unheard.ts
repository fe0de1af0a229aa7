import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { parseConfig } from '../../../shared/sync/fleet/config.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { joinedWith, type Unheard } from '../../../shared/sync/steward/unheard.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { MAIN, refOf } from '../../platform/git/remote.ts';
import { commitsFrom, oidAt } from '../../platform/git/walk.ts';
import type { Fleet } from '../repository/fleet.ts';
import { publicKeyOf } from '../repository/key.ts';
import { agentRecord, linkOf } from '../repository/records.ts';
import { isMadeBySteward, trailersOf } from '../repository/trailers.ts';
import { publicRemote } from './routes.ts';

/** Compares the agent's remote with the one in the last format 1 commit. Such a commit has no sequence number. */
async function hasMovedSinceFormat1(fleet: Fleet, agent: string): Promise<boolean> {
  const { context, root, store } = fleet;
  for await (const [, commit] of commitsFrom(store, await store.readRef(refOf(MAIN)))) {
    if (!isMadeBySteward(commit) || trailersOf(commit.message).Sequence !== undefined) continue;
    const blob = await oidAt(store, commit.tree, CONFIG_FILE);
    const text = blob ? await store.readText(blob) : '';
    const then = orNothing(() => publicRemote({ context, root, config: parseConfig(text) }, agent));
    return then !== undefined && then !== orNothing(() => publicRemote(fleet, agent));
  }
  return false;
}

/**
 * Finds out whether the machine still uses an old key or an old remote, by comparing its last snapshot with the fleet.
 * It uses no timestamps, so all of the steward's computers get the same answer, however the change was made.
 */
export async function unheardSince(
  fleet: Fleet,
  agent: string,
  snapshot: Snapshot | undefined,
  deployTip: Oid | undefined,
): Promise<Unheard | undefined> {
  // Each pull and deployment gives a linked folder the current key, and syncs it directly.
  if (linkOf(fleet, agent)) return undefined;
  const { machine, signedBefore } = agentRecord(fleet, agent);
  // If a machine has joined but has no snapshot here, this fleet was cloned from a new remote.
  if (!snapshot) return machine ? 'remote' : undefined;
  const reported = snapshot.machine?.joinedWith;
  // A format 1 snapshot records neither the key nor the remote.
  if (!reported) {
    if (deployTip && signedBefore?.at(-1)?.tip === deployTip) return 'key';
    return (await hasMovedSinceFormat1(fleet, agent)) ? 'remote' : undefined;
  }
  const wanted = joinedWith(publicKeyOf(fleet) ?? '', orNothing(() => publicRemote(fleet, agent)) ?? '');
  return (['key', 'remote'] as const).find((part) => reported[part] !== wanted[part]);
}
