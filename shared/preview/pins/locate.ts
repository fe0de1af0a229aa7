// Finds a pin's text in a file, wherever it has moved.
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

/** Whether this offset is in the middle of a word, or of a number such as 50,000. */
const runsOn = (text: string, at: number): boolean =>
  (WORD.test(text[at - 1] ?? '') && WORD.test(text[at] ?? '')) ||
  /^(?:.\d[.,]\d|\d[.,]\d.?)$/s.test(text.slice(Math.max(0, at - 2), at + 2));

/** If the phrase starts or ends in the middle of a word of the text, extends it to the whole word. */
export function inWholeWords(text: string, phrase: string): string {
  const found = occurrences(text, phrase);
  let { from, to } = found[0] ?? { from: 0, to: 0 };
  if (found.length === 0 || found.some((range) => !runsOn(text, range.from) && !runsOn(text, range.to))) return phrase;
  while (runsOn(text, from)) from--;
  while (runsOn(text, to)) to++;
  return squeeze(text.slice(from, to));
}

/** Matches whole words only: "up to 50" is not found in "up to 5000", nor "safe" in "unsafe". */
function linesHolding(text: string, phrase: string): Range[] {
  const lines: Range[] = [];
  // One long line may contain the phrase thousands of times. Add it only once.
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

/** Prefers lines that contain only the phrase. */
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

/** The pin's passages, and any other line that contains its words. */
export const mentionsOf = (pin: Pin, text: string): Passage[] =>
  pin.text === undefined ? passagesOf(pin, text) : linesHolding(text, pin.text).map((line) => [line]);

/** Groups identical passages. A pin passes if one copy from each group loads. */
export const copiesOf = (pin: Pin, text: string): Passage[][] => [
  ...groupBy(passagesOf(pin, text), (passage) =>
    folded(passage.map(({ from, to }) => text.slice(from, to)).join('\n')),
  ).values(),
];
