import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** A short id for a list of values. JSON escapes lone surrogates, so different raw bytes hash differently. */
export const shortHash = (...values: readonly unknown[]): string =>
  bytesToHex(sha256(utf8ToBytes(JSON.stringify(values)))).slice(0, 12);
