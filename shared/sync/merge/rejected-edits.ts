import { z } from 'zod';
import type { ParsedDoc, TextUnit } from '../../base/text/units.ts';

/**
 * An edit to one file that the merge must drop. The file may change before this reaches the machine, so it contains the
 * whole text that the steward saw. The lines are found again by comparing that text with the file.
 */
export const rejectedEditSchema = z.object({
  path: z.string(),
  /** Lines added, removed or moved by the agent; the file's deletion or rename; or a wipe to undo or to dismiss. */
  kind: z.enum(['add', 'remove', 'move', 'delete', 'rename', 'unwipe', 'dismiss']),
  /** For an addition, the workspace's text. Otherwise, the text that had the lines before. */
  seen: z.string(),
  /** Line numbers in `seen`. */
  lines: z.array(z.number()),
  /** The id of the held change that this resolves. */
  hold: z.string().optional(),
});
export type RejectedEdit = z.infer<typeof rejectedEditSchema>;
type Kind = RejectedEdit['kind'];
export type LineChangeKind = 'add' | 'remove' | 'move';

/** Returns an empty list if there are no units. */
export const rejectUnits = (path: string, kind: Kind, doc: ParsedDoc, units: readonly TextUnit[]): RejectedEdit[] =>
  units.length > 0 ? [{ path, kind, seen: doc.source, lines: units.map(({ line }) => line) }] : [];

export const rejectFileEdit = (path: string, kind: Kind): RejectedEdit => ({ path, kind, seen: '', lines: [] });

export const withHoldId = (rejections: readonly RejectedEdit[], hold: string | undefined): RejectedEdit[] =>
  rejections.map((rejection) => ({ ...rejection, hold }));

/** Joins rejections that have the same text, so that the text is sent and compared only once. */
export function combineRejectedEdits(rejections: readonly RejectedEdit[]): RejectedEdit[] {
  const all: RejectedEdit[] = [];
  const byPlace = new Map<string, RejectedEdit[]>();
  for (const rejection of rejections) {
    const place = [rejection.path, rejection.kind, rejection.hold].join('\n');
    const others = byPlace.get(place) ?? [];
    const same = others.find(({ seen }) => seen === rejection.seen);
    if (same) {
      same.lines = [...new Set([...same.lines, ...rejection.lines])];
      continue;
    }
    const copy = { ...rejection };
    all.push(copy);
    byPlace.set(place, [...others, copy]);
  }
  return all;
}
