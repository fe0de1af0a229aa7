import { decodeText } from '../../platform/disk/codec.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { parseCommit, parseTree, type Oid } from '../../platform/git/formats.ts';
import { getBranchRef, MAIN_BRANCH } from '../../platform/git/remote.ts';
import type { GitStore } from '../../platform/git/store.ts';

/** Finds the newest committed text of a file that `parse` accepts. It is synchronous, because records are read synchronously. */
export function findLastValidText(store: GitStore, file: string, parse: (text: string) => unknown): string | undefined {
  const { objects } = store;
  const findEntry = (tree: Oid | undefined, name: string): Oid | undefined =>
    tree && parseTree(objects.read(tree, 'tree').body).find(({ path }) => path === name)?.oid;
  const head = store.readRefSync(getBranchRef(MAIN_BRANCH));
  // Iterating a Set also visits the items added during the loop, each only once.
  const commits = new Set(head ? [head] : []);
  for (const oid of commits) {
    const { tree, parent } = parseCommit(objects.read(oid, 'commit').body);
    const blob = file.split('/').reduce<Oid | undefined>(findEntry, tree);
    if (!blob) continue;
    const text = decodeText(objects.read(blob, 'blob').body);
    if (tryOrUndefined(() => parse(text)) !== undefined) return text;
    for (const earlier of parent) commits.add(earlier);
  }
  return undefined;
}
