// Lists and reads the synced files of a workspace on this machine.
import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch/posix.js';
import { StewardError } from '../../../shared/base/errors.ts';
import { DEFAULT_SYNCED_FOLDERS } from '../../../shared/base/paths/file-kinds.ts';
import { listAllPaths, pickByKey, withEdits, type Files } from '../../../shared/base/paths/files.ts';
import { withSafeCharacters } from '../../../shared/base/paths/path-rules.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import type { SkipReason } from '../../../shared/runtimes/common/boot/boot.ts';
import { withoutBlock } from '../../../shared/sync/boot-block/block-region.ts';
import { createSyncFilter } from '../../../shared/sync/fleet/policies.ts';
import { getDiskState, type DiskState, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { isWithin } from '../../platform/disk/folder.ts';
import { isContentFolder, readListedFiles, scanFolder, type FolderScan } from '../../platform/disk/scan.ts';
import type { SyncedFolder } from './synced-folders.ts';

export interface SyncScope {
  /** Globs that sync in addition to the default paths. */
  readonly globs: readonly string[];
  /** Files that sync whatever their path, because the steward has sent them. */
  readonly tracked: readonly string[];
}

export interface WorkspaceReading {
  /** The texts as they are on disk, including the boot block. */
  readonly files: Files;
  readonly skipped: Readonly<Record<string, SkipReason>>;
  /** Files that were read and have another hard link. */
  readonly hardLinked: readonly string[];
  /** Steward's temporary files, by their absolute paths. */
  readonly temporaryFiles: readonly string[];
}

function listFolder({ prefix, folder: root }: SyncedFolder, scope: SyncScope): FolderScan {
  // A runtime creates its folders only when it first needs them.
  if (prefix !== '' && !fs.existsSync(root)) return { paths: [], skippedFolders: {}, temporaryFiles: [] };
  const removePrefix = (names: readonly string[]): string[] =>
    names.flatMap((name) => (name.startsWith(prefix) ? [name.slice(prefix.length)] : []));
  const [globs, tracked] = [removePrefix(scope.globs), removePrefix(scope.tracked)];
  const trackedFiles = new Set(tracked);
  const isSynced = createSyncFilter(globs, prefix !== '@memory/');
  const trackedFolders = [...new Set(tracked.map((file) => `${path.posix.dirname(file)}/`))];
  const bases = [...DEFAULT_SYNCED_FOLDERS, ...globs.map((glob) => picomatch.scan(glob).base)];
  return scanFolder(root, {
    includes: (file) => trackedFiles.has(file) || isSynced(withSafeCharacters(file)),
    enters: (folder) =>
      trackedFolders.some((each) => each.startsWith(folder)) ||
      (isContentFolder(folder) &&
        bases.some((base) => `${base}/`.startsWith(folder) || folder.startsWith(base && `${base}/`))),
  });
}

/** One synced folder can be inside another. A file belongs to the innermost one. */
const belongsToFolder = ({ folder }: SyncedFolder, syncedFolders: readonly SyncedFolder[], file: string): boolean =>
  !syncedFolders.some(
    (other) =>
      other.folder !== folder && isWithin(folder, other.folder) && isWithin(other.folder, path.join(folder, file)),
  );

function readSyncedFolder(source: SyncedFolder, scope: SyncScope, all: readonly SyncedFolder[]): WorkspaceReading {
  const { prefix, folder: root } = source;
  const { paths, skippedFolders, temporaryFiles } = listFolder(source, scope);
  const hasUnsafeName = (file: string): boolean => withSafeCharacters(file) !== file;
  const safePaths = paths.filter((file) => !hasUnsafeName(file));
  const { files, skipReasons } = readListedFiles(root, safePaths);
  // Symbolic links are skipped: writing would replace one with a file, and reading one could leak a file from anywhere.
  const skipped = pickByKey(skipReasons, (file) => skipReasons[file] !== 'hard-link');
  for (const file of paths.filter(hasUnsafeName)) skipped[withSafeCharacters(file)] = 'odd-name';
  for (const [folder, reason] of Object.entries(skippedFolders))
    for (const name of scope.tracked) if (name.startsWith(prefix + folder)) skipped[name.slice(prefix.length)] = reason;

  const withPrefix = <T>(byPath: Record<string, T>): Record<string, T> => {
    if (prefix === '') return byPath;
    const own = Object.entries(byPath).filter(([file]) => belongsToFolder(source, all, file));
    return Object.fromEntries(own.map(([file, value]) => [prefix + file, value]));
  };
  return {
    files: withPrefix(pickByKey(files, (file) => !(file in skipped))),
    skipped: withPrefix(skipped),
    hardLinked: Object.keys(skipReasons).flatMap((file) => (skipReasons[file] === 'hard-link' ? prefix + file : [])),
    temporaryFiles: temporaryFiles.map((stray) => path.join(root, stray)),
  };
}

/** Lists the names of the synced files without reading them. */
export const listWorkspace = (all: readonly SyncedFolder[], scope: SyncScope): string[] =>
  all.flatMap((source) =>
    listFolder(source, scope).paths.flatMap((file) => (belongsToFolder(source, all, file) ? source.prefix + file : [])),
  );

export function readWorkspace(syncedFolders: readonly SyncedFolder[], scope: SyncScope): WorkspaceReading {
  const readings = syncedFolders.map((source) => readSyncedFolder(source, scope, syncedFolders));
  return {
    files: Object.fromEntries(readings.flatMap(({ files }) => Object.entries(files))),
    skipped: Object.fromEntries(readings.flatMap(({ skipped }) => Object.entries(skipped))),
    hardLinked: readings.flatMap(({ hardLinked }) => hardLinked),
    temporaryFiles: readings.flatMap(({ temporaryFiles }) => temporaryFiles),
  };
}

/** Separates the boot block from the files. A skipped file keeps its text from `before`, so that it does not look deleted. */
export function toDiskState({ files, skipped }: WorkspaceReading, before: DiskState, blockFile: string): DiskState {
  const all = { ...pickByKey(before.files, (file) => file in skipped), ...files };
  const blockFileText = files[blockFile];
  if (blockFileText === undefined) return { files: all, block: blockFile in skipped ? before.block : '' };
  const { text, block } = withoutBlock(blockFileText, before.block);
  const existsOnlyForBlock = text === '' && block !== '' && !(blockFile in before.files);
  return { files: withEdits(all, { [blockFile]: existsOnlyForBlock ? null : text }), block };
}

/** An empty folder is treated as a disk that is not mounted, never as the deletion of every file. */
export function checkWorkspaceNotEmpty(
  syncedFolders: readonly SyncedFolder[],
  { files, skipped }: WorkspaceReading,
  before: Snapshot,
): void {
  if (listAllPaths(files, skipped).length > 0 || listAllPaths(getDiskState(before).files).length === 0) return;
  throw new StewardError(
    'missing',
    `Every synced file is missing from ${formatList(syncedFolders.map(({ folder }) => folder))}, so sync has stopped.`,
    'If its disk is not connected, connect it. To write the files again, repeat the `steward agent join` command.',
  );
}
