// Reads the fleet's past actions from the trailers of its commits.
import type { Commit, Oid } from '../../platform/git/formats.ts';
import type { Store } from '../../platform/git/store.ts';
import { commitsFrom, timeOf } from '../../platform/git/walk.ts';
import { isMadeBySteward, trailersOf, withoutTrailers, withTrailers } from './trailers.ts';

export type ActionKind = 'decision' | 'edit';
/** A `rule` commit accepts log entries automatically. A `task` commit closes a task whose deliverable was verified. */
export type CommitKind = ActionKind | 'import' | 'rule' | 'task';

export interface Action {
  readonly id: Oid;
  readonly kind: ActionKind;
  readonly time: string;
  readonly subject: string;
  readonly detail: readonly string[];
  readonly undone: boolean;
  /** The id of the computer that made it. Format 1 did not record this. */
  readonly computer: string | undefined;
}

/** Removes line breaks from the subject and the details, so that an agent's text cannot look like a trailer. */
export function labelled(subject: string, kind: CommitKind, detail: readonly string[] = []): string {
  const [title, ...lines] = [subject, ...detail].map((line) => line.replace(/\s+/g, ' '));
  return `${[title, lines.join('\n')].filter(Boolean).join('\n\n')}\n\nSteward-Action: ${kind}`;
}

export const undoMessage = ({ subject, id }: Action): string => withTrailers(`Undo: ${subject}`, { Undoes: id });

export const isUndoable = (kind: string | undefined): kind is ActionKind => kind === 'decision' || kind === 'edit';

/** Format 1 added trailers only to undoable commits. For its other commits, the subject has to be parsed. */
function releasedKindOf(message: string): 'import' | 'task' | 'rule' | undefined {
  if (message.startsWith('Add the agent')) return 'import';
  if (message.startsWith('Close the task')) return 'task';
  return message.startsWith('Take in ') ? 'rule' : undefined;
}

const releasedLogEntries = (message: string): number =>
  Number(/^Take in ([\d,]+) log entr/.exec(message)?.[1]?.replaceAll(',', '') ?? 0);

export function kindOf({ message }: Commit): string | undefined {
  const { Action, Undoes, Sequence } = trailersOf(message);
  return Action ?? (Undoes ? 'undo' : Sequence ? undefined : releasedKindOf(message));
}

/** A commit made with plain git has no number, and is walked first. Format 1 commits are walked last. */
const sequenceOf = (commit: Commit): number =>
  isMadeBySteward(commit) ? Number(trailersOf(commit.message).Sequence ?? 0) : Infinity;

/** Returns one more than the highest number among the ancestors. Actions are ordered by this number, not by the clock. */
export async function nextSequence(store: Store, parents: readonly (Oid | undefined)[]): Promise<number> {
  let highest = 0;
  for (const parent of parents) {
    for await (const [, commit] of commitsFrom(store, parent, sequenceOf)) {
      if (!isMadeBySteward(commit)) continue;
      highest = Math.max(highest, sequenceOf(commit));
      break;
    }
  }
  return highest + 1;
}

/** Yields each commit before all commits that its computer had seen. */
export const commitsInOrder = (store: Store, head: Oid | undefined): ReturnType<typeof commitsFrom> =>
  commitsFrom(store, head, sequenceOf);

/** Lists the commits that are reachable from `tip` but not from `fork`. */
export async function commitsSince(store: Store, fork: Oid | undefined, tip: Oid): Promise<Map<Oid, Commit>> {
  const atFork = fork ? sequenceOf(await store.readCommit(fork)) : -1;
  const [commits, reached] = [new Map<Oid, Commit>(), new Set([tip])];
  for (const id of reached) {
    const commit = await store.readCommit(id);
    const isLater = isMadeBySteward(commit) && sequenceOf(commit) > atFork;
    if (!isLater && (await store.contains(fork, id))) continue;
    commits.set(id, commit);
    for (const parent of commit.parent) reached.add(parent);
  }
  return commits;
}

export async function* actionsFrom(store: Store, head: Oid | undefined): AsyncGenerator<Action> {
  const undone = new Set<string | undefined>();
  for await (const [id, commit] of commitsInOrder(store, head)) {
    const { Action: kind, Undoes, Computer } = trailersOf(commit.message);
    undone.add(Undoes);
    if (!isUndoable(kind)) continue;
    const [subject = '', ...detail] = withoutTrailers(commit.message).split('\n').filter(Boolean);
    yield { id, kind, time: timeOf(commit), subject, detail, undone: undone.has(id), computer: Computer };
  }
}

/** Counts the log entries that were accepted automatically after `time`. */
export async function loggedSince(store: Store, head: Oid | undefined, time: Date): Promise<number> {
  let entries = 0;
  for await (const [, commit] of commitsFrom(store, head)) {
    if (commit.committer.timestamp * 1000 < time.getTime()) break;
    if (kindOf(commit) === 'rule')
      entries += Number(trailersOf(commit.message).Changes ?? releasedLogEntries(commit.message));
  }
  return entries;
}
