// The flags from screening a change's new lines. In a note, they are the only flags for what a line says.
import { uniqueBy } from '../../base/collections.ts';
import { screenNewUnits } from '../../documents/screening/passages.ts';
import type { FlagEvidence } from '../../sync/steward/flag.ts';
import type { InboxItem } from './inbox.ts';
import { quoteRange, toSentence } from './quote.ts';

export function collectScreeningEvidence(
  { rows, layer }: InboxItem,
  { isStrict }: { readonly isStrict: boolean },
): FlagEvidence[] {
  if (!layer.merge) return [];
  // A moved line counts, because it can complete another sentence in its new place.
  const added = [...(layer.groups?.withHeadings(rows) ?? rows)].flatMap((row) =>
    row.approved ? [] : (row.work ?? []),
  );
  const matches = screenNewUnits(layer.merge, added, isStrict);
  // The overlapping parts of a long sentence, and the items under one lead-in, would all say the same.
  return uniqueBy(matches, ({ reason }) => reason).map(({ flag, reason, text, range }) => ({
    flag,
    reason: toSentence(reason),
    quote: quoteRange(text, range),
  }));
}
