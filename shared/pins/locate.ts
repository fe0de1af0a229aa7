// Where a pin's text stands in a file, however it has moved there.
import { groupBy } from '../group-by.ts';
import type { Range } from '../text/lines.ts';
import { headingTitle, wordsOf } from '../text/markdown.ts';
import { parseDoc, sectionOf } from '../text/units.ts';
import { folded, occurrences } from '../trace/find.ts';
import type { Pin } from './pin.ts';

/** A line, or each of the lines of a section. */
export type Passage = readonly Range[];

const WORD = /[\p{L}\p{N}]/u;

function linesHolding(text: string, phrase: string): Passage[] {
  const found = occurrences(text, phrase).map((range) => {
    const end = text.indexOf('\n', range.to);
    const line = { from: text.lastIndexOf('\n', range.from) + 1, to: end === -1 ? text.length : end };
    const isAll = folded(wordsOf(text.slice(line.from, line.to))) === folded(wordsOf(phrase));
    const isWords = ![text[range.from - 1], text[range.to]].some((character) => WORD.test(character ?? ''));
    return { line, closeness: isAll ? 2 : Number(isWords) };
  });
  // "Rule 1" means that line, and not "Rule 12" as well.
  const closest = found.reduce((most, { closeness }) => Math.max(most, closeness), 0);
  return found.flatMap(({ line, closeness }) => (closeness === closest ? [[line]] : []));
}

function sectionsTitled(text: string, title: string): Passage[] {
  const normal = (words: string): string => folded(headingTitle(words).replace(/\s#+$/, ''));
  const wanted = normal(title);
  if (!folded(text).includes(wanted)) return [];
  const doc = parseDoc(text);
  return doc.units
    .filter((unit) => unit.level && normal(unit.text) === wanted)
    .map((heading) =>
      [heading, ...sectionOf(doc, heading)].map(({ offset, raw }) => ({ from: offset, to: offset + raw.length })),
    );
}

export const passagesOf = (pin: Pin, text: string): Passage[] =>
  pin.text === undefined ? sectionsTitled(text, pin.section ?? '') : linesHolding(text, pin.text);

/** Each different passage that the pin names, with its copies. One copy of each is enough. */
export const copiesOf = (pin: Pin, text: string): Passage[][] => [
  ...groupBy(passagesOf(pin, text), (passage) =>
    folded(passage.map(({ from, to }) => text.slice(from, to)).join('\n')),
  ).values(),
];
