// What the steward has turned down, so that it is known when it comes back.
import { uniqueBy } from '../../base/group-by.ts';
import { headingLevel, isComment } from '../../base/text/markdown.ts';
import { gistOf } from '../../documents/flags/gist.ts';
import type { Change } from '../../sync/steward/change.ts';
import { undoneAmong, type Decision, type Decisions } from '../../sync/steward/decision.ts';
import { entriesIn, factOf, withoutNote } from '../search/entry.ts';

/** One rejected change, derived from its `Decision`. */
export interface Rejection extends Pick<Decision, 'reason'> {
  readonly agent: string;
  readonly time: string;
  readonly path: string;
  readonly kind: 'add' | 'remove';
  readonly lines: readonly string[];
}

/** What a change says: its new lines, or else that its old ones should go. A label's id differs each time, so that is left out. */
function entryOf({
  path,
  added,
  removed,
}: Pick<Change, 'path' | 'added' | 'removed'>): Pick<Rejection, 'path' | 'kind' | 'lines'> {
  const lines = (added.length > 0 ? added : removed).filter((line) => !isComment(line));
  return { path, kind: added.length > 0 ? 'add' : 'remove', lines };
}

/** Turning down a wipe or a file's deletion says nothing against any one line. */
export function rejectionsAmong(agent: string, decisions: Decisions): Rejection[] {
  const undone = undoneAmong(decisions);
  return decisions.flatMap(([name, { action, time, reason, changes }]) => {
    if (action !== 'reject' || time === undefined || undone.has(name)) return [];
    const edits = changes.filter(({ kind, isWipe }) => kind === 'edit' && !isWipe);
    return edits.map((change) => ({ ...entryOf(change), agent, time, reason }));
  });
}

/** Only for the date and the reason that are shown: different agents' rejections have no other order. */
const byTime = (a: Rejection, b: Rejection): number => a.time.localeCompare(b.time);

export interface Rejected extends Rejection {
  /** How often this was rejected. The rest is of the last time, and the reason is the last one given. */
  readonly times: number;
}

const keyOf = (kind: Rejection['kind'], lines: readonly string[]): string | undefined => {
  const gist = lines.map((line) => gistOf(withoutNote(line))).join('');
  return gist ? `${kind} ${gist}` : undefined;
};

/** Finds a change among the rejections, whatever its case, spacing or punctuation, and whichever agent wrote it. */
export function rejectedAmong(rejections: readonly Rejection[]): (change: Change) => Rejected | undefined {
  const known = new Map<string | undefined, Rejected>();
  for (const rejection of rejections.toSorted(byTime)) {
    const key = keyOf(rejection.kind, rejection.lines);
    const last = known.get(key);
    if (key) known.set(key, { ...rejection, reason: rejection.reason ?? last?.reason, times: (last?.times ?? 0) + 1 });
  }
  return (change) => {
    if (known.size === 0 || (change.kind !== 'edit' && change.kind !== 'create')) return undefined;
    const { kind, lines } = entryOf(change);
    const inside = kind === 'add' && lines.length > 1 ? lines.filter((line) => !headingLevel(line)) : [];
    return [lines, ...inside.map((line) => [line])].map((some) => known.get(keyOf(kind, some))).find(Boolean);
  };
}

export type RejectedFact = { readonly fact: string } & Pick<Rejection, 'time' | 'reason'>;

/** The entries that were turned down, as search knows them, each with the last time. */
export function rejectedFacts(rejections: readonly Rejection[]): RejectedFact[] {
  const additions = rejections.filter(({ kind }) => kind === 'add').toSorted(byTime);
  const facts = additions.flatMap(({ path, lines, time, reason }) =>
    entriesIn({ path, text: lines.join('\n'), approved: undefined }).map(({ text }) => ({
      fact: factOf(text),
      time,
      reason,
    })),
  );
  return uniqueBy(facts, ({ fact }) => fact);
}
