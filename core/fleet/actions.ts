// What the steward has done, read back from the messages of the fleet's commits.
import { count } from '../../shared/text/wording.ts';
import type { Oid } from '../git/formats.ts';
import type { Store } from '../git/store.ts';
import { commitsFrom, timeOf } from '../git/walk.ts';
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

export const isRejection = ({ subject }: Pick<Action, 'subject'>): boolean => subject.startsWith('Reject');

export const takenIn = (entries: number, agent: string): string =>
  `Take in ${count(entries, 'log entry', 'log entries')} of ${agent}`;

export async function* actionsFrom(store: Store, head: Oid | undefined): AsyncGenerator<Action> {
  const undone = new Set<string | undefined>();
  for await (const [id, commit] of commitsFrom(store, head)) {
    const message = unsignedMessage(commit);
    undone.add(/\n\nSteward-Undoes: (\w+)\n$/.exec(message)?.[1]);
    const kind = /\n\nSteward-Action: (\w+)\n$/.exec(message)?.[1];
    const [subject = '', ...detail] = message.split('\n').filter(Boolean).slice(0, -1);
    if (kind)
      yield {
        id,
        kind,
        time: timeOf(commit),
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
