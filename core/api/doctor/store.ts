import { getErrorMessage, StewardError } from '../../../shared/base/errors.ts';
import { parseCommit, parseTree, type Oid } from '../../platform/git/formats.ts';
import { ObjectDatabase } from '../../platform/git/objects.ts';
import { loadIsomorphicGit, type GitStore } from '../../platform/git/store.ts';

/** Reads every object of each branch's newest commit from disk, bypassing all caches. `git fsck` checks the whole history. */
export async function checkStoreIntegrity(store: GitStore, fix: string): Promise<void> {
  const objects = new ObjectDatabase(store.gitdir);
  const seen = new Set<Oid>();
  function visit(oid: Oid): void {
    for (const entry of parseTree(objects.read(oid, 'tree').body)) {
      if (seen.has(entry.oid)) continue;
      seen.add(entry.oid);
      if (entry.type === 'tree') visit(entry.oid);
      else if (entry.type === 'blob') objects.read(entry.oid);
    }
  }
  try {
    for (const branch of await (await loadIsomorphicGit()).listBranches(store.repo)) {
      const tip =
        branch.endsWith('.lock') || branch.endsWith('.tmp') ? undefined : await store.readRef(`refs/heads/${branch}`);
      if (tip) visit(parseCommit(objects.read(tip, 'commit').body).tree);
    }
  } catch (error) {
    throw new StewardError(
      'invalid',
      error instanceof StewardError ? error.message : `${store.gitdir} is damaged: ${getErrorMessage(error)}.`,
      fix,
    );
  }
}
