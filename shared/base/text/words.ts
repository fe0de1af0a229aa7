import { diffArrays } from 'diff';

// Chinese, Japanese and Thai have no spaces between words, so each character counts as one word.
const UNSPACED_SCRIPTS = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const WORD = `[${UNSPACED_SCRIPTS}]|(?:(?![${UNSPACED_SCRIPTS}])[\\p{L}\\p{N}\\p{M}])+`;
const WORDS = new RegExp(WORD, 'gu');
const TOKENS = new RegExp(`${WORD}|\\s+|.`, 'gsu');

export const getWordSet = (text: string): ReadonlySet<string> => new Set(text.toLowerCase().match(WORDS));

/** The share of words that two texts have in common, from 0 to 1. Words are weighted by their length. */
export function scoreSimilarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  let total = 0;
  for (const word of a) {
    total += word.length;
    if (b.has(word)) shared += 2 * word.length;
  }
  for (const word of b) total += word.length;
  return total === 0 ? 0 : shared / total;
}

export interface MarkedSpan {
  readonly text: string;
  readonly marked: boolean;
}

const MAX_WORD_EDITS = 400;

/** Splits both texts into spans, and marks the words that are not in the other text. */
export function markChangedWords(before: string, after: string): [before: MarkedSpan[], after: MarkedSpan[]] {
  const tokenize = (text: string): string[] => text.match(TOKENS) ?? [];
  const parts = diffArrays(tokenize(before), tokenize(after), { maxEditLength: MAX_WORD_EDITS });
  if (!parts) return [[{ text: before, marked: false }], [{ text: after, marked: false }]];
  const toSpans = (excluded: 'added' | 'removed'): MarkedSpan[] =>
    joinMarks(
      parts
        .filter((part) => !part[excluded])
        .map((part) => ({ text: part.value.join(''), marked: part.added || part.removed })),
    );
  return [toSpans('added'), toSpans('removed')];
}

/** Joins consecutive changed words into one mark. */
function joinMarks(spans: readonly MarkedSpan[]): MarkedSpan[] {
  const joined: MarkedSpan[] = [];
  spans.forEach(({ text, marked }, at) => {
    const isInnerSpace = text.trim() === '' && Boolean(spans[at - 1]?.marked && spans[at + 1]?.marked);
    const last = joined.at(-1);
    if (last?.marked && (marked || isInnerSpace)) joined[joined.length - 1] = { text: last.text + text, marked: true };
    else joined.push({ text, marked });
  });
  return joined;
}
