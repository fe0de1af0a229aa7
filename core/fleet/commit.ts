// Commits to a repository that people also run git in.
import fs from 'node:fs';
import path from 'node:path';
import git from 'isomorphic-git';
import { messageOf, StewardError } from '../../shared/errors.ts';
import { isFleetFile } from '../../shared/fleet/layout.ts';
import { writeAtomically } from '../disk/atomic.ts';
import { takeGitLock } from '../git/lock-file.ts';
import { MAIN, refOf } from '../git/remote.ts';
import type { Oid, Store } from '../git/store.ts';
import { editsTo, editTree, leavesOf, type Leaf, type Leaves } from '../git/trees.ts';
import type { Fleet } from './fleet.ts';

export async function checkRepository(store: Store): Promise<void> {
  const refused = (cause: string, next: string): StewardError =>
    new StewardError('refused', `The fleet's repository ${cause}.`, next);
  if (fs.statSync(store.gitdir, { throwIfNoEntry: false })?.isFile())
    throw refused('is a linked worktree or a submodule', 'Work in a clone of its own.');
  await store.init(false);
  if (['MERGE_HEAD', 'rebase-merge', 'rebase-apply'].some((name) => fs.existsSync(path.join(store.gitdir, name)))) {
    throw refused('is in the middle of a git merge or rebase', 'Finish or abort that first.');
  }
  const branch = await git.currentBranch(store.repo);
  if (branch === MAIN) return;
  if (!branch || (await store.readRef(refOf(branch))) || (await store.readRef(refOf(MAIN)))) {
    throw refused(
      `is on ${branch ? `the branch "${branch}"` : 'no branch'}, and Steward works on "${MAIN}"`,
      `Run \`git switch ${MAIN}\` there, or \`git branch -m ${MAIN}\` to rename it.`,
    );
  }
  writeAtomically(path.join(store.gitdir, 'HEAD'), `ref: ${refOf(MAIN)}\n`);
}

export async function leavesAt(store: Store, commit: Oid | undefined): Promise<Leaves> {
  return leavesOf(store, commit && (await store.readCommit(commit)).tree);
}

/** Moves main, and brings git's index along for the files that changed, so that `git status` stays true. */
async function moveMain(
  fleet: Fleet,
  from: Oid | undefined,
  to: Oid,
  edits: ReadonlyMap<string, Leaf | null>,
): Promise<void> {
  const { store, root } = fleet;
  const index = path.join(store.gitdir, 'index');
  fs.closeSync(await takeGitLock(index));
  try {
    await store.moveRef(refOf(MAIN), from, to);
    const repo = { ...store.repo, dir: root, cache: {} };
    const present = [...edits.keys()].filter((file) => edits.get(file) && fs.existsSync(path.join(root, file)));
    try {
      if (present.length > 0) await git.add({ ...repo, filepath: present, force: true, parallel: false });
      for (const [filepath, leaf] of edits) if (!leaf) await git.remove({ ...repo, filepath });
    } catch (error) {
      // The commit stands, and Steward itself never reads the index.
      fleet.context.progress(
        `Git's index could not be updated (${messageOf(error).split('\n')[0]}). \`git reset\` in the fleet mends it.`,
      );
    }
  } finally {
    fs.rmSync(`${index}.lock`, { force: true });
  }
}

/** `changes` are edits to files that are not Steward's, and `merged` is a second parent. */
export async function commitFiles(
  fleet: Fleet,
  message: string,
  merge?: { merged: Oid; changes: ReadonlyMap<string, Leaf | null> },
): Promise<Oid> {
  const { store } = fleet;
  const head = await store.readRef(refOf(MAIN));
  const own = new Map([...(await leavesAt(store, head))].filter(([file]) => isFleetFile(file)));
  const edits = new Map([...(await editsTo(store, own, fleet.files)), ...(merge?.changes ?? [])]);
  if (head && edits.size === 0 && !merge) return head;

  const tree = await editTree(store, head && (await store.readCommit(head)).tree, edits);
  const isBehind =
    merge &&
    (await store.readCommit(merge.merged)).tree === tree &&
    (!head || (await store.contains(merge.merged, head)));
  const commit = isBehind
    ? merge.merged
    : await store.writeCommit(tree, [head, merge?.merged], message, fleet.context.now());
  await moveMain(fleet, head, commit, edits);
  return commit;
}

/** A commit that changes no file, for a deed that the fleet's history should tell of. */
export async function markHistory(fleet: Fleet, message: string): Promise<void> {
  const { store, context } = fleet;
  const head = await fleet.commit();
  const commit = await store.writeCommit((await store.readCommit(head)).tree, [head], message, context.now());
  await store.moveRef(refOf(MAIN), head, commit);
}
