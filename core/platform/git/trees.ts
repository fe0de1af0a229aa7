// Reads and writes sets of files as git trees.
import fs from 'node:fs';
import { StewardError } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import type { Files } from '../../../shared/base/paths/files.ts';
import { checkPath } from '../../../shared/base/paths/path-rules.ts';
import { formatNumber } from '../../../shared/base/text/format.ts';
import { closeAfter } from '../disk/atomic.ts';
import { tryOrUndefined } from '../disk/errors.ts';
import type { Oid, TreeEntry } from './formats.ts';
import { hashBlob, type GitStore } from './store.ts';

export type TreeLeaf = Omit<TreeEntry, 'path'>;
export type TreeLeaves = ReadonlyMap<string, TreeLeaf>;

export const createFileLeaf = (oid: Oid): TreeLeaf => ({ mode: '100644', type: 'blob', oid });
export const createFolderLeaf = (oid: Oid): TreeLeaf => ({ mode: '040000', type: 'tree', oid });
export const isFileLeaf = (leaf: TreeLeaf): boolean => leaf.mode.startsWith('100');

/** Everything in a tree except folders, by path. */
export async function readLeaves(
  store: GitStore,
  tree: Oid | undefined,
  maxFiles: number = LIMITS.fleetFiles,
): Promise<TreeLeaves> {
  const leaves = new Map<string, TreeLeaf>();
  let entryCount = 0;
  async function visit(oid: Oid, folder: string): Promise<void> {
    for (const { path, mode, type, oid: id } of await store.readTree(oid)) {
      if (++entryCount > 2 * maxFiles)
        throw new StewardError(
          'limit',
          `A commit contains more than ${formatNumber(maxFiles)} files.`,
          'Move old files out of it.',
        );
      if (type === 'tree') await visit(id, `${folder}${path}/`);
      else leaves.set(folder + path, { mode, type, oid: id });
    }
  }
  if (tree) await visit(tree, '');
  return leaves;
}

const readBuffer = Buffer.allocUnsafe(64 * 1024);
const { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } = fs.constants;

/** Reads the start of a file cheaply, without blocking on a pipe. The result is valid only until the next call. */
const readFileStart = (file: string): Buffer | undefined =>
  tryOrUndefined(() => {
    const descriptor = fs.openSync(file, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
    return closeAfter(descriptor, () => readBuffer.subarray(0, fs.readSync(descriptor, readBuffer, { position: 0 })));
  });

/**
 * Reads a set of workspace files. The tree may come from another machine, so only synced kinds of file at safe paths are allowed.
 * If `localFolder` has a file with the same content, that file is read instead, which is faster than inflating the object.
 */
export async function readTreeFiles(store: GitStore, tree: Oid | undefined, localFolder?: string): Promise<Files> {
  const files: Record<string, string> = {};
  for (const [path, leaf] of await readLeaves(store, tree, LIMITS.workspaceFiles)) {
    if (!isFileLeaf(leaf))
      throw new StewardError('refused', `"${path}" is not an ordinary file.`, 'Only markdown files sync.');
    const readLocalCopy = localFolder === undefined ? undefined : () => readFileStart(`${localFolder}/${path}`);
    files[checkPath(path)] = await store.readText(leaf.oid, readLocalCopy);
  }
  return files;
}

/** The texts of the leaves that are ordinary files and pass `isWanted`. */
export async function readLeafTexts(
  store: GitStore,
  leaves: TreeLeaves,
  filter: (path: string) => boolean,
): Promise<Files> {
  const files: Record<string, string> = {};
  for (const [path, leaf] of leaves) if (filter(path) && isFileLeaf(leaf)) files[path] = await store.readText(leaf.oid);
  return files;
}

/** The edits that turn one set of leaves into another, in the order of their paths. */
export function diffLeaves(before: TreeLeaves, after: TreeLeaves): Map<string, TreeLeaf | null> {
  const differs = (path: string): boolean =>
    before.get(path)?.oid !== after.get(path)?.oid || before.get(path)?.mode !== after.get(path)?.mode;
  const paths = [...new Set([...before.keys(), ...after.keys()])].filter(differs).toSorted();
  return new Map(paths.map((path) => [path, after.get(path) ?? null]));
}

/** Rewrites only the folders that contain an edit. Null deletes. */
export async function editTree(
  store: GitStore,
  tree: Oid | undefined,
  edits: ReadonlyMap<string, TreeLeaf | null>,
): Promise<Oid> {
  if (tree && edits.size === 0) return tree;
  const entries = await store.readTreeByName(tree);
  const byFolder = new Map<string, Map<string, TreeLeaf | null>>();
  for (const [path, leaf] of edits) {
    const slash = path.indexOf('/');
    const name = slash === -1 ? path : path.slice(0, slash);
    if (slash !== -1)
      byFolder.set(name, (byFolder.get(name) ?? new Map<string, TreeLeaf | null>()).set(path.slice(slash + 1), leaf));
    else if (leaf) entries.set(name, { ...leaf, path: name });
    else entries.delete(name);
  }
  for (const [name, inner] of byFolder) {
    const old = entries.get(name);
    const oid = await editTree(store, old?.type === 'tree' ? old.oid : undefined, inner);
    if ((await store.readTree(oid)).length > 0) entries.set(name, { ...createFolderLeaf(oid), path: name });
    else if (old?.type === 'tree') entries.delete(name);
  }
  return store.writeTree([...entries.values()]);
}

/** Stores the texts that `leaves` lacks, and returns the edits that turn those leaves into `files`. */
export async function writeChangedTexts(
  store: GitStore,
  leaves: TreeLeaves,
  files: Files,
): Promise<Map<string, TreeLeaf | null>> {
  const edits = new Map<string, TreeLeaf | null>();
  for (const path of leaves.keys()) if (!Object.hasOwn(files, path)) edits.set(path, null);
  for (const [path, text] of Object.entries(files)) {
    if (leaves.get(path)?.oid !== hashBlob(text)) edits.set(path, createFileLeaf(await store.writeText(text)));
  }
  return edits;
}

/** The files that the stored `similarTree` already has are not written again. */
export async function writeTreeFiles(store: GitStore, files: Files, similarTree?: Oid): Promise<Oid> {
  return editTree(store, similarTree, await writeChangedTexts(store, await readLeaves(store, similarTree), files));
}
