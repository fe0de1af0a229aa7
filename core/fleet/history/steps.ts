// Reads how each commit changed the files, newest first.
import { withEdits, type Files } from '../../../shared/base/paths/files.ts';
import type { TextEdit } from '../../../shared/review/history/blame.ts';
import { findRenames } from '../../../shared/sync/merge/renames.ts';
import type { Commit, Oid } from '../../platform/git/formats.ts';
import { diffTrees, findTreeOid } from '../../platform/git/walk.ts';
import { walkCandidateCommits } from './candidate-commits.ts';
import type { HistorySource } from './source.ts';

/** An undefined text means that the file does not exist. */
export interface HistoryEdit extends TextEdit {
  readonly path: string;
  readonly renamedFrom?: string | undefined;
  /** The commit that `before` is from. */
  readonly previous?: Oid | undefined;
}

export interface HistoryStep {
  readonly id: Oid;
  readonly commit: Commit;
  /** Only the edits to the requested path. */
  readonly edits: readonly HistoryEdit[];
}

/** `file` is a path in the open project. */
export async function findBlobAtCommit(
  { store, treePrefix, projectPrefix }: HistorySource,
  commit: Oid | undefined,
  file: string,
): Promise<Oid | undefined> {
  if (!commit || !file.startsWith(projectPrefix)) return undefined;
  return findTreeOid(store, (await store.readCommit(commit)).tree, treePrefix + file.slice(projectPrefix.length));
}

export async function readTextAtCommit(source: HistorySource, commit: Oid, file: string): Promise<string | undefined> {
  const blob = await findBlobAtCommit(source, commit, file);
  return blob && source.store.readText(blob);
}

/**
 * Finds the parent to compare a file with. A merge counts as changing the file only if it kept neither side's version,
 * or kept the version of the side that had not edited it.
 */
async function findChangedParent(
  source: HistorySource,
  { parent: [first, second] }: Commit,
  file: string,
  after: Oid | undefined,
): Promise<Oid | undefined> {
  if (!first || !second) return first;
  const [ours, theirs] = [await findBlobAtCommit(source, first, file), await findBlobAtCommit(source, second, file)];
  if (after !== ours && after !== theirs) return first;
  const fork = await source.store.commonAncestor(first, second).catch(() => undefined);
  const base = await findBlobAtCommit(source, fork, file);
  return after === base && ours !== theirs ? (after === ours ? second : first) : undefined;
}

/** The files that differ between two commits, with paths as in the open project. */
export async function diffCommits(source: HistorySource, from: Oid | undefined, to: Oid): ReturnType<typeof diffTrees> {
  const { store, projectPrefix } = source;
  const oldTree = await findBlobAtCommit(source, from, projectPrefix);
  const changed = await diffTrees(store, oldTree, await findBlobAtCommit(source, to, projectPrefix), projectPrefix);
  return changed.filter(([file]) => source.includes(file));
}

/** Reads as few texts as it can, because one commit may record hundreds of notes. A renamed file is wanted by either name. */
export async function readCommitEdits(
  source: HistorySource,
  id: Oid,
  commit: Commit,
  isWanted: (file: string, isNew: boolean) => boolean = () => true,
): Promise<HistoryEdit[]> {
  const { store } = source;
  const blobs = new Map<string, readonly [before: Oid | undefined, after: Oid | undefined, parent: Oid | undefined]>();
  for (const parent of commit.parent.length > 0 ? commit.parent.slice(0, 2) : [undefined])
    for (const [file, before, after] of await diffCommits(source, parent, id))
      if ((await findChangedParent(source, commit, file, after)) === parent) blobs.set(file, [before, after, parent]);
  const wanted = new Set([...blobs].flatMap(([file, [before]]) => (isWanted(file, !before) ? file : [])));
  const created = [...blobs].flatMap(([file, [before]]) => (before ? [] : file));
  const deleted = [...blobs].flatMap(([file, [, after]]) => (after ? [] : file));
  const renameCandidates = created.length > 0 && deleted.length > 0 ? [...created, ...deleted] : [];
  const needed = new Set([...wanted, ...(renameCandidates.some((file) => wanted.has(file)) ? renameCandidates : [])]);
  const readSide = async (at: 0 | 1): Promise<Files> => {
    const texts: Record<string, string | null> = {};
    for (const [file, oids] of blobs)
      if (needed.has(file)) texts[file] = oids[at] ? await store.readText(oids[at]) : null;
    return withEdits({}, texts);
  };
  const [before, after] = [await readSide(0), await readSide(1)];
  const merged = new Map<string, string | undefined>();
  for (const file of commit.parent.length > 1 ? wanted : []) {
    const other = commit.parent.find((parent) => parent !== blobs.get(file)?.[2]);
    merged.set(file, other && (await readTextAtCommit(source, other, file)));
  }
  const renames = findRenames(before, after);
  const oldNames = new Map([...renames].map(([from, to]) => [to, from]));
  return [...blobs.keys()]
    .filter((path) => !renames.has(path) && (wanted.has(path) || wanted.has(oldNames.get(path) ?? path)))
    .map((path) => ({
      path,
      renamedFrom: oldNames.get(path),
      previous: blobs.get(path)?.[2],
      before: before[oldNames.get(path) ?? path],
      after: after[path],
      merged: merged.get(path),
    }));
}

/** A file is followed through renames. A folder must end in `/`. With `line`, steps that leave it alone may be skipped. */
export async function* walkHistory(
  source: HistorySource,
  fileOrFolder = '',
  line?: string,
): AsyncGenerator<HistoryStep> {
  const isFolder = fileOrFolder === '' || fileOrFolder.endsWith('/');
  const names = new Set([fileOrFolder]);
  for await (const [id, commit] of walkCandidateCommits(source, names, line)) {
    let isTouched = fileOrFolder === '' || commit.parent.length === 0;
    for (const name of names)
      for (const parent of commit.parent)
        isTouched ||= (await findBlobAtCommit(source, parent, name)) !== (await findBlobAtCommit(source, id, name));
    if (!isTouched) continue;
    const isWanted = (path: string): boolean => (isFolder ? path.startsWith(fileOrFolder) : names.has(path));
    const edits = await readCommitEdits(source, id, commit, isWanted);
    for (const { renamedFrom } of isFolder ? [] : edits) if (renamedFrom) names.add(renamedFrom);
    if (edits.length > 0) yield { id, commit, edits };
  }
}
