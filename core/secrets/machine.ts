// Secrets on an agent's machine: which files are withheld from a snapshot, and the masking of all else in it.
import { editsBetween, withEdits } from '../../shared/files/paths.ts';
import type { Deployment } from '../../shared/sync/deployment.ts';
import type { Hold } from '../../shared/sync/holds.ts';
import { withHolds } from '../../shared/sync/machine.ts';
import { diskOf, type Disk, type Snapshot } from '../../shared/sync/snapshot.ts';
import { shortHash } from '../../shared/text/hash.ts';
import type { Context } from '../context.ts';
import { keepReplaced } from '../files/replaced.ts';
import type { Membership } from '../sync/membership.ts';
import { Sieve } from './files.ts';
import { withoutSecrets } from './scan.ts';

/** An id is signed with the machine's key, so that no password can be guessed from it. */
export function sieveOn({ key }: Membership, before: Snapshot, due: readonly Deployment[]): Sieve {
  const sets = [before.files, withEdits({}, before.found), ...due.map(({ approved }) => approved)];
  return new Sieve(
    (value) => shortHash(key.sign(`secret\n${value}`)),
    (due.at(-1) ?? before.rules).falseAlarms,
    () => sets.flatMap((files) => Object.values(files)),
  );
}

/** Only what differs from the last snapshot is scanned. */
export const withheldIn = (sieve: Sieve, before: Snapshot, disk: Disk): ReturnType<Sieve['secretsIn']> =>
  sieve.secretsIn(withEdits({}, editsBetween(diskOf(before).files, disk.files)));

/** A held text is off the disk, so one that is masked is kept whole in Steward's own folder. */
export async function maskedHolds(
  context: Context,
  { workspace }: Membership,
  sieve: Sieve,
  before: Snapshot,
  holds: readonly Hold[],
): Promise<Hold[]> {
  const known = new Set(before.holds.map(({ id }) => id));
  const fresh: Hold[] = [];
  for (const hold of holds.filter(({ id }) => !known.has(id))) {
    const safe = await withoutSecrets(hold, sieve.passes);
    const isMasked = JSON.stringify(safe) !== JSON.stringify(hold);
    if (isMasked) keepReplaced(context, workspace, hold.path, hold.after ?? '');
    // Its id was made from its text.
    fresh.push(isMasked ? { ...safe, id: shortHash(context.now().toISOString(), safe.path, safe.after) } : hold);
  }
  return withHolds(
    holds.filter(({ id }) => known.has(id)),
    fresh,
  );
}

export async function maskedReport(sieve: Sieve, snapshot: Snapshot): Promise<Snapshot> {
  const { machine, faults, skipped, foundBlock } = snapshot;
  const isOwnBlock = foundBlock === snapshot.rules.block;
  return {
    ...snapshot,
    ...(await withoutSecrets({ machine, faults, skipped, ...(!isOwnBlock && { foundBlock }) }, sieve.passes)),
  };
}
