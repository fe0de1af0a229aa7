// Secrets on an agent's machine: the masking of a workspace as it is read, and of all else in a snapshot.
import { withoutBlock } from '../../shared/boot/block-region.ts';
import { pickFiles, withEdits, type Files } from '../../shared/files/paths.ts';
import { memoised } from '../../shared/memoised.ts';
import type { Secret } from '../../shared/secrets/secret.ts';
import type { Deployment } from '../../shared/sync/deployment.ts';
import { diskOf, type Snapshot } from '../../shared/sync/snapshot.ts';
import { shortHash } from '../../shared/text/hash.ts';
import type { Membership } from '../sync/membership.ts';
import { Sieve } from './files.ts';
import { withoutSecrets } from './scan.ts';
import type { Vault } from './vault.ts';

/** An id is signed with the machine's key, so that no password can be guessed from it. */
export function sieveOn({ key }: Membership, before: Snapshot, due: readonly Deployment[]): Sieve {
  const sets = [before.files, withEdits({}, before.found), ...due.map(({ approved }) => approved)];
  return new Sieve(
    memoised((value: string) => shortHash(key.sign(`secret\n${value}`))),
    (due.at(-1) ?? before.rules).falseAlarms,
    () => sets.flatMap((files) => Object.values(files)),
  );
}

/**
 * The files with their secrets masked, less those with one in their name. Only what differs from the last snapshot is
 * scanned. `earlier` are the files of the machine that this one replaces.
 */
export async function maskedFiles(
  vault: Vault,
  sieve: Sieve,
  files: Files,
  before: Snapshot,
  earlier: Files = {},
): Promise<{ files: Files; inNames: Secret[] }> {
  const last = diskOf(before);
  const isSynced = (name: string, text: string): boolean => {
    if (text === last.files[name]) return true;
    const parts = withoutBlock(text, last.block);
    return parts.text === last.files[name] && parts.block === last.block;
  };
  const newNames = Object.keys(files).filter((name) => !(name in last.files));
  const inNames = await sieve.secretsIn(Object.fromEntries(newNames.map((name) => [name, ''])));
  const named = pickFiles(files, (name) => !inNames.has(name));
  return {
    files: await vault.mask(named, sieve, isSynced, { ...earlier, ...before.files, ...last.files }),
    inNames: [...inNames.values()].flat(),
  };
}

export async function maskedReport(sieve: Sieve, snapshot: Snapshot): Promise<Snapshot> {
  const { machine, faults, skipped, setAside } = snapshot;
  return { ...snapshot, ...(await withoutSecrets({ machine, faults, skipped, setAside }, sieve.passes)) };
}
