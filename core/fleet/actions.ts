// What the steward has done, read back from the messages of the fleet's commits.
import type { CommitObject } from 'isomorphic-git';
import { count } from '../../shared/text/wording.ts';
import type { Oid, Store } from '../git/store.ts';
import { unsignedMessage } from './vouch.ts';

export type ActionKind = 'decision' | 'edit';

export interface Action {
  readonly id: Oid;
  readonly kind: string;
  readonly time: string;
  readonly subject: string;
  readonly detail: readonly string[];
  readonly undone: boolean;
}

export const takenIn = (entries: number, agent: string): string =>
  `Take in ${count(entries, 'log entry', 'log entries')} of ${agent}`;

/** Newest first, along both sides of a merge, since either may be this computer's. */
export async function* commitsFrom(store: Store, head: Oid | undefined): AsyncGenerator<readonly [Oid, CommitObject]> {
  const seen = new Set(head ? [head] : []);
  const next: (readonly [Oid, CommitObject])[] = head ? [[head, await store.readCommit(head)]] : [];
  for (let entry; (entry = next.shift());) {
    yield entry;
    for (const parent of entry[1].parent.filter((oid) => !seen.has(oid))) {
      seen.add(parent);
      next.push([parent, await store.readCommit(parent)]);
    }
    next.sort(([, a], [, b]) => b.committer.timestamp - a.committer.timestamp);
  }
}

export async function* actionsFrom(store: Store, head: Oid | undefined): AsyncGenerator<Action> {
  const undone = new Set<string | undefined>();
  for await (const [id, commit] of commitsFrom(store, head)) {
    const [message, { committer }] = [unsignedMessage(commit), commit];
    undone.add(/\n\nSteward-Undoes: (\w+)\n$/.exec(message)?.[1]);
    const kind = /\n\nSteward-Action: (\w+)\n$/.exec(message)?.[1];
    const [subject = '', ...detail] = message.split('\n').filter(Boolean).slice(0, -1);
    if (kind)
      yield {
        id,
        kind,
        time: new Date(committer.timestamp * 1000).toISOString(),
        subject,
        detail,
        undone: undone.has(id),
      };
  }
}

/** How many log entries were taken in unasked after a time. */
export async function loggedSince(store: Store, head: Oid | undefined, time: Date): Promise<number> {
  let entries = 0;
  for await (const [, { message, committer }] of commitsFrom(store, head)) {
    if (committer.timestamp * 1000 < time.getTime()) break;
    entries += Number(/^Take in ([\d,]+) log entr/.exec(message)?.[1]?.replaceAll(',', '') ?? 0);
  }
  return entries;
}
