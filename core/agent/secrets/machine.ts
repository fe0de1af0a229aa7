// Secrets on an agent's machine: the masking of a workspace as it is read, and of all else in a snapshot.
import { memoised } from '../../../shared/base/memoize.ts';
import { pickFiles, withEdits, type Files } from '../../../shared/base/paths/paths.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import type { Secret } from '../../../shared/documents/secrets/secret.ts';
import { withoutBlock } from '../../../shared/sync/boot-block/block-region.ts';
import type { Deployment } from '../../../shared/sync/protocol/deployment.ts';
import { diskOf, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { Sieve } from '../../platform/secrets/files.ts';
import { withoutSecrets } from '../../platform/secrets/scan.ts';
import type { Membership } from '../workspace/membership.ts';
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
