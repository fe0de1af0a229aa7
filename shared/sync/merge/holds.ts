import { z } from 'zod';
import { compare } from '../../base/text/compare.ts';
import { shortHash } from '../../base/text/hash.ts';
import { needsOwner, parseDoc, unitTexts, type Doc, type Unit } from '../../base/text/units.ts';
import { liveText } from './layout.ts';
import { patchSchema, sidesOf, type Patch } from './patch.ts';
import { rebase } from './rebase.ts';
import type { Merge } from './rows.ts';
import { verdictsOn, withHoldId, type Verdict } from './verdicts.ts';

/** Text that is off the agent's disk, and kept until the steward decides. For a wipe, `after` is the unwiped file. */
export const holdSchema = patchSchema.extend({
  id: z.string(),
  cause: z.enum(['conflict', 'deleted', 'locked', 'block', 'undone', 'rejoined', 'dispute', 'clash', 'wiped']),
});
export type Hold = z.infer<typeof holdSchema>;
export type HoldCause = Hold['cause'];

/** `origin` identifies the deployment or sync round, so the steward's prediction and the machine get the same id. */
export const holdOf = (origin: string, cause: HoldCause, patch: Patch, text = ''): Hold => ({
  ...patch,
  id: shortHash(origin, cause, patch.path, text),
  cause,
});

export const isOneChange = ({ cause }: Hold): boolean => cause === 'block' || cause === 'conflict';

/** Applies the held edit on top of the current approved text. */
export function holdMerge(hold: Hold, approved: string | undefined): Merge {
  const [before = '', after = ''] = sidesOf(hold);
  return rebase(before, after, hold.cause === 'block' ? before : (approved ?? ''));
}

/** What remains of a held change after its rejections. Undefined if it no longer differs from the approved text. */
export function settle(hold: Hold, verdicts: readonly Verdict[], approved: string | undefined): Hold | undefined {
  const own = verdicts.filter((verdict) => verdict.hold === hold.id);
  if (hold.after === null) return own.length === 0 && approved !== undefined ? hold : undefined;
  if (own.length > 0 && isOneChange(hold)) return undefined;

  if (hold.cause === 'conflict' && isAlreadyIn(hold, approved)) return undefined;

  const [before, after = ''] = sidesOf(hold);
  const left =
    own.length === 0
      ? hold
      : {
          ...hold,
          heading: '',
          before: before ?? null,
          after: liveText(rebase(before ?? '', after, before ?? '', { verdicts: own })),
        };
  const differs = holdMerge(left, approved).rows.some((row) =>
    hold.cause === 'conflict' ? row.change === 'add' : row.change,
  );
  return differs ? left : undefined;
}

function linesAddedBy(hold: Hold): [after: Doc, added: Unit[]] {
  const [before = '', after = ''] = sidesOf(hold);
  const doc = parseDoc(after);
  const { from } = compare(parseDoc(before), doc);
  return [doc, doc.units.filter(({ index }) => from[index] === -1)];
}

/** Whether a text has every line that a held change adds, under any heading. Sub-items and fields need their owner. */
export function isAlreadyIn(hold: Hold, text: string | undefined): boolean {
  const live = new Set(unitTexts(text ?? ''));
  const [, added] = linesAddedBy(hold);
  const isThere = (unit: Unit): boolean =>
    live.has(unit.text) && (!needsOwner(unit) || added.some((other) => other === unit.owner));
  return added.length > 0 && added.every(isThere);
}

/** Sync removed held lines from the disk. That must not count as the agent's removal if they enter the base later. */
export function verdictsImpliedBy(hold: Hold): Verdict[] {
  const wasTakenOut = ['conflict', 'deleted', 'locked', 'clash'].includes(hold.cause);
  return wasTakenOut ? withHoldId(verdictsOn(hold.path, 'remove', ...linesAddedBy(hold)), hold.id) : [];
}

/** Skips duplicates, since an agent may make the same edit at every turn. */
export function withHolds(holds: readonly Hold[], more: readonly Hold[]): Hold[] {
  const keyOf = ({ path, before, after }: Hold): string => JSON.stringify([path, before, after]);
  const seen = new Set(holds.map(keyOf));
  return [...holds, ...more.filter((hold) => !seen.has(keyOf(hold)))];
}
