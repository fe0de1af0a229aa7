import { createHash } from 'node:crypto';
import type { ChainVerifier } from '../../shared/documents/ledger/chain.ts';
import { isSignedBy, type PublicKey } from './keys.ts';

export const hashLedgerLine = (line: string): string => createHash('sha256').update(line).digest('base64url');

/** The same key signs snapshots. The prefix keeps a ledger signature from being valid for a snapshot. */
export const getSignedLedgerText = (json: string): string => `ledger\n${json}`;

export const createLedgerVerifier = (key: PublicKey): ChainVerifier => ({
  hashOf: hashLedgerLine,
  // Base64 can encode one signature in several ways, so only the canonical form is accepted.
  isSigned: (json, signature) =>
    Buffer.from(signature, 'base64url').toString('base64url') === signature &&
    isSignedBy(key, getSignedLedgerText(json), signature),
});
