import path from 'node:path';

/** The folder on a command line. Chromium adds and reorders switches, and an unpackaged app has its own path first. */
export function folderAmong(argv: readonly string[], workingDirectory: string): string | undefined {
  const words = argv.filter((word) => !word.startsWith('-'));
  const folder = words[process.defaultApp ? 2 : 1];
  return folder === undefined ? undefined : path.resolve(workingDirectory, folder);
}
