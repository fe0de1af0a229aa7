// Tests a wording on one sentence.
import { memoize } from '../../base/memoize.ts';
import type { Wording } from './phrases.ts';

/** Compiled on first use, since most agents write in one or two languages. A space also matches a line break. */
const compilePattern = memoize(
  (pattern: string) =>
    new RegExp(
      pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]| /g, (part) =>
        part === ' ' ? '\\s' : part.startsWith('[') ? part.replace(' ', '\\s') : part,
      ),
      'g',
    ),
);

/** Searches first, because `matchAll` copies the expression, and most sentences have no match. */
export const findMatches = (words: string, pattern: string): RegExpExecArray[] =>
  hasWording(words, pattern) ? [...words.matchAll(compilePattern(pattern))] : [];

function areNear(words: string, a: RegExpExecArray, b: RegExpExecArray, distance: number): boolean {
  const [from, to] = a.index < b.index ? [a.index + a[0].length, b.index] : [b.index + b[0].length, a.index];
  return to - from <= distance && !/[,;|。、—]|:\n/.test(words.slice(from, to));
}

export function hasWording(words: string, wording: Wording): boolean {
  if (typeof wording === 'string') return words.search(compilePattern(wording)) >= 0;
  if ('absent' in wording) return !hasWording(words, wording.absent);
  if (!('pair' in wording)) return wording.every((each) => hasWording(words, each));
  const firsts = findMatches(words, wording.pair[0]);
  const seconds = firsts.length > 0 ? findMatches(words, wording.pair[1]) : [];
  return firsts.some((first) => seconds.some((second) => areNear(words, first, second, wording.distance)));
}
