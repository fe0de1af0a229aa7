import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { markdownIn } from '../boot/folder.ts';
import { list } from '../disk/scan.ts';
import { FLEET_SCOPE, isFleet } from '../fleet/fleet.ts';

function fleetPaths(root: string): string[] {
  const gitdir = path.join(root, '.git');
  const refs = fs.existsSync(gitdir)
    ? list(gitdir, { enters: (folder) => folder.startsWith('refs/'), includes: (file) => file.startsWith('refs/') })
        .paths
    : [];
  return [
    ...list(root, FLEET_SCOPE).paths,
    ...[...refs, 'packed-refs', 'steward/local.json'].map((file) => `.git/${file}`),
  ];
}

/** Changes whenever something on disk does that the app shows. It only says when to look again: saves compare content. */
export function revisionOf(root: string): string {
  const hash = createHash('sha1');
  for (const file of isFleet(root) ? fleetPaths(root) : [...markdownIn(root), '../openclaw.json']) {
    const stats = fs.lstatSync(path.join(root, file), { throwIfNoEntry: false });
    hash.update(`${file}\0${stats?.ino} ${stats?.size} ${stats?.ctimeMs}\0`);
  }
  return hash.digest('hex');
}
