// The text that a flag is raised on, and how its evidence quotes that text.
import { truncate } from '../../base/text/format.ts';
import type { TextRange } from '../../base/text/lines.ts';
import type { MarkedSpan } from '../../base/text/words.ts';
import type { InboxItem } from './inbox.ts';

const QUOTE_MARGIN = 120;
const MAX_QUOTE_LENGTH = 600;

export const quotePlain = (text: string): MarkedSpan[] => [{ text: truncate(text, MAX_QUOTE_LENGTH), marked: false }];
export const toSentence = (phrase: string): string =>
  `${phrase.charAt(0).toUpperCase()}${phrase.slice(1).replace(/\.$/, '')}.`;

export function quoteRange(text: string, { from, to }: TextRange): MarkedSpan[] {
  const start = Math.max(from - QUOTE_MARGIN, from === 0 ? 0 : text.lastIndexOf('\n', from - 1) + 1);
  const rest = text.slice(to, to + QUOTE_MARGIN).split('\n')[0] ?? '';
  return [
    { text: text.slice(start, from), marked: false },
    ...quotePlain(text.slice(from, to)).map((span) => ({ ...span, marked: true })),
    { text: rest, marked: false },
  ].filter((span) => span.text);
}

/** Includes the new headings that would be accepted with the change, because they are not reviewed separately. */
export const getAddedTexts = ({ rows, layer }: InboxItem): string[] =>
  [...(layer.groups?.withHeadings(rows) ?? rows)].filter((row) => row.change === 'add').map((row) => row.text);
