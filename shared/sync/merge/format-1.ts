// Format 1 identified a rejected line by its text and its heading. Decisions and deployments from before the upgrade
// still have that form. They are converted once the file that they refer to is available.
import { z } from 'zod';
import { sure } from '../../base/errors.ts';
import { entriesOf } from '../../base/text/entries.ts';
import { shortHash } from '../../base/text/hash.ts';
import { needsOwner, parseDoc, unitTexts, type Doc, type Unit } from '../../base/text/units.ts';
import { verdictOnFile, verdictSchema, verdictsOn, withHoldId, type Verdict } from './verdicts.ts';

export const releasedVerdictSchema = z.object({
  path: z.string(),
  kind: z.enum(['add', 'remove', 'move', 'delete', 'rename']),
  text: z.string(),
  under: z.string().optional(),
  /** The hash of its whole entry, if the heading alone would also match a line of another entry. */
  within: z.string().optional(),
  hold: z.string().optional(),
});
export type ReleasedVerdict = z.infer<typeof releasedVerdictSchema>;

export const storedVerdictSchema = z.union([verdictSchema, releasedVerdictSchema]);
export type StoredVerdict = z.infer<typeof storedVerdictSchema>;

export const isReleased = (verdict: StoredVerdict): verdict is ReleasedVerdict => 'text' in verdict;

function unitsNamed(doc: Doc, { text, under, within }: ReleasedVerdict): Unit[] {
  // Format 1 read a file with bare CR endings as one line, and a table's header or an underlined heading as two.
  const texts = new Set(unitTexts(text));
  const named = doc.units.filter(
    (unit) => texts.has(unit.text) || (unit.kind !== 'fence' && unit.text.startsWith(`${text}\n`)),
  );
  const entries = within === undefined ? [] : entriesOf(doc);
  const isWithin = (unit: Unit): boolean => {
    const { parent, units } = sure(entries[unit.index]);
    return shortHash([...(parent?.units ?? []), ...units].map((each) => each.text)) === within;
  };
  if (texts.size > 1 || (named.length === 1 && !named.some(needsOwner))) return named;
  const isUnder = ({ index, level }: Unit): boolean =>
    under ===
    (level
      ? ''
      : (doc.units.slice(0, index).findLast((above) => above.level && !above.text.includes('\n'))?.text ?? ''));
  return named.filter((unit) => (under === undefined || isUnder(unit)) && (within === undefined || isWithin(unit)));
}

/** The callback returns the texts that a rejection refers to: the agent's base, and its edited version. */
export function upgraded(
  verdicts: readonly StoredVerdict[],
  sidesOf: (verdict: ReleasedVerdict) => readonly [base: string | undefined, work: string | undefined],
): Verdict[] {
  return verdicts.flatMap((verdict): Verdict[] => {
    if (!isReleased(verdict)) return [verdict];
    const { path, kind, hold } = verdict;
    if (kind === 'delete' || kind === 'rename') return [{ ...verdictOnFile(path, kind), hold }];
    const doc = parseDoc(sidesOf(verdict)[kind === 'add' ? 1 : 0] ?? '');
    return withHoldId(verdictsOn(path, kind, doc, unitsNamed(doc, verdict)), hold);
  });
}
