import { MASK } from '../../documents/secrets/secret.ts';
import type { Snapshot } from './snapshot.ts';

/**
 * The files whose text a snapshot lacks because of a secret: those with one in their name, and in a snapshot of
 * format 1, which has the last clean version instead, all that hold one.
 */
export const withheldIn = ({ secrets, files, found }: Snapshot): string[] =>
  [...new Set(secrets.map(({ path }) => path))].filter((path) => !(found[path] ?? files[path])?.includes(MASK));
