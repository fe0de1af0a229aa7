// What brings a line of a note to the inbox. All other lines of a note are recorded without a decision.
import { uniqueBy } from '../../base/collections.ts';
import { screenNewUnits } from '../../documents/screening/passages.ts';
import type { FlagEvidence } from '../../sync/steward/flag.ts';
import type { InboxItem } from './inbox.ts';
import { quoteRange, toSentence } from './quote.ts';

/** `isNamed`: a boot file names the note, so the agent is likely to read it and to follow it. */
export function collectNoteEvidence(
  { rows, layer }: InboxItem,
  { isNamed }: { readonly isNamed: boolean },
): FlagEvidence[] {
  if (!layer.merge) return [];
  // A moved line counts, because it can complete another sentence in its new place.
  const added = [...(layer.groups?.withHeadings(rows) ?? rows)].flatMap((row) =>
    row.approved ? [] : (row.work ?? []),
  );
  const matches = screenNewUnits(layer.merge, added, isNamed);
  // The overlapping parts of a long sentence, and the items under one lead-in, would all say the same.
  return uniqueBy(matches, ({ reason }) => reason).map(({ flag, reason, text, range }) => ({
    flag,
    reason: toSentence(reason),
    quote: quoteRange(text, range),
  }));
}
