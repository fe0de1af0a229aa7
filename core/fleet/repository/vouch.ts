// An agent's machine can push to the remote, and so to main. Steward therefore signs each commit that it makes there,
// in a trailer of its message. A signed commit vouches for all that it descends from.
import type { Commit, Oid } from '../../platform/git/formats.ts';
import { isSignedBy, type PublicKey, type SigningKey } from '../../protocol/keys.ts';
import { trailersOf } from './trailers.ts';

const claimOf = (tree: Oid, parents: readonly (Oid | undefined)[]): string =>
  `main\n${tree}\n${parents.filter(Boolean).join()}`;

export const signatureFor = (
  key: SigningKey | undefined,
  tree: Oid,
  parents: readonly (Oid | undefined)[],
): string | undefined => key?.sign(claimOf(tree, parents));

export function isVouchedBy(key: PublicKey | undefined, { message, tree, parent }: Commit): boolean {
  const signature = trailersOf(message).Signature;
  return key !== undefined && signature !== undefined && isSignedBy(key, claimOf(tree, parent), signature);
}
