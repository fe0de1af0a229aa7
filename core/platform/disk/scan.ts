import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { formatMegabytes, LIMITS } from '../../../shared/base/limits.ts';
import type { Files } from '../../../shared/base/paths/files.ts';
import { formatNumber } from '../../../shared/base/text/format.ts';
import type { SkipReason } from '../../../shared/runtimes/common/boot/boot.ts';
import { decodeText } from './codec.ts';
import { isNotFoundError } from './errors.ts';
import { getMaxFileBytes, isWithin } from './folder.ts';
import { isTemporaryName } from './temporary.ts';

export interface ScanScope {
  /** Whether to look inside a folder, given as a relative path that ends in `/`. */
  enters(folder: string): boolean;
  includes(file: string): boolean;
  readonly maxFiles?: number;
}

export interface FolderScan {
  /** Files, and symbolic links whose names match. */
  readonly paths: readonly string[];
  /** Folders that were skipped because they are links or unreadable. They end in `/`. */
  readonly skippedFolders: Readonly<Record<string, SkipReason>>;
  /** Steward's temporary files. */
  readonly temporaryFiles: readonly string[];
}

const createLimitError = (root: string, what: string): StewardError =>
  new StewardError(
    'limit',
    `${root} contains more than ${what}.`,
    'Choose a smaller folder, or move old files out of this one.',
  );

export function scanFolder(root: string, scope: ScanScope): FolderScan {
  const [paths, temporaryFiles]: [string[], string[]] = [[], []];
  const skippedFolders: Record<string, SkipReason> = {};
  const maxFiles = scope.maxFiles ?? LIMITS.workspaceFiles;
  let entryCount = 0;

  function visit(folder: string): void {
    let entries: fs.Dirent[];
    try {
      entries = fs.readdirSync(path.join(root, folder), { withFileTypes: true });
    } catch (error) {
      if (folder === '') throw error;
      if (!isNotFoundError(error)) skippedFolders[folder] = 'unreadable';
      return;
    }
    entryCount += entries.length;
    if (entryCount > LIMITS.folderEntries)
      throw createLimitError(root, `${formatNumber(LIMITS.folderEntries)} files and folders`);
    for (const entry of entries) {
      const relative = folder + entry.name;
      if (entry.isDirectory()) {
        if (scope.enters(`${relative}/`)) visit(`${relative}/`);
      } else if (isTemporaryName(entry.name)) temporaryFiles.push(relative);
      else if (scope.includes(relative)) paths.push(relative);
      else if (entry.isSymbolicLink() && scope.enters(`${relative}/`)) skippedFolders[`${relative}/`] = 'link-outside';
    }
    if (paths.length > maxFiles) throw createLimitError(root, `${formatNumber(maxFiles)} markdown files`);
  }

  visit('');
  return { paths: paths.toSorted(), skippedFolders, temporaryFiles };
}

export interface FolderReading {
  /** Includes hard-linked files and links to files inside the folder, although the next field lists these too. */
  readonly files: Files;
  readonly skipReasons: Readonly<Record<string, SkipReason>>;
}

export function readListedFiles(
  root: string,
  paths: readonly string[],
  maxBytes: number = LIMITS.workspaceBytes,
): FolderReading {
  const skipReasons: Record<string, SkipReason> = {};
  const files: Record<string, string> = {};
  const recordFailure = (relative: string, error: unknown): void => {
    if (!isNotFoundError(error)) skipReasons[relative] = 'unreadable';
    else if (skipReasons[relative] !== 'link-outside') delete skipReasons[relative];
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
        skipReasons[relative] = 'link-outside';
        if (!isWithin(root, fs.realpathSync(file))) return false;
        skipReasons[relative] = 'link-inside';
        stats = fs.statSync(file);
      } else if (stats.nlink > 1) skipReasons[relative] = 'hard-link';
      if (stats.isFile() && stats.size <= getMaxFileBytes(relative)) return (bytes += stats.size) >= 0;
      skipReasons[relative] = stats.isFile() ? 'too-large' : 'unreadable';
    } catch (error) {
      recordFailure(relative, error);
    }
    return false;
  });
  if (bytes > maxBytes) throw createLimitError(root, `${formatMegabytes(maxBytes)} of markdown`);

  for (const relative of readable) {
    try {
      files[relative] = decodeText(fs.readFileSync(top + relative));
    } catch (error) {
      recordFailure(relative, error);
    }
  }
  return { files, skipReasons };
}

/** Excludes hidden folders, which contain tools' state, and folders of other people's code. */
export const isContentFolder = (folder: string): boolean =>
  !/(?:^|\/)(?:\.[^/]*|node_modules|venv|__pycache__)\/$/.test(folder);
