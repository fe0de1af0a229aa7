// Commits to the fleet's repository. People may run git in it at the same time.
import fs from 'node:fs';
import path from 'node:path';
import { messageOf, StewardError } from '../../../shared/base/errors.ts';
import { isEdited, isFleetFile } from '../../../shared/base/paths/fleet-layout.ts';
import { pickFiles, withEdits, type Files } from '../../../shared/base/paths/paths.ts';
import { writeAtomically } from '../../platform/disk/atomic.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { takeGitLock } from '../../platform/git/lock-file.ts';
import { MAIN, refOf } from '../../platform/git/remote.ts';
import { isomorphicGit, oidOf, type Store } from '../../platform/git/store.ts';
import { editsTo, editTree, leafEdits, leavesOf, textsOf, type Leaf, type Leaves } from '../../platform/git/trees.ts';
import { isUndoable, nextSequence } from './actions.ts';
import { thisComputer } from './computer.ts';
import type { Fleet } from './fleet.ts';
import { clearJournal, finishFiles, readJournal, writeFilesOf } from './journal.ts';
import { heldKeyOf, signatureFor } from './key.ts';
import { secretRefusal, sieveFor } from './secrets.ts';
import { trailersOf, withTrailers } from './trailers.ts';

/** The part of a fleet that is known before its files are read. */
type Site = Pick<Fleet, 'store' | 'root' | 'context'>;

export async function checkRepository(store: Store): Promise<void> {
  const refused = (cause: string, next: string): StewardError =>
    new StewardError('refused', `The fleet's repository ${cause}.`, next);
  if (fs.statSync(store.gitdir, { throwIfNoEntry: false })?.isFile())
    throw refused('is a linked worktree or a submodule', 'Work in a clone of its own.');
  await store.init(false);
  if (['MERGE_HEAD', 'rebase-merge', 'rebase-apply'].some((name) => fs.existsSync(path.join(store.gitdir, name)))) {
    throw refused('is in the middle of a git merge or rebase', 'Finish or abort that first.');
  }
  const { branch } = store;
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

const ownLeavesAt = async (store: Store, commit: Oid | undefined): Promise<Leaves> =>
  new Map([...(await leavesAt(store, commit))].filter(([file]) => isFleetFile(file)));

/** Also updates git's index for the changed files, so that `git status` stays correct. */
async function moveMain(
  { store, root, context }: Site,
  from: Oid | undefined,
  to: Oid,
  edits: ReadonlyMap<string, Leaf | null>,
): Promise<void> {
  await store.moveRef(refOf(MAIN), from, to);
  const git = await isomorphicGit();
  const repo = { ...store.repo, dir: root, cache: {} };
  const present = [...edits.keys()].filter((file) => edits.get(file) && fs.existsSync(path.join(root, file)));
  const gone = [...edits.keys()].filter((file) => !edits.get(file));
  try {
    if (present.length > 0) await git.add({ ...repo, filepath: present, force: true, parallel: false });
    if (gone.length > 0) await git.remove({ ...repo, filepath: gone });
  } catch (error) {
    // The commit has succeeded, and Steward never reads the index, so a warning is enough.
    context.progress(
      `Git's index could not be updated (${messageOf(error).split('\n')[0]}). \`git reset\` in the fleet mends it.`,
    );
  }
}

/** Git cannot commit while this lock is held. */
async function withIndex(store: Store, work: () => Promise<void>): Promise<void> {
  const index = path.join(store.gitdir, 'index');
  fs.closeSync(await takeGitLock(index));
  try {
    await work();
  } finally {
    fs.rmSync(`${index}.lock`, { force: true });
  }
}

/** Finishes an action that a crash or a full disk interrupted, if there is one. The caller must hold the fleet's lock. */
export async function finishAction(site: Site): Promise<void> {
  const { store, root } = site;
  const journal = readJournal(root);
  if (!journal) return;
  await withIndex(store, async () => {
    finishFiles(root, journal);
    const edits = leafEdits(await leavesAt(store, journal.from), await leavesAt(store, journal.to));
    const head = await store.readRef(refOf(MAIN));
    // If someone has committed since, main is not moved. The next commit then includes these files.
    if (head === journal.from || head === journal.to) await moveMain(site, head, journal.to, edits);
    clearJournal(root);
  });
}

/** A file with a new secret keeps its last committed text. Throws if the current action writes such a file. */
async function committable(fleet: Fleet, own: Leaves): Promise<Files> {
  const changed = pickFiles(
    fleet.files,
    (file) => own.get(file)?.oid !== oidOf(fleet.files[file] ?? '') && isEdited(file),
  );
  if (Object.keys(changed).length === 0) return fleet.files;
  const old = await textsOf(fleet.store, own, (file) => file in changed || !(file in fleet.files));
  const secrets = await sieveFor(fleet, () => [...Object.values(old), ...fleet.published]).secretsIn(changed);
  fleet.withheld = secrets;
  const written = [...secrets].flatMap(([file, found]) => (file in fleet.unwritten ? found : []));
  if (written.length > 0) throw secretRefusal('Nothing was changed.', written);
  return withEdits(fleet.files, Object.fromEntries([...secrets.keys()].map((file) => [file, old[file] ?? null])));
}

export interface CommitOptions {
  /** The second parent of a merge, and its changes to files that Steward does not manage. */
  readonly merged?: Oid;
  readonly changes?: ReadonlyMap<string, Leaf | null>;
  /** For an event that changes no file, but belongs in the history. */
  readonly evenIfEmpty?: boolean;
}

/** Writes the fleet's pending edits to disk and commits all its files, as one step. Returns the tip of main. */
export async function commitFiles(
  fleet: Fleet,
  message: string,
  { merged, changes = new Map(), evenIfEmpty }: CommitOptions,
): Promise<Oid> {
  const { store, root, unwritten } = fleet;
  const head = await store.readRef(refOf(MAIN));
  const own = await ownLeavesAt(store, head);
  const edits = new Map([...(await editsTo(store, own, await committable(fleet, own))), ...changes]);
  const isEmpty = head !== undefined && edits.size === 0 && !merged && !evenIfEmpty;
  if (isEmpty && Object.keys(unwritten).length === 0) return head;

  const tree = await editTree(store, head && (await store.readCommit(head)).tree, edits);
  const isBehind =
    merged && (await store.readCommit(merged)).tree === tree && (!head || (await store.contains(merged, head)));
  const parents = [head, merged];
  const text = withTrailers(message, {
    Computer: thisComputer(fleet.context).id,
    Sequence: String(await nextSequence(store, parents)),
    Signature: signatureFor(heldKeyOf(fleet), tree, parents),
  });
  const to = isEmpty
    ? head
    : isBehind && !evenIfEmpty
      ? merged
      : await store.writeCommit(tree, parents, text, fleet.context.now());
  await withIndex(store, async () => {
    if ((await store.readRef(refOf(MAIN))) !== head)
      throw new StewardError(
        'outdated',
        'Something else committed to the fleet at the same moment.',
        'Try again. Nothing was changed.',
      );
    writeFilesOf(root, { from: head, to, files: unwritten });
    await moveMain(fleet, head, to, edits);
    clearJournal(root);
  });
  if (to !== head && isUndoable(trailersOf(text).Action)) fleet.context.onAction?.(to);
  return to;
}
