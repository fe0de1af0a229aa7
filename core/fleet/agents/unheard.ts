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

/** Whether the agent's remote is another than in the last commit of format 1, which numbered none of its commits. */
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
 * Compares the key and remote that the machine's last snapshot names with the fleet's. No time comes into it, so every
 * computer of the steward's gets the same answer, however the change was made.
 */
export async function unheardSince(
  fleet: Fleet,
  agent: string,
  snapshot: Snapshot | undefined,
  deployTip: Oid | undefined,
): Promise<Unheard | undefined> {
  // Each pull and deployment hands a linked folder the key, and syncs it directly.
  if (linkOf(fleet, agent)) return undefined;
  const { machine, signedBefore } = agentRecord(fleet, agent);
  // A machine has joined, yet a fresh clone of a new remote finds no snapshot of it.
  if (!snapshot) return machine ? 'remote' : undefined;
  const reported = snapshot.machine?.joinedWith;
  // A snapshot of format 1 names neither.
  if (!reported) {
    if (deployTip && signedBefore?.at(-1)?.tip === deployTip) return 'key';
    return (await hasMovedSinceFormat1(fleet, agent)) ? 'remote' : undefined;
  }
  const wanted = joinedWith(publicKeyOf(fleet) ?? '', orNothing(() => publicRemote(fleet, agent)) ?? '');
  return (['key', 'remote'] as const).find((part) => reported[part] !== wanted[part]);
}
