// Format 1 identified a rejected line by its text and its heading. Decisions and deployments from before the upgrade
// still have that form. They are converted once the file that they refer to is available.
import { z } from 'zod';
import { assertDefined } from '../../base/errors.ts';
import type { FileText } from '../../base/paths/files.ts';
import { getDocEntries } from '../../base/text/entries.ts';
import { shortHash } from '../../base/text/hash.ts';
import { getUnitTexts, needsOwner, parseDoc, type ParsedDoc, type TextUnit } from '../../base/text/units.ts';
import { rejectedEditSchema, rejectFileEdit, rejectUnits, withHoldId, type RejectedEdit } from './rejected-edits.ts';

export const format1RejectedEditSchema = z.object({
  path: z.string(),
  kind: z.enum(['add', 'remove', 'move', 'delete', 'rename']),
  text: z.string(),
  under: z.string().optional(),
  /** The hash of its whole entry, if the heading alone would also match a line of another entry. */
  within: z.string().optional(),
  hold: z.string().optional(),
});
export type Format1RejectedEdit = z.infer<typeof format1RejectedEditSchema>;

export const storedRejectedEditSchema = z.union([rejectedEditSchema, format1RejectedEditSchema]);
export type StoredRejectedEdit = z.infer<typeof storedRejectedEditSchema>;

export const isFormat1Edit = (rejection: StoredRejectedEdit): rejection is Format1RejectedEdit => 'text' in rejection;

function findNamedUnits(doc: ParsedDoc, { text, under, within }: Format1RejectedEdit): TextUnit[] {
  // Format 1 read a file with bare CR endings as one line, and a table's header or an underlined heading as two.
  const texts = new Set(getUnitTexts(text));
  const named = doc.units.filter(
    (unit) => texts.has(unit.text) || (unit.kind !== 'fence' && unit.text.startsWith(`${text}\n`)),
  );
  const entries = within === undefined ? [] : getDocEntries(doc);
  const isWithin = (unit: TextUnit): boolean => {
    const { parent, units } = assertDefined(entries[unit.index]);
    return shortHash([...(parent?.units ?? []), ...units].map((each) => each.text)) === within;
  };
  if (texts.size > 1 || (named.length === 1 && !named.some(needsOwner))) return named;
  const findHeading = ({ index }: TextUnit): string =>
    doc.units.slice(0, index).findLast((above) => above.level && !above.text.includes('\n'))?.text ?? '';
  const isUnder = (unit: TextUnit): boolean => under === (unit.level ? '' : findHeading(unit));
  return named.filter((unit) => (under === undefined || isUnder(unit)) && (within === undefined || isWithin(unit)));
}

/** The callback returns the texts that a rejection refers to: the agent's base, and its edited version. */
export function upgradeRejectedEdits(
  rejections: readonly StoredRejectedEdit[],
  getTexts: (rejection: Format1RejectedEdit) => readonly [base: FileText, work: FileText],
): RejectedEdit[] {
  return rejections.flatMap((rejection): RejectedEdit[] => {
    if (!isFormat1Edit(rejection)) return [rejection];
    const { path, kind, hold } = rejection;
    if (kind === 'delete' || kind === 'rename') return [{ ...rejectFileEdit(path, kind), hold }];
    const doc = parseDoc(getTexts(rejection)[kind === 'add' ? 1 : 0] ?? '');
    return withHoldId(rejectUnits(path, kind, doc, findNamedUnits(doc, rejection)), hold);
  });
}
