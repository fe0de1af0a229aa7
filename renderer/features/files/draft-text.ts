// A text as the editor's Yjs document: sheets of elements, one for each source line, with the line's ending as an attribute.
import * as Y from 'yjs';
import { splitLines, usualEnding, type Line } from '../../../shared/base/text/lines.ts';
import { hunksBetween } from '../../../shared/base/text/merge-draft.ts';
import { RAW_CHARACTER } from '../../ui/markdown-styles.ts';

/** A run of lines. It means nothing in the text: with it, a key costs the browser and Yjs one sheet instead of the whole file. */
export const SHEET = 'sheet';
export const LINE = 'line';
/** Stands for one character that cannot be text in a page or in Yjs, such as a lone CR or a byte that is not UTF-8. */
export const RAW = 'raw';

const LINES_PER_SHEET = 50;

function elementFor({ text, ending }: Line): Y.XmlElement {
  const line = new Y.XmlElement(LINE);
  line.setAttribute('ending', ending);
  const parts = text.split(RAW_CHARACTER).flatMap((part, index): (Y.XmlText | Y.XmlElement)[] => {
    if (index % 2 === 0) return part ? [new Y.XmlText(part)] : [];
    const raw = new Y.XmlElement(RAW);
    raw.setAttribute('code', String(part.charCodeAt(0)));
    return [raw];
  });
  line.insert(0, parts);
  return line;
}

function lineIn(element: Y.XmlElement): Line {
  const parts = element
    .toArray()
    .map((part) =>
      part instanceof Y.XmlText
        ? part.toJSON()
        : String.fromCharCode(Number(part instanceof Y.XmlElement && part.getAttribute('code'))),
    );
  return { text: parts.join(''), ending: element.getAttribute('ending') === '\r\n' ? '\r\n' : '\n' };
}

function sheetsFor(lines: readonly Y.XmlElement[]): Y.XmlElement[] {
  return Array.from({ length: Math.ceil(lines.length / LINES_PER_SHEET) }, (_, index) => {
    const sheet = new Y.XmlElement(SHEET);
    sheet.insert(0, lines.slice(index * LINES_PER_SHEET, (index + 1) * LINES_PER_SHEET));
    return sheet;
  });
}

const elementsIn = (parent: Y.XmlFragment): Y.XmlElement[] =>
  parent.toArray().filter((child) => child instanceof Y.XmlElement);

/** The last line's ending is not written. It is only what the line gets once another follows it. */
const joined = (lines: readonly Line[]): Line =>
  lines.reduce((all, { text, ending }) => ({ text: all.text + all.ending + text, ending }), { text: '', ending: '' });

/** Gives what reads the text after an update. That looks again only at the sheets that have changed. */
export function readerOf(fragment: Y.XmlFragment): () => string {
  const known = new WeakMap<object, Line>();
  fragment.observeDeep((events) => {
    for (const { target } of events as readonly Y.YEvent<Y.XmlFragment>[])
      for (const changed of [target, target.parent, target.parent?.parent]) if (changed) known.delete(changed);
  });
  function read(sheet: Y.XmlElement): Line {
    const whole = known.get(sheet) ?? joined(elementsIn(sheet).map(lineIn));
    known.set(sheet, whole);
    return whole;
  }
  return () =>
    joined(
      elementsIn(fragment)
        .filter((sheet) => sheet.length > 0)
        .map(read),
    ).text;
}

const keyOf = ({ ending, text }: Line): string => `${ending}${text}`;
const lineOf = (key: string): Line =>
  key.startsWith('\n') ? { text: key.slice(1), ending: '\n' } : { text: key.slice(2), ending: '\r\n' };

/** Touches only the lines that differ, so that the caret and the undo history keep their places in the rest. */
export function writeText(fragment: Y.XmlFragment, text: string): void {
  const ending = usualEnding(text);
  const wanted = splitLines(text).map((line) => keyOf({ text: line.text, ending: line.ending || ending }));
  const places = elementsIn(fragment).flatMap((sheet) =>
    elementsIn(sheet).map((line, index) => ({ sheet, index, key: keyOf(lineIn(line)) })),
  );
  const found = places.map(({ key }) => key);
  for (const { from, to, lines } of hunksBetween(found, wanted).toReversed()) {
    for (const { sheet, index } of places.slice(from, to).toReversed()) sheet.delete(index);
    const [before, added] = [places[from - 1], lines.map(lineOf).map(elementFor)];
    if (before && before.index + 1 < before.sheet.length) before.sheet.insert(before.index + 1, added);
    else fragment.insertAfter(before?.sheet ?? null, sheetsFor(added));
  }
  for (const [index, sheet] of [...elementsIn(fragment).entries()].toReversed())
    if (sheet.length === 0) fragment.delete(index);
}
