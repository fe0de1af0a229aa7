import fs from 'node:fs';
import path from 'node:path';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { withLock } from '../disk/lock.ts';
import type { Oid } from './formats.ts';
import { createBranchMovedError, createRemoteError, getBranchRef, type Remote } from './remote.ts';
import { GitStore } from './store.ts';

const copyObject = (from: GitStore, to: GitStore, oid: Oid): Oid => to.objects.write(from.objects.read(oid));

/** `similarTree` is already copied. The entries that both trees share are skipped. */
async function copyTree(from: GitStore, to: GitStore, oid: Oid, similarTree: Oid | undefined): Promise<void> {
  if (await to.has(oid)) return;
  const old = await from.readTreeByName(similarTree);
  for (const { path: name, type, oid: inner } of await from.readTree(oid)) {
    const before = old.get(name);
    if (before?.oid === inner) continue;
    if (type === 'tree') await copyTree(from, to, inner, before?.type === 'tree' ? before.oid : undefined);
    else if (type === 'blob' && !(await to.has(inner))) copyObject(from, to, inner);
  }
  copyObject(from, to, oid);
}

/** Copies an object only after everything that it points to. So an existing object is complete, even after a crash. */
export async function copyHistory(from: GitStore, to: GitStore, tip: Oid): Promise<void> {
  const waiting = [tip];
  for (let oid = waiting.at(-1); oid; oid = waiting.at(-1)) {
    if (await to.has(oid)) {
      waiting.pop();
      continue;
    }
    const { tree, parent } = await from.readCommit(oid);
    const missing = parent.filter((each) => !to.objects.has(each));
    waiting.push(...missing);
    if (missing.length > 0) continue;
    await copyTree(from, to, tree, parent[0] && (await from.readCommit(parent[0])).tree);
    copyObject(from, to, oid);
  }
}

function openBareRepository(folder: string): GitStore {
  const store = new GitStore(folder);
  if (store.exists) return store;
  if (!fs.existsSync(folder))
    throw createRemoteError(folder, 'does not exist', 'Check the path, and that its disk is connected.');
  const what = fs.existsSync(path.join(folder, '.git')) ? 'not a bare repository' : 'not a git repository';
  throw createRemoteError(folder, `is ${what}`, 'Use a bare repository. `git init --bare` creates one.');
}

/** A bare repository on a disk that this machine can reach. Objects are copied directly, so git need not be installed. */
export const createFolderRemote = (folder: string): Remote => ({
  async fetch(store, branches) {
    const remote = openBareRepository(folder);
    const tips = new Map<string, Oid>();
    for (const branch of branches) {
      const tip = await remote.readRef(getBranchRef(branch));
      if (!tip) continue;
      await copyHistory(remote, store, tip);
      tips.set(branch, tip);
    }
    return tips;
  },

  async push(store, branch, oid) {
    const remote = openBareRepository(folder);
    const tip = await remote.readRef(getBranchRef(branch));
    if (tip && !((await store.has(tip)) && (await store.contains(oid, tip)))) throw createBranchMovedError(branch);
    await copyHistory(store, remote, oid);
    // Git's ref lock does not name its owner. Steward's lock does, so the ref lock of a killed push can be removed at once.
    await withLock(
      path.join(store.gitdir, 'steward', `push-${shortHash(folder, branch)}`),
      () => remote.moveRef(getBranchRef(branch), tip, oid),
      () => fs.rmSync(path.join(folder, `${getBranchRef(branch)}.lock`), { force: true }),
    );
  },
});
