import path from 'node:path';
import { assertDefined, StewardError } from '../../../shared/base/errors.ts';
import { PUBLIC_KEY_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import type { Commit, Oid } from '../../platform/git/formats.ts';
import type { GitStore } from '../../platform/git/store.ts';
import type { TreeLeaves } from '../../platform/git/trees.ts';
import { isSignedBy, PUBLIC_KEY, SigningKey, type PublicKey } from '../../protocol/keys.ts';
import type { Fleet } from './fleet.ts';
import { parseTrailers } from './trailers.ts';

export const getFleetKeyFile = ({ context }: Pick<Fleet, 'context'>, publicKey: PublicKey): string =>
  path.join(context.stateFolder, 'keys', `${shortHash(publicKey)}.pem`);

/** Returns the fleet's current key, followed by its former keys. */
function parsePublicKeys(text: string | undefined): PublicKey[] {
  const keys = text?.trim().split(/\s+/) ?? [];
  if (keys.every((key) => PUBLIC_KEY.test(key))) return keys;
  throw new StewardError('invalid', `${PUBLIC_KEY_FILE} is damaged.`, 'Restore it from the fleet’s history.');
}

/** Reads the public key from a commit's files. Anyone could have written them, so a damaged key file gives undefined. */
export async function readCommittedKey(store: GitStore, leaves: TreeLeaves): Promise<PublicKey | undefined> {
  const leaf = leaves.get(PUBLIC_KEY_FILE);
  const text = leaf && (await store.readText(leaf.oid));
  return tryOrUndefined(() => parsePublicKeys(text))?.[0];
}

export const listFleetPublicKeys = (fleet: Fleet): PublicKey[] => parsePublicKeys(fleet.files[PUBLIC_KEY_FILE]);
export const getFleetPublicKey = (fleet: Fleet): PublicKey | undefined => listFleetPublicKeys(fleet)[0];

/** Returns the private key, if this computer has it and can read it. */
export function tryLoadSigningKey(fleet: Fleet): SigningKey | undefined {
  return tryOrUndefined(() => SigningKey.load(getFleetKeyFile(fleet, assertDefined(getFleetPublicKey(fleet)))));
}

/** Generates a key, and makes it the fleet's current key. */
export function createFleetKey(fleet: Fleet): PublicKey {
  const key = SigningKey.generate();
  key.save(getFleetKeyFile(fleet, key.publicKey));
  fleet.write({ [PUBLIC_KEY_FILE]: [key.publicKey, ...listFleetPublicKeys(fleet), ''].join('\n') });
  return key.publicKey;
}

/** A fleet that was created by hand gets its key when it first needs one. */
export const ensurePublicKey = (fleet: Fleet): PublicKey => getFleetPublicKey(fleet) ?? createFleetKey(fleet);

export function loadSigningKey(fleet: Fleet): SigningKey {
  const file = getFleetKeyFile(fleet, ensurePublicKey(fleet));
  const key = SigningKey.load(file);
  if (key) return key;
  throw new StewardError(
    'missing',
    'This computer does not have the key that signs this fleet’s deployments.',
    'Run `steward key export FILE` on a computer that has it, and `steward key import FILE` here. If it is lost, run `steward key replace`.',
  );
}

export function loadExportedKey(file: string): SigningKey {
  const key = SigningKey.load(file);
  if (key) return key;
  throw new StewardError(
    'missing',
    `There is no file at ${file}.`,
    'Give the copy of the key that you saved on the other computer.',
  );
}

// An agent's machine can push to the remote, including to main. Steward therefore signs each of its own commits, in a
// trailer of the message. A signed commit also approves all its ancestors.
const getSignedText = (tree: Oid, parents: readonly (Oid | undefined)[]): string =>
  `main\n${tree}\n${parents.filter(Boolean).join()}`;

export const signCommit = (
  key: SigningKey | undefined,
  tree: Oid,
  parents: readonly (Oid | undefined)[],
): string | undefined => key?.sign(getSignedText(tree, parents));

export function isCommitSigned(key: PublicKey | undefined, { message, tree, parent }: Commit): boolean {
  const signature = parseTrailers(message).Signature;
  return key !== undefined && signature !== undefined && isSignedBy(key, getSignedText(tree, parent), signature);
}
