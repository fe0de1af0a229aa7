import git from 'isomorphic-git';
import { messageOf, StewardError } from '../../shared/errors.ts';
import type { Oid, Store } from '../git/store.ts';

/** Reads every object of each branch's newest commit from the disk itself, past all caches. `git fsck` does the whole history. */
export async function checkStore(store: Store, cure: string): Promise<void> {
  const repo = { ...store.repo, cache: {} };
  const seen = new Set<Oid>();
  async function visit(oid: Oid): Promise<void> {
    for (const entry of (await git.readTree({ ...repo, oid })).tree) {
      if (seen.has(entry.oid)) continue;
      seen.add(entry.oid);
      if (entry.type === 'tree') await visit(entry.oid);
      else if (entry.type === 'blob') await git.readBlob({ ...repo, oid: entry.oid });
    }
  }
  try {
    for (const branch of await git.listBranches(repo)) {
      const tip =
        branch.endsWith('.lock') || branch.endsWith('.tmp') ? undefined : await store.readRef(`refs/heads/${branch}`);
      if (tip) await visit(tip);
    }
  } catch (error) {
    throw new StewardError('invalid', `${store.gitdir} is damaged: ${messageOf(error).replace(/\.$/, '')}.`, cure);
  }
}
