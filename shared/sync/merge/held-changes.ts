import { z } from 'zod';
import { compareDocs } from '../../base/text/compare.ts';
import { shortHash } from '../../base/text/hash.ts';
import { getUnitTexts, needsOwner, parseDoc, type ParsedDoc, type TextUnit } from '../../base/text/units.ts';
import { createFilePatch, getPatchTexts, patchSchema, type FilePatch } from './patch.ts';
import { dropRejected, rebase } from './rebase.ts';
import { rejectUnits, withHoldId, type RejectedEdit } from './rejected-edits.ts';
import type { TextMerge } from './rows.ts';

/** Text that is not in the workspace, and waits for a decision. For a wipe, `after` is the file before the wipe. */
export const heldChangeSchema = patchSchema.extend({
  id: z.string(),
  cause: z.enum(['conflict', 'deleted', 'locked', 'block', 'undone', 'rejoined', 'dispute', 'clash', 'wiped']),
});
export type HeldChange = z.infer<typeof heldChangeSchema>;
export type HoldCause = HeldChange['cause'];

/** `origin` identifies the deployment or sync round, so the steward's prediction and the machine get the same id. */
export const createHeldChange = (origin: string, cause: HoldCause, patch: FilePatch, text = ''): HeldChange => ({
  ...patch,
  id: shortHash(origin, cause, patch.path, text),
  cause,
});

/** Holds the edit of a file from one text to another. */
export const holdEdit = (origin: string, cause: HoldCause, ...edit: Parameters<typeof createFilePatch>): HeldChange =>
  createHeldChange(origin, cause, createFilePatch(...edit));
export const isOneChange = ({ cause }: HeldChange): boolean => cause === 'block' || cause === 'conflict';

/** Applies the held edit on top of the current approved text. */
export function mergeHeldChange(hold: HeldChange, approved: string | undefined): TextMerge {
  const [before = '', after = ''] = getPatchTexts(hold);
  return rebase(before, after, hold.cause === 'block' ? before : (approved ?? ''));
}

/**
 * If the approved text has lost a line, rejecting its rewording names only the new words. The old line must return
 * too, or its sub-items would seem to have moved under the item above.
 */
function dropRejectedFromHeld(path: string, before: string, after: string, own: readonly RejectedEdit[]): string {
  const [old, text] = [parseDoc(before), dropRejected(before, after, own)];
  const [whole, rest] = [compareDocs(old, parseDoc(after)), compareDocs(old, parseDoc(text))];
  const lost = old.units.filter(
    ({ index }) => whole.reworded.has(index) && !rest.reworded.has(index) && rest.to[index] === -1,
  );
  return lost.length === 0 ? text : dropRejected(before, after, [...own, ...rejectUnits(path, 'remove', old, lost)]);
}

/** What remains of a held change after its rejections. Undefined if it no longer differs from the approved text. */
export function settleHeldChange(
  hold: HeldChange,
  rejections: readonly RejectedEdit[],
  approved: string | undefined,
): HeldChange | undefined {
  const own = rejections.filter((rejection) => rejection.hold === hold.id);
  if (hold.after === null) return own.length === 0 && approved !== undefined ? hold : undefined;
  if (own.length > 0 && isOneChange(hold)) return undefined;

  if (hold.cause === 'conflict' && isAlreadyApplied(hold, approved)) return undefined;

  const [before, after = ''] = getPatchTexts(hold);
  const remaining =
    own.length === 0
      ? hold
      : {
          ...hold,
          heading: '',
          before: before ?? null,
          after: dropRejectedFromHeld(hold.path, before ?? '', after, own),
        };
  const differs = mergeHeldChange(remaining, approved).rows.some((row) =>
    hold.cause === 'conflict' ? row.change === 'add' : row.change,
  );
  return differs ? remaining : undefined;
}

function getAddedUnits(hold: HeldChange): [after: ParsedDoc, added: TextUnit[]] {
  const [before = '', after = ''] = getPatchTexts(hold);
  const doc = parseDoc(after);
  const { from } = compareDocs(parseDoc(before), doc);
  return [doc, doc.units.filter(({ index }) => from[index] === -1)];
}

/** Whether a text has every line that a held change adds, under any heading. Sub-items and fields need their owner. */
export function isAlreadyApplied(hold: HeldChange, text: string | undefined): boolean {
  const live = new Set(getUnitTexts(text ?? ''));
  const [, added] = getAddedUnits(hold);
  const isThere = (unit: TextUnit): boolean =>
    live.has(unit.text) && (!needsOwner(unit) || added.some((other) => other === unit.owner));
  return added.length > 0 && added.every(isThere);
}

/** Sync took held lines off the disk. If they enter the base later, the agent must not seem to have removed them. */
export function getImpliedRejections(hold: HeldChange): RejectedEdit[] {
  const wasTakenOut = ['conflict', 'deleted', 'locked', 'clash'].includes(hold.cause);
  return wasTakenOut ? withHoldId(rejectUnits(hold.path, 'remove', ...getAddedUnits(hold)), hold.id) : [];
}

/** Skips duplicates, since an agent may make the same edit at every turn. */
export function addHeldChanges(existing: readonly HeldChange[], more: readonly HeldChange[]): HeldChange[] {
  const getKey = ({ path, before, after }: HeldChange): string => JSON.stringify([path, before, after]);
  const seen = new Set(existing.map(getKey));
  return [...existing, ...more.filter((hold) => !seen.has(getKey(hold)))];
}
