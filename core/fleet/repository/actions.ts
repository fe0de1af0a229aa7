// Reads the fleet's past actions from the trailers of its commits.
import { RECORDS_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import type { Commit, Oid } from '../../platform/git/formats.ts';
import type { GitStore } from '../../platform/git/store.ts';
import { diffTrees, findTreeOid, getCommitTime, walkCommits } from '../../platform/git/walk.ts';
import { isMadeBySteward, parseTrailers, withoutTrailers } from './trailers.ts';

/** A `rule` commit is a standing rule's decision. */
export type UndoableKind = 'decision' | 'edit' | 'rule';
/**
 * A `record` commit records notes, and a `reopen` commit returns notes to the inbox. A `task` commit closes a task
 * whose deliverable was verified.
 */
export type CommitKind = UndoableKind | 'import' | 'record' | 'reopen' | 'task';

export interface UndoableAction {
  readonly id: Oid;
  readonly kind: UndoableKind;
  readonly time: string;
  readonly subject: string;
  readonly detail: readonly string[];
  readonly undone: boolean;
  /** The id of the computer that made it. Format 1 did not record this. */
  readonly computer: string | undefined;
}

/** Removes line breaks from the subject and the details, so that an agent's text cannot look like a trailer. */
export function formatCommitMessage(subject: string, kind: CommitKind, detail: readonly string[] = []): string {
  const [title, ...lines] = [subject, ...detail].map((line) => line.replace(/\s+/g, ' '));
  return `${[title, lines.join('\n')].filter(Boolean).join('\n\n')}\n\nSteward-Action: ${kind}`;
}

export const isUndoable = (kind: string | undefined): kind is UndoableKind =>
  kind === 'decision' || kind === 'edit' || kind === 'rule';

/** Format 1 added trailers only to undoable commits. For its other commits, the subject has to be parsed. */
function parseFormat1Kind(message: string): 'import' | 'task' | 'record' | undefined {
  if (message.startsWith('Add the agent')) return 'import';
  if (message.startsWith('Close the task')) return 'task';
  return message.startsWith('Take in ') ? 'record' : undefined;
}

export function getCommitKind({ message }: Commit): string | undefined {
  const { Action, Undoes, Sequence } = parseTrailers(message);
  return Action ?? (Undoes ? 'undo' : Sequence ? undefined : parseFormat1Kind(message));
}

/** A commit made with plain git has no sequence number, and is walked first. Format 1 commits are walked last. */
export const getSequence = (commit: Commit): number =>
  isMadeBySteward(commit) ? Number(parseTrailers(commit.message).Sequence ?? 0) : Infinity;

/** Returns one more than the highest sequence number among the ancestors. Actions are ordered by it, not by the clock. */
export async function getNextSequence(store: GitStore, parents: readonly (Oid | undefined)[]): Promise<number> {
  let highest = 0;
  for (const parent of parents) {
    for await (const [, commit] of walkCommits(store, parent, getSequence)) {
      if (!isMadeBySteward(commit)) continue;
      highest = Math.max(highest, getSequence(commit));
      break;
    }
  }
  return highest + 1;
}

/** Lists the commits that are reachable from `tip` but not from `fork`. */
export async function listCommitsSinceFork(
  store: GitStore,
  fork: Oid | undefined,
  tip: Oid,
): Promise<Map<Oid, Commit>> {
  const atFork = fork ? getSequence(await store.readCommit(fork)) : -1;
  const [commits, reached] = [new Map<Oid, Commit>(), new Set([tip])];
  for (const id of reached) {
    const commit = await store.readCommit(id);
    const isLater = isMadeBySteward(commit) && getSequence(commit) > atFork;
    if (!isLater && (await store.contains(fork, id))) continue;
    commits.set(id, commit);
    for (const parent of commit.parent) reached.add(parent);
  }
  return commits;
}

export async function* walkUndoableActions(store: GitStore, head: Oid | undefined): AsyncGenerator<UndoableAction> {
  const undone = new Set<string | undefined>();
  // In this order, a commit comes before all commits that its computer had seen. So an undo comes before its action.
  for await (const [id, commit] of walkCommits(store, head, getSequence)) {
    const { Action: kind, Undoes, Computer } = parseTrailers(commit.message);
    undone.add(Undoes);
    if (!isUndoable(kind)) continue;
    const [subject = '', ...detail] = withoutTrailers(commit.message).split('\n').filter(Boolean);
    yield { id, kind, time: getCommitTime(commit), subject, detail, undone: undone.has(id), computer: Computer };
  }
}

/** Lists the files that a commit added to the agents' records, each with its blob. */
export async function listAddedRecords(
  store: GitStore,
  { tree, parent }: Commit,
): Promise<[file: string, blob: Oid][]> {
  const before = parent[0] && (await findTreeOid(store, (await store.readCommit(parent[0])).tree, RECORDS_FOLDER));
  const changed = await diffTrees(store, before, await findTreeOid(store, tree, RECORDS_FOLDER), RECORDS_FOLDER);
  return changed.flatMap(([file, old, blob]) => (!old && blob ? [[file, blob]] : []));
}
