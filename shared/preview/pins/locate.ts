// Where a pin's text stands in a file, however it has moved there.
import { groupBy } from '../../base/group-by.ts';
import type { Range } from '../../base/text/lines.ts';
import { headingTitle, unmarked } from '../../base/text/markdown.ts';
import { parseDoc, sectionOf } from '../../base/text/units.ts';
import { squeeze } from '../../base/text/wording.ts';
import type { Pin } from '../../sync/fleet/pin.ts';
import { folded, occurrences } from '../trace/find.ts';

/** A line, or each of the lines of a section. */
export type Passage = readonly Range[];

const LINE_END = /[\r\n]/;

/** A letter or digit of a script that puts spaces between its words. */
const WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}])[\p{L}\p{N}]/u;

/** Whether a word, or a figure such as 50,000, runs on across this offset. */
const runsOn = (text: string, at: number): boolean =>
  (WORD.test(text[at - 1] ?? '') && WORD.test(text[at] ?? '')) ||
  /^(?:.\d[.,]\d|\d[.,]\d.?)$/s.test(text.slice(Math.max(0, at - 2), at + 2));

/** The phrase as the text has it, with any word that it breaks off made whole. */
export function inWholeWords(text: string, phrase: string): string {
  const found = occurrences(text, phrase);
  let { from, to } = found[0] ?? { from: 0, to: 0 };
  if (found.length === 0 || found.some((range) => !runsOn(text, range.from) && !runsOn(text, range.to))) return phrase;
  while (runsOn(text, from)) from--;
  while (runsOn(text, to)) to++;
  return squeeze(text.slice(from, to));
}

/** "Up to 50" is not held by "up to 5000", nor "safe" by "unsafe". */
function linesHolding(text: string, phrase: string): Range[] {
  const lines: Range[] = [];
  // One long line may hold the phrase thousands of times, and is taken once.
  let takenTo = 0;
  for (const { from, to } of occurrences(text, phrase)) {
    if (to <= takenTo || runsOn(text, from) || runsOn(text, to)) continue;
    const line = { from, to };
    while (line.from > 0 && !LINE_END.test(text.charAt(line.from - 1))) line.from--;
    while (line.to < text.length && !LINE_END.test(text.charAt(line.to))) line.to++;
    lines.push(line);
    if (!LINE_END.test(text.slice(from, to))) takenTo = line.to;
  }
  return lines;
}

/** A line that says just the phrase goes before those that say more. */
function linesNamed(text: string, phrase: string): Passage[] {
  const lines = linesHolding(text, phrase);
  const wanted = folded(unmarked(phrase));
  const exact = lines.filter(({ from, to }) => folded(unmarked(text.slice(from, to))) === wanted);
  return (exact.length > 0 ? exact : lines).map((line) => [line]);
}

function sectionsTitled(text: string, title: string): Passage[] {
  const normal = (words: string): string => folded(headingTitle(words).replace(/\s#+$/, ''));
  const wanted = normal(title);
  if (!folded(text).includes(wanted)) return [];
  const doc = parseDoc(text);
  return doc.units
    .filter((unit) => unit.level && normal(unit.text) === wanted && sectionOf(doc, unit).length > 0)
    .map((heading) =>
      [heading, ...sectionOf(doc, heading)].map(({ offset, raw }) => ({ from: offset, to: offset + raw.length })),
    );
}

export const passagesOf = (pin: Pin, text: string): Passage[] =>
  pin.text === undefined ? sectionsTitled(text, pin.section ?? '') : linesNamed(text, pin.text);

/** Its passages, and any other line that holds its words. */
export const mentionsOf = (pin: Pin, text: string): Passage[] =>
  pin.text === undefined ? passagesOf(pin, text) : linesHolding(text, pin.text).map((line) => [line]);

/** Each different passage that the pin names, with its copies. One copy of each is enough. */
export const copiesOf = (pin: Pin, text: string): Passage[][] => [
  ...groupBy(passagesOf(pin, text), (passage) =>
    folded(passage.map(({ from, to }) => text.slice(from, to)).join('\n')),
  ).values(),
];
