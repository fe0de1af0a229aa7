// What the steward has rejected before, so that it is recognised if an agent writes it again.
import { uniqueBy } from '../../base/collections.ts';
import { getHeadingLevel, isComment } from '../../base/text/markdown.ts';
import { normalizeLine } from '../../documents/flags/normalize.ts';
import type { Change } from '../../sync/steward/change.ts';
import { getUndoneNames, type DecidedChange, type Decision, type NamedDecisions } from '../../sync/steward/decision.ts';
import { getSearchEntries, hashFact, withoutNote } from '../search/entry.ts';

/** One rejected change, derived from its `Decision`. */
export interface PastRejection extends Pick<Decision, 'reason'> {
  readonly agent: string;
  readonly time: string;
  readonly path: string;
  readonly kind: 'add' | 'remove';
  readonly lines: readonly string[];
}

/** A change's added lines, or else its removed lines. Label comments are left out, since their ids differ each time. */
function getChangeContent(change: Change | DecidedChange): Pick<PastRejection, 'path' | 'kind' | 'lines'> {
  const { path, added, removed } = change;
  const lines = (added.length > 0 ? added : removed).filter((line) => !isComment(line));
  return { path, kind: added.length > 0 ? 'add' : 'remove', lines };
}

/** Rejected wipes and file deletions are left out, because they are not about any particular line. */
export function listPastRejections(agent: string, decisions: NamedDecisions): PastRejection[] {
  const undone = getUndoneNames(decisions);
  return decisions.flatMap(([name, { action, time, reason, changes }]) => {
    if (action !== 'reject' || time === undefined || undone.has(name)) return [];
    const edits = changes.filter(({ kind, isWipe }) => kind === 'edit' && !isWipe);
    return edits.map((change) => ({ ...getChangeContent(change), agent, time, reason }));
  });
}

/** Only decides which date and reason are shown. Rejections for different agents have no other common order. */
const byTime = (a: PastRejection, b: PastRejection): number => a.time.localeCompare(b.time);

export interface RejectionMatch extends PastRejection {
  /** How often this was rejected. The other fields are from the latest rejection, with the latest reason given. */
  readonly times: number;
}

const getContentKey = (kind: PastRejection['kind'], lines: readonly string[]): string | undefined => {
  const normalized = lines.map((line) => normalizeLine(withoutNote(line))).join('');
  return normalized ? `${kind} ${normalized}` : undefined;
};

/** Finds an earlier rejection of a change, for any agent, ignoring case, spacing and punctuation. */
export function createRejectionLookup(
  rejections: readonly PastRejection[],
): (change: Change) => RejectionMatch | undefined {
  const known = new Map<string | undefined, RejectionMatch>();
  for (const rejection of rejections.toSorted(byTime)) {
    const key = getContentKey(rejection.kind, rejection.lines);
    const last = known.get(key);
    if (key) known.set(key, { ...rejection, reason: rejection.reason ?? last?.reason, times: (last?.times ?? 0) + 1 });
  }
  return (change) => {
    if (known.size === 0 || (change.kind !== 'edit' && change.kind !== 'create')) return undefined;
    const { kind, lines } = getChangeContent(change);
    const singleLines = kind === 'add' && lines.length > 1 ? lines.filter((line) => !getHeadingLevel(line)) : [];
    return [lines, ...singleLines.map((line) => [line])]
      .map((candidate) => known.get(getContentKey(kind, candidate)))
      .find(Boolean);
  };
}

export type RejectedFact = { readonly fact: string } & Pick<PastRejection, 'time' | 'reason'>;

/** The rejected entries, each with its latest rejection. `fact` is the hash of the entry's text, as search uses it. */
export function listRejectedFacts(rejections: readonly PastRejection[]): RejectedFact[] {
  const additions = rejections.filter(({ kind }) => kind === 'add').toSorted(byTime);
  const facts = additions.flatMap(({ path, lines, time, reason }) => {
    const entries = getSearchEntries({ path, text: lines.join('\n'), approved: undefined });
    return entries.map(({ text }) => ({ fact: hashFact(text), time, reason }));
  });
  return uniqueBy(facts, ({ fact }) => fact);
}
