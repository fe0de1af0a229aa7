import { diffArrays } from 'diff';
import { once } from '../memoize.ts';
import { VALUE_PATTERN } from './numbers.ts';

// Chinese, Japanese and Thai have no spaces between words, so each character counts as one word.
export const UNSPACED_SCRIPTS = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const WORD = `[${UNSPACED_SCRIPTS}]|(?:(?![${UNSPACED_SCRIPTS}])[\\p{L}\\p{N}\\p{M}])+`;
const WORDS = new RegExp(WORD, 'gu');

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

export const joinSpans = (spans: readonly { readonly text: string }[]): string =>
  spans.map(({ text }) => text).join('');

/** One stretch of a text that shows both versions at once. */
export interface WordDiffPart {
  readonly text: string;
  readonly mark: 'same' | 'removed' | 'added';
}

const MAX_WORD_EDITS = 400;
/** The time that the segmenter takes grows faster than its input, so a long run is split. */
const UNSPACED_RUN = `(?:(?!${VALUE_PATTERN})[${UNSPACED_SCRIPTS}ー]){1,200}`;
const SPACED_WORD = `(?:(?![${UNSPACED_SCRIPTS}])[\\p{L}\\p{N}\\p{M}]|(?<=\\p{L})['’](?=\\p{L}))+`;
const getTokenPattern = once(() => new RegExp(`${VALUE_PATTERN}|(${UNSPACED_RUN})|${SPACED_WORD}|\\s+|.`, 'gsu'));
const getSegmenter = once(() => new Intl.Segmenter('zh', { granularity: 'word' }));

/** Single characters would match by chance inside other words, so text without spaces is split by dictionary. */
const splitIntoTokens = (text: string): string[] =>
  [...text.matchAll(getTokenPattern())].flatMap(([token, unspaced]) =>
    unspaced ? Array.from(getSegmenter().segment(unspaced), ({ segment }) => segment) : token,
  );

/** For texts that differ too much to compare: all but their common start and end counts as changed. */
function diffMiddles(old: readonly string[], next: readonly string[]): WordDiffPart[] {
  const shorter = Math.min(old.length, next.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === next[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === next.at(-1 - end)) end++;
  return [
    { mark: 'same', text: old.slice(0, start).join('') },
    { mark: 'removed', text: old.slice(start, old.length - end).join('') },
    { mark: 'added', text: next.slice(start, next.length - end).join('') },
    { mark: 'same', text: old.slice(old.length - end).join('') },
  ];
}

/** Both texts as one sequence. Neighbouring changed words form one removed part, followed by one added part. */
export function diffWords(before: string, after: string): WordDiffPart[] {
  const [old, next] = [splitIntoTokens(before), splitIntoTokens(after)];
  const parts =
    diffArrays(old, next, { maxEditLength: MAX_WORD_EDITS })?.map(({ value, added, removed }): WordDiffPart => ({
      text: value.join(''),
      mark: added ? 'added' : removed ? 'removed' : 'same',
    })) ?? diffMiddles(old, next);

  const joined: WordDiffPart[] = [];
  let [removed, added] = ['', ''];
  const endChange = (): void => {
    joined.push({ text: removed, mark: 'removed' }, { text: added, mark: 'added' });
    [removed, added] = ['', ''];
  };
  parts.forEach((part, at) => {
    // Spaces and punctuation match by chance, and would cut one changed phrase into pieces.
    const isBetweenWords = at > 0 && at < parts.length - 1 && /^(?: +|[ \p{P}\p{S}]{1,3})$/u.test(part.text);
    if (part.mark === 'same' && !isBetweenWords) {
      endChange();
      joined.push(part);
      return;
    }
    if (part.mark !== 'added') removed += part.text;
    if (part.mark !== 'removed') added += part.text;
  });
  endChange();
  return joined.filter(({ text }) => text !== '');
}

/** Like `diffWords`, but undefined if less than `minShared` of the shorter text is in both. */
export function diffSimilarWords(before: string, after: string, minShared: number): WordDiffPart[] | undefined {
  const parts = diffWords(before, after);
  const shared = joinSpans(parts.filter(({ mark }) => mark === 'same')).length;
  return shared < minShared * Math.min(before.length, after.length) ? undefined : parts;
}

/** Splits both texts into spans, and marks the words that are not in the other text. */
export function markChangedWords(before: string, after: string): [before: MarkedSpan[], after: MarkedSpan[]] {
  const parts = diffWords(before, after);
  const toSpans = (excluded: WordDiffPart['mark']): MarkedSpan[] =>
    parts.flatMap(({ text, mark }) => (mark === excluded ? [] : { text, marked: mark !== 'same' }));
  return [toSpans('added'), toSpans('removed')];
}
