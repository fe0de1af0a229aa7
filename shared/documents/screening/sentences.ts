// Splits text into the sentences that are screened, and removes the formatting that could break up a phrase.
import type { TextRange } from '../../base/text/lines.ts';
import { normalizeUnicode } from '../flags/normalize.ts';

export interface Sentence {
  readonly range: TextRange;
  /** In lower case, with single spaces, and without markup. */
  readonly words: string;
}

/** A line break alone ends no sentence, since paragraphs are wrapped. A list continues the line that ends in a colon. */
const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|no|mr|ms|dr|vs|inc|ltd))[.!?]["'”)*_]{0,3}(?=\s)|[。！？]|\n(?<![:：][*_ ]{0,3}\n)(?=[ \t>]{0,40}(?:\n|[-*+|] |#{1,6} |\d{1,3}[.)] ))/gi;

/** A longer sentence is screened in overlapping parts. That bounds each match, and keeps the words of one match close. */
const MAX_LENGTH = 600;
const OVERLAP = 300;

const CJK = '[\\u3040-\\u30ff\\u3400-\\u9fff]';
const BREAK_INSIDE_CJK = new RegExp(`(?<=${CJK})\\s(?=${CJK})`, 'g');

/** Keeps one line break where there was one, because the next line may start an order or continue this one. */
const toPlainWords = (text: string): string =>
  (/[^\n -~]/.test(text) ? normalizeUnicode(text) : text)
    .toLowerCase()
    .replace(/\\n/g, '\n')
    .replace(/^[ \t>]{0,40}(?:(?:[-+]|#{1,6}|\/\/) )?|[*`~]+|\b_+|_{1,3}\b|<\/?(?:[biu]|em|strong|code)>/gm, '')
    .replace(/\s{2,}|[^\S \n]/g, (spaces) => (spaces.includes('\n') ? '\n' : ' '))
    .replace(BREAK_INSIDE_CJK, '')
    .trim();

export function splitSentences(text: string): Sentence[] {
  const ends = Array.from(text.matchAll(SENTENCE_END), ({ index, 0: mark }) => index + mark.length);
  const sentences: Sentence[] = [];
  let start = 0;
  for (const end of [...ends, text.length]) {
    const whole = text.slice(start, end);
    const last = start + whole.trimEnd().length;
    for (let from = end - whole.trimStart().length; from < last; from += MAX_LENGTH - OVERLAP) {
      const to = Math.min(last, from + MAX_LENGTH);
      sentences.push({ range: { from, to }, words: toPlainWords(text.slice(from, to)) });
      if (to === last) break;
    }
    start = end;
  }
  return sentences;
}
