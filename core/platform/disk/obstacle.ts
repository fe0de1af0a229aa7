// Finds and moves whatever prevents a file from being written at its path.
import fs from 'node:fs';
import path from 'node:path';
import { getErrorCode, listNames, tryOrUndefined } from './errors.ts';
import { makeFolder } from './owner.ts';

export interface Obstacle {
  /** The path itself, or a folder on the way to it. */
  readonly relative: string;
  readonly kind: 'link' | 'folder' | 'file';
}

/** An ordinary file at the path itself is not an obstacle. */
export function findObstacle(root: string, relative: string): Obstacle | undefined {
  const parts = relative.split('/');
  for (let depth = 1; depth <= parts.length; depth++) {
    const at = parts.slice(0, depth).join('/');
    const stats = fs.lstatSync(path.join(root, at), { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.isSymbolicLink()) return { relative: at, kind: 'link' };
    if (at === relative ? !stats.isFile() : !stats.isDirectory())
      return { relative: at, kind: stats.isDirectory() ? 'folder' : 'file' };
  }
  return undefined;
}

/** Lists everything under a folder except folders, as paths relative to `root`. */
export const listFilesRecursively = (root: string, folder: string): string[] =>
  fs
    .readdirSync(path.join(root, folder), { withFileTypes: true })
    .flatMap((entry) =>
      entry.isDirectory() ? listFilesRecursively(root, `${folder}/${entry.name}`) : `${folder}/${entry.name}`,
    );

/** Removes a folder that contains only empty folders. */
export function removeIfEmpty(folder: string): void {
  if (!tryOrUndefined(() => fs.lstatSync(folder).isDirectory())) return;
  for (const name of listNames(folder)) removeIfEmpty(path.join(folder, name));
  tryOrUndefined(() => fs.rmdirSync(folder));
}

/** Also works across disks. A symbolic link is moved, never followed. */
export function movePath(from: string, to: string): void {
  makeFolder(path.dirname(to));
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (getErrorCode(error) !== 'EXDEV') throw error;
    const shouldCopy = (file: string): boolean => {
      const stats = fs.lstatSync(file);
      const needed = stats.isDirectory() ? 0o700 : stats.isFile() ? 0o400 : 0;
      // The owner may have removed the read permission, and is allowed to restore it.
      if ((stats.mode & needed) !== needed) tryOrUndefined(() => fs.chmodSync(file, stats.mode | needed));
      return needed > 0 || stats.isSymbolicLink();
    };
    try {
      fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter: shouldCopy });
    } catch (failure) {
      fs.rmSync(to, { recursive: true, force: true });
      throw failure;
    }
    fs.rmSync(from, { recursive: true });
  }
}
