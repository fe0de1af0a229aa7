import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { inMegabytes, LIMITS } from '../../../shared/base/limits.ts';
import type { Files } from '../../../shared/base/paths/paths.ts';
import { number } from '../../../shared/base/text/wording.ts';
import type { Oddity } from '../../../shared/runtimes/common/boot/boot.ts';
import { decode } from './codec.ts';
import { isAbsence } from './errors.ts';
import { isWithin, mostBytesOf } from './folder.ts';
import { isTemporary } from './temporary.ts';

export interface Scope {
  /** Whether to look inside a folder, given as a relative path that ends in `/`. */
  enters(folder: string): boolean;
  includes(file: string): boolean;
  readonly mostFiles?: number;
}

export interface Listing {
  /** Files, and symbolic links whose names match. */
  readonly paths: readonly string[];
  /** Folders that were skipped because they are links or unreadable. They end in `/`. */
  readonly closed: Readonly<Record<string, Oddity>>;
  /** Steward's temporary files. */
  readonly strays: readonly string[];
}

const tooMany = (root: string, what: string): StewardError =>
  new StewardError(
    'limit',
    `${root} holds more than ${what}.`,
    'Choose a smaller folder, or move old files out of this one.',
  );

export function list(root: string, scope: Scope): Listing {
  const listing = { paths: [] as string[], closed: {} as Record<string, Oddity>, strays: [] as string[] };
  const mostFiles = scope.mostFiles ?? LIMITS.workspaceFiles;
  let seen = 0;

  function visit(folder: string): void {
    let entries: fs.Dirent[];
    try {
      entries = fs.readdirSync(path.join(root, folder), { withFileTypes: true });
    } catch (error) {
      if (folder === '') throw error;
      if (!isAbsence(error)) listing.closed[folder] = 'unreadable';
      return;
    }
    seen += entries.length;
    if (seen > LIMITS.folderEntries) throw tooMany(root, `${number(LIMITS.folderEntries)} files and folders`);
    for (const entry of entries) {
      const relative = folder + entry.name;
      if (entry.isDirectory()) {
        if (scope.enters(`${relative}/`)) visit(`${relative}/`);
      } else if (isTemporary(entry.name)) listing.strays.push(relative);
      else if (scope.includes(relative)) listing.paths.push(relative);
      else if (entry.isSymbolicLink() && scope.enters(`${relative}/`)) listing.closed[`${relative}/`] = 'link-outside';
    }
    if (listing.paths.length > mostFiles) throw tooMany(root, `${number(mostFiles)} markdown files`);
  }

  visit('');
  return { ...listing, paths: listing.paths.toSorted() };
}

export interface Reading {
  /** Includes hard-linked files and links to files inside the folder, although these are also reported as unusual. */
  readonly files: Files;
  readonly oddities: Readonly<Record<string, Oddity>>;
}

export function read(root: string, paths: readonly string[], mostBytes: number = LIMITS.workspaceBytes): Reading {
  const oddities: Record<string, Oddity> = {};
  const files: Record<string, string> = {};
  const failed = (relative: string, error: unknown): void => {
    if (!isAbsence(error)) oddities[relative] = 'unreadable';
    else if (oddities[relative] !== 'link-outside') delete oddities[relative];
  };

  // Check the sizes first, so that an oversized folder is refused before anything is read.
  let bytes = 0;
  // The paths need no normalising, and `path.join` on thousands of them takes as long as reading them.
  const top = path.join(root, path.sep);
  const readable = paths.filter((relative) => {
    const file = top + relative;
    try {
      let stats = fs.lstatSync(file);
      if (stats.isSymbolicLink()) {
        oddities[relative] = 'link-outside';
        if (!isWithin(root, fs.realpathSync(file))) return false;
        oddities[relative] = 'link-inside';
        stats = fs.statSync(file);
      } else if (stats.nlink > 1) oddities[relative] = 'hard-link';
      if (stats.isFile() && stats.size <= mostBytesOf(relative)) return (bytes += stats.size) >= 0;
      oddities[relative] = stats.isFile() ? 'too-large' : 'unreadable';
    } catch (error) {
      failed(relative, error);
    }
    return false;
  });
  if (bytes > mostBytes) throw tooMany(root, `${inMegabytes(mostBytes)} of markdown`);

  for (const relative of readable) {
    try {
      files[relative] = decode(fs.readFileSync(top + relative));
    } catch (error) {
      failed(relative, error);
    }
  }
  return { files, oddities };
}

/** Excludes hidden folders, which contain tools' state, and folders of other people's code. */
export const isOwnFolder = (folder: string): boolean =>
  !/(?:^|\/)(?:\.[^/]*|node_modules|venv|__pycache__)\/$/.test(folder);
