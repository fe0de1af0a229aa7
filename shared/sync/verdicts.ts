import { z } from 'zod';
import { sure } from '../errors.ts';
import { groupBy } from '../group-by.ts';
import { oncePer } from '../memoised.ts';
import { entriesOf, type Entry } from '../text/entries.ts';
import { shortHash } from '../text/hash.ts';
import { fieldName, type Doc, type Unit } from '../text/units.ts';

/** One rejected line or file operation. It is named by its text, since the file may have changed before it arrives. */
export const verdictSchema = z.object({
  path: z.string(),
  kind: z.enum(['add', 'remove', 'move', 'delete', 'rename']),
  text: z.string(),
  /** Without a heading the verdict holds anywhere in the file. */
  under: z.string().optional(),
  /** The hash of its whole entry, where the heading alone would also name a line of another. */
  within: z.string().optional(),
  /** The hold that this verdict settles. */
  hold: z.string().optional(),
});
export type Verdict = z.infer<typeof verdictSchema>;
export type LineKind = 'add' | 'remove' | 'move';

interface Naming {
  readonly entries: readonly Entry[];
  readonly counts: ReadonlyMap<string, number>;
}

const namingOf = oncePer((doc: Doc): Naming => {
  const counts = new Map<string, number>();
  for (const { text, under } of doc.units) {
    for (const name of [text, `${text}\n${under}`]) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return { entries: entriesOf(doc), counts };
});

const nameOf = oncePer(({ parent, units }: Entry) =>
  shortHash([...(parent?.units ?? []), ...units].map(({ text }) => text)),
);
const entryName = (doc: Doc, unit: Unit): string => nameOf(sure(namingOf(doc).entries[unit.index]));

export function verdictOn(path: string, kind: LineKind, doc: Doc, unit: Unit): Verdict {
  const { text, under } = unit;
  const { counts } = namingOf(doc);
  // Accepting another change can alter the heading over a line of the base, so a line that stands once goes without.
  const anywhere = kind === 'move' || (kind === 'remove' && counts.get(text) === 1 && !fieldName(text));
  if (anywhere) return { path, kind, text };
  return {
    path,
    kind,
    text,
    under,
    ...(counts.get(`${text}\n${under}`) === 1 ? {} : { within: entryName(doc, unit) }),
  };
}

export type Rejects = (kind: LineKind, doc: Doc, unit: Unit) => boolean;

export function rejectsBy(verdicts: readonly Verdict[]): Rejects {
  const byText = groupBy(verdicts, (verdict) => verdict.text);
  return (kind, doc, unit) =>
    byText
      .get(unit.text)
      ?.some(
        (verdict) =>
          verdict.kind === kind &&
          (verdict.under === undefined || verdict.under === unit.under) &&
          (verdict.within === undefined || verdict.within === entryName(doc, unit)),
      ) ?? false;
}
