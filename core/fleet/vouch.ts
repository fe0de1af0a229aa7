// An agent's machine can push to the remote, and so to main. Steward therefore signs each commit that it makes there,
// in the message's last line. A signed commit vouches for all that it descends from.
import type { Commit, Oid } from '../git/formats.ts';
import { isSignedBy, type PublicKey, type SigningKey } from '../sync/keys.ts';

const TRAILER = /\nSteward-Signature: ([\w-]+)\n$/;

const claimOf = (tree: Oid, parents: readonly (Oid | undefined)[]): string =>
  `main\n${tree}\n${parents.filter(Boolean).join()}`;

export function vouched(
  message: string,
  key: SigningKey | undefined,
  tree: Oid,
  parents: readonly (Oid | undefined)[],
): string {
  if (!key) return message;
  return `${message}${/\n\nSteward-\w+: \w+$/.test(message) ? '' : '\n'}\nSteward-Signature: ${key.sign(claimOf(tree, parents))}`;
}

export function isVouchedBy(key: PublicKey | undefined, { message, tree, parent }: Commit): boolean {
  const signature = TRAILER.exec(message)?.[1];
  return key !== undefined && signature !== undefined && isSignedBy(key, claimOf(tree, parent), signature);
}

/** A commit's message as it was before it was signed. */
export const unsignedMessage = ({ message }: Commit): string => `${message.replace(TRAILER, '').trimEnd()}\n`;
