import { parseConfig } from '../../shared/fleet/config.ts';
import { CONFIG_FILE } from '../../shared/fleet/layout.ts';
import { joinedWith, type Unheard } from '../../shared/status/unheard.ts';
import type { Snapshot } from '../../shared/sync/snapshot.ts';
import { orNothing } from '../disk/errors.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { publicKeyOf } from '../fleet/key.ts';
import { agentRecord, linkOf } from '../fleet/records.ts';
import { isMadeBySteward, trailersOf } from '../fleet/trailers.ts';
import type { Oid } from '../git/formats.ts';
import { MAIN, refOf } from '../git/remote.ts';
import { commitsFrom, oidAt } from '../git/walk.ts';
import { publicRemote } from '../sync/routes.ts';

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
