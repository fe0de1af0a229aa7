// Reads history without the system's git: commits in order, and the differences between two trees.
import fs from 'node:fs';
import path from 'node:path';
import { tryOrUndefined } from '../disk/errors.ts';
import type { Commit, Oid } from './formats.ts';
import type { GitStore } from './store.ts';
import { createFolderLeaf, isFileLeaf, type TreeLeaf } from './trees.ts';

export const getCommitTime = ({ committer }: Commit): string => new Date(committer.timestamp * 1000).toISOString();

/** Yields the highest rank first, then the newest, along both sides of a merge. A shallow clone's oldest commits have no parents. */
export async function* walkCommits(
  store: GitStore,
  head: Oid | undefined,
  getRank: (commit: Commit) => number = () => 0,
): AsyncGenerator<readonly [Oid, Commit]> {
  const shallow = new Set(
    tryOrUndefined(() => fs.readFileSync(path.join(store.gitdir, 'shallow'), 'utf8').split('\n')),
  );
  const seen = new Set<Oid>();
  const next: (readonly [Oid, Commit])[] = [];
  async function enqueue(oid: Oid): Promise<void> {
    if (seen.has(oid)) return;
    seen.add(oid);
    const commit = await store.readCommit(oid);
    next.push([oid, shallow.has(oid) ? { ...commit, parent: [] } : commit]);
  }
  if (head) await enqueue(head);
  for (let entry; (entry = next.shift());) {
    yield entry;
    for (const parent of entry[1].parent) await enqueue(parent);
    next.sort(([, a], [, b]) => getRank(b) - getRank(a) || b.committer.timestamp - a.committer.timestamp);
  }
}

/** The ordinary file at a path in a tree, or the folder if the path is empty or ends in `/`. */
export async function findTreeOid(store: GitStore, tree: Oid | undefined, file: string): Promise<Oid | undefined> {
  let entry: TreeLeaf | undefined = tree ? createFolderLeaf(tree) : undefined;
  for (const name of file.split('/').filter(Boolean))
    entry = entry?.type === 'tree' ? (await store.readTree(entry.oid)).find((each) => each.path === name) : undefined;
  return entry && (/(?:^|\/)$/.test(file) ? entry.type === 'tree' : isFileLeaf(entry)) ? entry.oid : undefined;
}

/** The ordinary files that differ, each with its old and new blob. Identical folders are skipped. */
export async function diffTrees(
  store: GitStore,
  from: Oid | undefined,
  to: Oid | undefined,
  folder = '',
): Promise<[path: string, before: Oid | undefined, after: Oid | undefined][]> {
  if (from === to) return [];
  const [old, next] = [await store.readTreeByName(from), await store.readTreeByName(to)];
  const changed: Awaited<ReturnType<typeof diffTrees>> = [];
  for (const name of new Set([...old.keys(), ...next.keys()])) {
    const entries = [old.get(name), next.get(name)];
    if (entries[0]?.oid === entries[1]?.oid) continue;
    const [before, after] = entries.map((entry) => (entry && isFileLeaf(entry) ? entry.oid : undefined));
    const [oldTree, newTree] = entries.map((entry) => (entry?.type === 'tree' ? entry.oid : undefined));
    if (before !== after) changed.push([folder + name, before, after]);
    for (const inner of await diffTrees(store, oldTree, newTree, `${folder}${name}/`)) changed.push(inner);
  }
  return changed;
}
