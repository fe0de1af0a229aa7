import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { tryOrUndefined } from '../core/platform/disk/errors.ts';

/** Chromium adds and reorders switches, and an unpackaged app gets its own path as the first argument. */
export function findFolderArgument(argv: readonly string[], workingDirectory: string): string | undefined {
  const words = argv.filter((word) => !word.startsWith('-'));
  const folder = words[process.defaultApp ? 2 : 1];
  // A Linux desktop may pass a folder as a URL.
  if (folder?.startsWith('file://')) return tryOrUndefined(() => fileURLToPath(folder));
  return folder === undefined ? undefined : path.resolve(workingDirectory, folder);
}
