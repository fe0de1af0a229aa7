// Commits to the fleet's repository. People may run git in it at the same time.
import fs from 'node:fs';
import path from 'node:path';
import { getErrorMessage, StewardError } from '../../../shared/base/errors.ts';
import { pickByKey, withEdits, type Files } from '../../../shared/base/paths/files.ts';
import { isFleetFile, isUserEditable } from '../../../shared/base/paths/fleet-layout.ts';
import { writeAtomically } from '../../platform/disk/atomic.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { takeGitLock } from '../../platform/git/lock-file.ts';
import { getBranchRef, MAIN_BRANCH } from '../../platform/git/remote.ts';
import { hashBlob, loadIsomorphicGit, type GitStore } from '../../platform/git/store.ts';
import {
  diffLeaves,
  editTree,
  readLeafTexts,
  readLeaves,
  writeChangedTexts,
  type TreeLeaf,
  type TreeLeaves,
} from '../../platform/git/trees.ts';
import { getNextSequence, isUndoable } from './actions.ts';
import { getThisComputer } from './computer.ts';
import type { Fleet } from './fleet.ts';
import { clearJournal, finishJournaledWrites, readJournal, writeJournaledFiles } from './journal.ts';
import { createFleetSecretFilter, createSecretError } from './secrets.ts';
import { signCommit, tryLoadSigningKey } from './signing.ts';
import { parseTrailers, withTrailers } from './trailers.ts';

/** The part of a fleet that is known before its files are read. */
type FleetLocation = Pick<Fleet, 'store' | 'root' | 'context'>;

export async function checkRepository(store: GitStore): Promise<void> {
  const refusal = (cause: string, next: string): StewardError =>
    new StewardError('refused', `The fleet's repository ${cause}.`, next);
  if (fs.statSync(store.gitdir, { throwIfNoEntry: false })?.isFile())
    throw refusal('is a linked worktree or a submodule', 'Use a separate clone instead.');
  await store.init(false);
  if (['MERGE_HEAD', 'rebase-merge', 'rebase-apply'].some((name) => fs.existsSync(path.join(store.gitdir, name)))) {
    throw refusal('is in the middle of a git merge or rebase', 'Finish or abort that first.');
  }
  const { branch } = store;
  if (branch === MAIN_BRANCH) return;
  if (!branch || (await store.readRef(getBranchRef(branch))) || (await store.readRef(getBranchRef(MAIN_BRANCH)))) {
    throw refusal(
      `is on ${branch ? `the branch "${branch}"` : 'no branch'}, and Steward works on "${MAIN_BRANCH}"`,
      `Run \`git switch ${MAIN_BRANCH}\` there, or \`git branch -m ${MAIN_BRANCH}\` to rename it.`,
    );
  }
  writeAtomically(path.join(store.gitdir, 'HEAD'), `ref: ${getBranchRef(MAIN_BRANCH)}\n`);
}

export async function readCommitLeaves(store: GitStore, commit: Oid | undefined): Promise<TreeLeaves> {
  return readLeaves(store, commit && (await store.readCommit(commit)).tree);
}

/** Also updates git's index for the changed files, so that `git status` stays correct. */
async function moveMain(
  { store, root, context }: FleetLocation,
  from: Oid | undefined,
  to: Oid,
  edits: ReadonlyMap<string, TreeLeaf | null>,
): Promise<void> {
  await store.moveRef(getBranchRef(MAIN_BRANCH), from, to);
  const git = await loadIsomorphicGit();
  const repo = { ...store.repo, dir: root, cache: {} };
  const present = [...edits.keys()].filter((file) => edits.get(file) && fs.existsSync(path.join(root, file)));
  const deleted = [...edits.keys()].filter((file) => !edits.get(file));
  try {
    if (present.length > 0) await git.add({ ...repo, filepath: present, force: true, parallel: false });
    if (deleted.length > 0) await git.remove({ ...repo, filepath: deleted });
  } catch (error) {
    // The commit has succeeded, and Steward never reads the index, so a warning is enough.
    context.progress(
      `Git's index could not be updated (${getErrorMessage(error).split('\n')[0]}). Run \`git reset\` in the fleet to fix it.`,
    );
  }
}

/** Git cannot commit while this lock is held. */
async function withIndexLock(store: GitStore, work: () => Promise<void>): Promise<void> {
  const index = path.join(store.gitdir, 'index');
  fs.closeSync(await takeGitLock(index));
  try {
    await work();
  } finally {
    fs.rmSync(`${index}.lock`, { force: true });
  }
}

/** Finishes an action that a crash or a full disk interrupted, if there is one. The caller must hold the fleet's lock. */
export async function finishInterruptedAction(location: FleetLocation): Promise<void> {
  const { store, root } = location;
  const journal = readJournal(root);
  if (!journal) return;
  await withIndexLock(store, async () => {
    finishJournaledWrites(root, journal);
    const edits = diffLeaves(await readCommitLeaves(store, journal.from), await readCommitLeaves(store, journal.to));
    const head = await store.readRef(getBranchRef(MAIN_BRANCH));
    // If someone has committed since, main is not moved. The next commit then includes these files.
    if (head === journal.from || head === journal.to) await moveMain(location, head, journal.to, edits);
    clearJournal(root);
  });
}

/** A file with a new secret keeps its last committed text. Throws if the current action writes such a file. */
async function getCommittableFiles(fleet: Fleet, committed: TreeLeaves): Promise<Files> {
  const changed = pickByKey(
    fleet.files,
    (file) => committed.get(file)?.oid !== hashBlob(fleet.files[file] ?? '') && isUserEditable(file),
  );
  if (Object.keys(changed).length === 0) return fleet.files;
  const old = await readLeafTexts(fleet.store, committed, (file) => file in changed || !(file in fleet.files));
  const filter = createFleetSecretFilter(fleet, () => [...Object.values(old), ...fleet.publishedTexts]);
  const secrets = await filter.scanFiles(changed);
  fleet.withheldSecrets = secrets;
  const blockers = [...secrets].flatMap(([file, list]) => (file in fleet.pendingWrites ? list : []));
  if (blockers.length > 0) throw createSecretError('Nothing was changed.', blockers);
  return withEdits(fleet.files, Object.fromEntries([...secrets.keys()].map((file) => [file, old[file] ?? null])));
}

export interface CommitOptions {
  /** For a merge: the second parent, and its `changes` to files that Steward does not manage. */
  readonly merged?: Oid;
  readonly changes?: ReadonlyMap<string, TreeLeaf | null>;
  /** For an event that changes no file, but belongs in the history. */
  readonly evenIfEmpty?: boolean;
}

/** Writes the fleet's pending edits to disk and commits all its files, as one step. Returns the tip of main. */
export async function commitFiles(
  fleet: Fleet,
  message: string,
  { merged, changes = new Map(), evenIfEmpty }: CommitOptions,
): Promise<Oid> {
  const { store, root, pendingWrites } = fleet;
  const head = await store.readRef(getBranchRef(MAIN_BRANCH));
  const committed = new Map([...(await readCommitLeaves(store, head))].filter(([file]) => isFleetFile(file)));
  const files = await getCommittableFiles(fleet, committed);
  const edits = new Map([...(await writeChangedTexts(store, committed, files)), ...changes]);
  const isEmpty = head !== undefined && edits.size === 0 && !merged && !evenIfEmpty;
  if (isEmpty && Object.keys(pendingWrites).length === 0) return head;

  const tree = await editTree(store, head && (await store.readCommit(head)).tree, edits);
  const isFastForward =
    merged && (await store.readCommit(merged)).tree === tree && (!head || (await store.contains(merged, head)));
  const parents = [head, merged];
  const text = withTrailers(message, {
    Computer: getThisComputer(fleet.context).id,
    Sequence: String(await getNextSequence(store, parents)),
    Signature: signCommit(tryLoadSigningKey(fleet), tree, parents),
  });
  const to = isEmpty
    ? head
    : isFastForward && !evenIfEmpty
      ? merged
      : await store.writeCommit(tree, parents, text, fleet.context.now());
  await withIndexLock(store, async () => {
    if ((await store.readRef(getBranchRef(MAIN_BRANCH))) !== head)
      throw new StewardError(
        'outdated',
        'Something else committed to the fleet at the same moment.',
        'Try again. Nothing was changed.',
      );
    writeJournaledFiles(root, { from: head, to, files: pendingWrites });
    await moveMain(fleet, head, to, edits);
    clearJournal(root);
  });
  if (to !== head && isUndoable(parseTrailers(text).Action)) fleet.context.onAction?.(to);
  return to;
}
