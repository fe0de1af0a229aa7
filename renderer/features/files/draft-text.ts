// Converts between text and the editor's Yjs document. Each line is an element, with its line ending as an attribute.
import * as Y from 'yjs';
import { detectLineEnding, splitLines, type TextLine } from '../../../shared/base/text/lines.ts';
import { diffLineHunks } from '../../../shared/base/text/merge-draft.ts';
import { RAW_CHARACTER } from '../../ui/markdown-styles.ts';

/** A group of lines, used only for speed: a keystroke makes the browser and Yjs process one sheet, not the whole file. */
export const SHEET_NODE = 'sheet';
export const LINE_NODE = 'line';
/** One character that the DOM or Yjs cannot store as text, such as a lone CR or a byte that is not UTF-8. */
export const RAW_NODE = 'raw';

const LINES_PER_SHEET = 50;

function createLineElement({ text, ending }: TextLine): Y.XmlElement {
  const line = new Y.XmlElement(LINE_NODE);
  line.setAttribute('ending', ending);
  const parts = text.split(RAW_CHARACTER).flatMap((part, index): (Y.XmlText | Y.XmlElement)[] => {
    if (index % 2 === 0) return part ? [new Y.XmlText(part)] : [];
    const raw = new Y.XmlElement(RAW_NODE);
    raw.setAttribute('code', String(part.charCodeAt(0)));
    return [raw];
  });
  line.insert(0, parts);
  return line;
}

function readLineElement(element: Y.XmlElement): TextLine {
  const parts = element
    .toArray()
    .map((part) =>
      part instanceof Y.XmlText
        ? part.toJSON()
        : String.fromCharCode(Number(part instanceof Y.XmlElement && part.getAttribute('code'))),
    );
  return { text: parts.join(''), ending: element.getAttribute('ending') === '\r\n' ? '\r\n' : '\n' };
}

function createSheets(lines: readonly Y.XmlElement[]): Y.XmlElement[] {
  return Array.from({ length: Math.ceil(lines.length / LINES_PER_SHEET) }, (_, index) => {
    const sheet = new Y.XmlElement(SHEET_NODE);
    sheet.insert(0, lines.slice(index * LINES_PER_SHEET, (index + 1) * LINES_PER_SHEET));
    return sheet;
  });
}

const getChildElements = (parent: Y.XmlFragment): Y.XmlElement[] =>
  parent.toArray().filter((child) => child instanceof Y.XmlElement);

/** The last line's ending is left out. It is used only once another line follows. */
const concatLines = (lines: readonly TextLine[]): TextLine =>
  lines.reduce((all, { text, ending }) => ({ text: all.text + all.ending + text, ending }), { text: '', ending: '' });

/** Returns a function that reads the current text. It caches each sheet, and reads only the changed ones again. */
export function createTextReader(fragment: Y.XmlFragment): () => string {
  const cache = new WeakMap<object, TextLine>();
  fragment.observeDeep((events) => {
    for (const { target } of events as readonly Y.YEvent<Y.XmlFragment>[])
      for (const changed of [target, target.parent, target.parent?.parent]) if (changed) cache.delete(changed);
  });
  function read(sheet: Y.XmlElement): TextLine {
    const whole = cache.get(sheet) ?? concatLines(getChildElements(sheet).map(readLineElement));
    cache.set(sheet, whole);
    return whole;
  }
  return () =>
    concatLines(
      getChildElements(fragment)
        .filter((sheet) => sheet.length > 0)
        .map(read),
    ).text;
}

const encodeLine = ({ ending, text }: TextLine): string => `${ending}${text}`;
const decodeLine = (key: string): TextLine =>
  key.startsWith('\n') ? { text: key.slice(1), ending: '\n' } : { text: key.slice(2), ending: '\r\n' };

/** Replaces only the lines that differ, so that the caret and the undo history stay valid in the others. */
export function writeDraftText(fragment: Y.XmlFragment, text: string): void {
  const ending = detectLineEnding(text);
  const newLines = splitLines(text).map((line) => encodeLine({ text: line.text, ending: line.ending || ending }));
  const places = getChildElements(fragment).flatMap((sheet) =>
    getChildElements(sheet).map((line, index) => ({ sheet, index, key: encodeLine(readLineElement(line)) })),
  );
  const oldLines = places.map(({ key }) => key);
  for (const { from, to, lines } of diffLineHunks(oldLines, newLines).toReversed()) {
    for (const { sheet, index } of places.slice(from, to).toReversed()) sheet.delete(index);
    const [before, added] = [places[from - 1], lines.map(decodeLine).map(createLineElement)];
    if (before && before.index + 1 < before.sheet.length) before.sheet.insert(before.index + 1, added);
    else fragment.insertAfter(before?.sheet ?? null, createSheets(added));
  }
  for (const [index, sheet] of [...getChildElements(fragment).entries()].toReversed())
    if (sheet.length === 0) fragment.delete(index);
}
