import { joinedWith, type Unheard } from '../../shared/status/unheard.ts';
import type { Snapshot } from '../../shared/sync/snapshot.ts';
import { orNothing } from '../disk/errors.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { publicKeyOf } from '../fleet/key.ts';
import { agentRecord, linkOf } from '../fleet/records.ts';
import type { Oid } from '../git/formats.ts';
import { publicRemote } from '../sync/routes.ts';

/**
 * Compares the key and remote that the machine's last snapshot names with the fleet's. No time comes into it, so every
 * computer of the steward's gets the same answer, however the change was made.
 */
export function unheardSince(
  fleet: Fleet,
  agent: string,
  snapshot: Snapshot | undefined,
  deployTip: Oid | undefined,
): Unheard | undefined {
  // Each pull and deployment hands a linked folder the key, and syncs it directly.
  if (linkOf(fleet, agent)) return undefined;
  const { machine, signedBefore } = agentRecord(fleet, agent);
  // A machine has joined, yet a fresh clone of a new remote finds no snapshot of it.
  if (!snapshot) return machine ? 'remote' : undefined;
  const reported = snapshot.machine?.joinedWith;
  // A snapshot of format 1 names neither.
  if (!reported) return deployTip && signedBefore?.at(-1)?.tip === deployTip ? 'key' : undefined;
  const wanted = joinedWith(publicKeyOf(fleet) ?? '', orNothing(() => publicRemote(fleet, agent)) ?? '');
  return (['key', 'remote'] as const).find((part) => reported[part] !== wanted[part]);
}
