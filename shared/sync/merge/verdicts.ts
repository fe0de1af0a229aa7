import { z } from 'zod';
import type { Doc, Unit } from '../../base/text/units.ts';

/**
 * What the steward turned down in one file. The file may change before that arrives, so a verdict holds the whole text
 * that the steward saw, and its lines are found again by comparing that with the file.
 */
export const verdictSchema = z.object({
  path: z.string(),
  /** Lines that the agent added, removed or moved; the file's deletion or rename; or a wipe, which is undone or let go. */
  kind: z.enum(['add', 'remove', 'move', 'delete', 'rename', 'unwipe', 'dismiss']),
  /** The workspace's text for an addition, and else the text that had the lines. */
  seen: z.string(),
  /** Their numbers in that text. */
  lines: z.array(z.number()),
  /** The hold that this verdict settles. */
  hold: z.string().optional(),
});
export type Verdict = z.infer<typeof verdictSchema>;
export type LineKind = 'add' | 'remove' | 'move';

/** None if there are no lines. */
export const verdictsOn = (path: string, kind: Verdict['kind'], doc: Doc, units: readonly Unit[]): Verdict[] =>
  units.length > 0 ? [{ path, kind, seen: doc.source, lines: units.map(({ line }) => line) }] : [];

export const verdictOnFile = (path: string, kind: Verdict['kind']): Verdict => ({ path, kind, seen: '', lines: [] });

export const withHoldId = (verdicts: readonly Verdict[], hold: string | undefined): Verdict[] =>
  verdicts.map((verdict) => ({ ...verdict, hold }));

/** Verdicts on the same text become one, so that it is sent and compared once. */
export function combined(verdicts: readonly Verdict[]): Verdict[] {
  const all: Verdict[] = [];
  const byPlace = new Map<string, Verdict[]>();
  for (const verdict of verdicts) {
    const place = [verdict.path, verdict.kind, verdict.hold].join('\n');
    const others = byPlace.get(place) ?? [];
    const same = others.find(({ seen }) => seen === verdict.seen);
    if (same) {
      same.lines = [...new Set([...same.lines, ...verdict.lines])];
      continue;
    }
    const copy = { ...verdict };
    all.push(copy);
    byPlace.set(place, [...others, copy]);
  }
  return all;
}
