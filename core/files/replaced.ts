import path from 'node:path';
import { baseName } from '../../shared/files/paths.ts';
import { shortHash } from '../../shared/text/hash.ts';
import type { Context } from '../context.ts';
import { writeAtomically } from '../disk/atomic.ts';
import { encode } from '../disk/codec.ts';

/** For a text that gives way where no history keeps it. */
export function keepReplaced(context: Context, root: string, file: string, text: string): void {
  const name = `${context.now().toISOString().replaceAll(':', '-')}-${shortHash(text).slice(0, 4)}-${baseName(file).slice(-100)}`;
  writeAtomically(path.join(context.stateFolder, 'replaced', shortHash(root), name), encode(text), 0o600);
}
