// Finds a pin's text in a file, wherever it has moved.
import { groupBy } from '../../base/collections.ts';
import { collapseSpaces } from '../../base/text/format.ts';
import type { TextRange } from '../../base/text/lines.ts';
import { getHeadingTitle, stripLineMarker } from '../../base/text/markdown.ts';
import { getOwnedUnits, parseDoc } from '../../base/text/units.ts';
import type { Pin } from '../../sync/fleet/pin.ts';
import { findPhrase, normalizePhrase } from '../trace/find.ts';

/** A line, or each of the lines of a section. */
export type PinPassage = readonly TextRange[];

const LINE_END = /[\r\n]/;

/** A letter or digit of a script that puts spaces between its words. */
const WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}])[\p{L}\p{N}]/u;

/** Whether this offset is in the middle of a word, or of a number such as 50,000. */
const isInsideWord = (text: string, at: number): boolean =>
  (WORD.test(text[at - 1] ?? '') && WORD.test(text[at] ?? '')) ||
  /^(?:.\d[.,]\d|\d[.,]\d.?)$/s.test(text.slice(Math.max(0, at - 2), at + 2));

/** If the phrase starts or ends in the middle of a word of the text, extends it to the whole word. */
export function expandToWholeWords(text: string, phrase: string): string {
  const matches = findPhrase(text, phrase);
  let { from, to } = matches[0] ?? { from: 0, to: 0 };
  if (matches.length === 0 || matches.some((range) => !isInsideWord(text, range.from) && !isInsideWord(text, range.to)))
    return phrase;
  while (isInsideWord(text, from)) from--;
  while (isInsideWord(text, to)) to++;
  return collapseSpaces(text.slice(from, to));
}

/** Matches whole words only: "up to 50" is not found in "up to 5000", nor "safe" in "unsafe". */
function findLinesWithPhrase(text: string, phrase: string): TextRange[] {
  const lines: TextRange[] = [];
  // One long line may contain the phrase thousands of times. Add it only once.
  let lastLineEnd = 0;
  for (const { from, to } of findPhrase(text, phrase)) {
    if (to <= lastLineEnd || isInsideWord(text, from) || isInsideWord(text, to)) continue;
    const line = { from, to };
    while (line.from > 0 && !LINE_END.test(text.charAt(line.from - 1))) line.from--;
    while (line.to < text.length && !LINE_END.test(text.charAt(line.to))) line.to++;
    lines.push(line);
    if (!LINE_END.test(text.slice(from, to))) lastLineEnd = line.to;
  }
  return lines;
}

/** Prefers lines that contain only the phrase. */
function findPinnedLines(text: string, phrase: string): PinPassage[] {
  const lines = findLinesWithPhrase(text, phrase);
  const wanted = normalizePhrase(stripLineMarker(phrase));
  const exact = lines.filter(({ from, to }) => normalizePhrase(stripLineMarker(text.slice(from, to))) === wanted);
  return (exact.length > 0 ? exact : lines).map((line) => [line]);
}

function findSectionsByTitle(text: string, title: string): PinPassage[] {
  const normalizeTitle = (words: string): string => normalizePhrase(getHeadingTitle(words).replace(/\s#+$/, ''));
  const wanted = normalizeTitle(title);
  if (!normalizePhrase(text).includes(wanted)) return [];
  const doc = parseDoc(text);
  return doc.units
    .filter((unit) => unit.level && normalizeTitle(unit.text) === wanted && getOwnedUnits(doc, unit).length > 0)
    .map((heading) =>
      [heading, ...getOwnedUnits(doc, heading)].map(({ offset, raw }) => ({ from: offset, to: offset + raw.length })),
    );
}

export const findPinPassages = (pin: Pin, text: string): PinPassage[] =>
  pin.text === undefined ? findSectionsByTitle(text, pin.section ?? '') : findPinnedLines(text, pin.text);

/** The pin's passages, and any other line that contains its words. */
export const findPinMentions = (pin: Pin, text: string): PinPassage[] =>
  pin.text === undefined ? findPinPassages(pin, text) : findLinesWithPhrase(text, pin.text).map((line) => [line]);

/** Groups identical passages. A pin passes if one copy from each group loads. */
export const groupPinPassages = (pin: Pin, text: string): PinPassage[][] => [
  ...groupBy(findPinPassages(pin, text), (passage) =>
    normalizePhrase(passage.map(({ from, to }) => text.slice(from, to)).join('\n')),
  ).values(),
];
