import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { FLEET_SCOPE } from '../../fleet/repository/fleet.ts';
import { listMarkdownFiles } from '../../host/boot/folder.ts';
import type { Context } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { scanFolder } from '../../platform/disk/scan.ts';
import { isCodingProject, readFolderMembers, type ProjectChoice } from './members.ts';

function listWatchedFleetPaths(root: string): string[] {
  const gitdir = path.join(root, '.git');
  const isRef = (file: string): boolean => file.startsWith('refs/');
  const refs = fs.existsSync(gitdir) ? scanFolder(gitdir, { enters: isRef, includes: isRef }).paths : [];
  const ledgers = tryOrUndefined(() => fs.readdirSync(path.join(gitdir, 'steward/ledgers'))) ?? [];
  const records = [
    ...ledgers.map((name) => `steward/ledgers/${name}`),
    'steward/local.json',
    'steward/alerts/snoozed.json',
  ];
  return [
    ...scanFolder(root, FLEET_SCOPE).paths,
    ...[...refs, 'packed-refs', ...records].map((file) => `.git/${file}`),
  ];
}

/** A hash that changes whenever a file that the app shows changes. It only triggers a reload: saves compare content. */
export function getProjectRevision(context: Context, choice: ProjectChoice): string {
  const { root } = choice;
  const hash = createHash('sha1');
  // A coding agent also loads files from hidden folders and the home folder, and only its profile knows which.
  if (!isFleet(root) && isCodingProject(context, choice))
    hash.update(JSON.stringify(readFolderMembers(context, choice, listMarkdownFiles(root))));
  for (const file of isFleet(root) ? listWatchedFleetPaths(root) : [...listMarkdownFiles(root), '../openclaw.json']) {
    const stats = fs.lstatSync(path.join(root, file), { throwIfNoEntry: false });
    hash.update(`${file}\0${stats?.ino} ${stats?.size} ${stats?.ctimeMs}\0`);
  }
  return hash.digest('hex');
}
