// What brings a line of a note to the inbox. All other lines of a note are recorded without a decision.
import { findInstruction } from '../../documents/flags/instruction.ts';
import type { FlagEvidence } from '../../sync/steward/flag.ts';
import type { InboxItem } from './inbox.ts';
import { getAddedTexts, quoteRange, toSentence } from './quote.ts';

/** `isNamed`: a boot file names the note, so the agent is likely to read it and to follow it. */
export function collectNoteEvidence(item: InboxItem, { isNamed }: { readonly isNamed: boolean }): FlagEvidence[] {
  return getAddedTexts(item).flatMap((text) => {
    const match = findInstruction(text);
    if (!match || (!isNamed && match.reason === 'it gives the agent a rule')) return [];
    return { flag: 'instruction', reason: toSentence(match.reason), quote: quoteRange(text, match.range) };
  });
}
