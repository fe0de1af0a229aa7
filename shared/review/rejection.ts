// What the steward has turned down, so that it is known when it comes back.
import { z } from 'zod';
import { gistOf } from '../flags/gist.ts';
import { entriesIn, factOf, withoutNote } from '../search/entry.ts';
import { headingLevel, isComment } from '../text/markdown.ts';
import { fieldName } from '../text/units.ts';
import type { Change } from './change.ts';
import type { Decided } from './decision.ts';
import type { Item } from './inbox.ts';

const entrySchema = z.object({ path: z.string(), kind: z.enum(['add', 'remove']), lines: z.array(z.string()) });
type RejectedEntry = z.infer<typeof entrySchema>;

/** One act of rejecting, for one agent. It stays in the fleet for good, unless it is undone. */
export const rejectionSchema = z.object({
  format: z.literal(1),
  agent: z.string(),
  time: z.iso.datetime(),
  reason: z.string().optional(),
  entries: z.array(entrySchema),
});
export type Rejection = z.infer<typeof rejectionSchema>;

/** What a change says: its new lines, or else that its old ones should go. A label's id differs each time, so that is left out. */
function entryOf({ path, added, removed }: Change): RejectedEntry {
  const lines = (added.length > 0 ? added : removed).filter((line) => !isComment(line));
  return { path, kind: added.length > 0 ? 'add' : 'remove', lines };
}

/** Turning down a wipe or a file's deletion says nothing against any one line. */
export const rejectedEntries = (items: readonly Item[]): RejectedEntry[] =>
  items.flatMap(({ change, wipe }) => (!wipe && change.kind === 'edit' ? entryOf(change) : []));

export interface Rejected extends RejectedEntry, Pick<Rejection, 'agent' | 'time' | 'reason'> {
  /** How often this was rejected. The rest is of the last time, and the reason is the last one given. */
  readonly times: number;
}

const keyOf = (kind: RejectedEntry['kind'], lines: readonly string[]): string | undefined => {
  const gist = lines.map((line) => gistOf(withoutNote(line))).join('');
  return gist ? `${kind} ${gist}` : undefined;
};

/** Finds a change among the rejections, whatever its case, spacing or punctuation, and whichever agent wrote it. */
export function rejectedAmong(rejections: readonly Rejection[]): (change: Change) => Rejected | undefined {
  const known = new Map<string | undefined, Rejected>();
  for (const { entries, agent, time, reason } of rejections.toSorted((a, b) => a.time.localeCompare(b.time))) {
    for (const entry of entries) {
      const key = keyOf(entry.kind, entry.lines);
      const last = known.get(key);
      if (key) known.set(key, { ...entry, agent, time, reason: reason ?? last?.reason, times: (last?.times ?? 0) + 1 });
    }
  }
  return (change) => {
    if (known.size === 0 || (change.kind !== 'edit' && change.kind !== 'create')) return undefined;
    const { kind, lines } = entryOf(change);
    const inside = kind === 'add' && lines.length > 1 ? lines.filter((line) => !headingLevel(line)) : [];
    return [lines, ...inside.map((line) => [line])].map((some) => known.get(keyOf(kind, some))).find(Boolean);
  };
}

/**
 * The steward's other computer may have rejected a line that this one has accepted, and had it taken off the disk. Its
 * absence is then not the agent's doing, and it returns. An accepted line is known by the verdict that fixes its place.
 */
export function outlasting(decided: Decided, rejections: () => readonly Rejection[]): Decided {
  const accepted = decided.verdicts.filter(({ kind, text }) => kind === 'move' && !fieldName(text));
  const entries = accepted.length > 0 ? rejections().flatMap((rejection) => rejection.entries) : [];
  const rejected = new Set(
    entries.flatMap(({ kind, path, lines }) => (kind === 'add' ? lines.map((line) => `${path}\n${line}`) : [])),
  );
  const returning = accepted
    .filter(({ path, text }) => rejected.has(`${path}\n${text}`))
    .map((verdict) => ({ ...verdict, kind: 'remove' as const }));
  return { ...decided, verdicts: [...decided.verdicts, ...returning] };
}

export interface RejectedFact {
  readonly fact: string;
  readonly time: string;
  readonly reason?: string | undefined;
}

/** The entries that were turned down, as search knows them, each with the last time. */
export function rejectedFacts(rejections: readonly Rejection[]): RejectedFact[] {
  const facts = rejections
    .toSorted((a, b) => a.time.localeCompare(b.time))
    .flatMap(({ entries, time, reason }) =>
      entries
        .filter(({ kind }) => kind === 'add')
        .flatMap(({ path, lines }) => entriesIn({ path, text: lines.join('\n'), approved: undefined }))
        .map(({ text }) => ({ fact: factOf(text), time, reason })),
    );
  return [...new Map(facts.map((each) => [each.fact, each])).values()];
}
