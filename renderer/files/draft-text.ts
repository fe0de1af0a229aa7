// A text as the editor's Yjs document: one element for each source line, with the line's ending as an attribute.
import * as Y from 'yjs';
import { hunksBetween } from '../../shared/files/merge-draft.ts';
import { splitLines, usualEnding, type Line } from '../../shared/text/lines.ts';
import { RAW_CHARACTER } from '../ui/markdown-styles.ts';

export const LINE = 'line';
/** Stands for one character that cannot be text in a page or in Yjs, such as a lone CR or a byte that is not UTF-8. */
export const RAW = 'raw';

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

function linesIn(fragment: Y.XmlFragment): Line[] {
  return fragment.toArray().flatMap((line) => {
    if (!(line instanceof Y.XmlElement)) return [];
    const parts = line
      .toArray()
      .map((part) =>
        part instanceof Y.XmlText
          ? part.toJSON()
          : String.fromCharCode(Number(part instanceof Y.XmlElement && part.getAttribute('code'))),
      );
    return { text: parts.join(''), ending: line.getAttribute('ending') === '\r\n' ? '\r\n' : '\n' };
  });
}

/** The last line's ending is not written. It is only what the line gets once another follows it. */
export function readText(fragment: Y.XmlFragment): string {
  return linesIn(fragment)
    .map(({ text, ending }, index, lines) => (index < lines.length - 1 ? text + ending : text))
    .join('');
}

/** Touches only the lines that differ, so that the caret and the undo history keep their places in the rest. */
export function writeText(fragment: Y.XmlFragment, text: string): void {
  const ending = usualEnding(text);
  const lines = splitLines(text).map((line) => ({ text: line.text, ending: line.ending || ending }));
  const keys = (some: readonly Line[]): string[] => some.map((line) => `${line.ending}${line.text}`);
  const lineOf = (key: string): Line =>
    key.startsWith('\n') ? { text: key.slice(1), ending: '\n' } : { text: key.slice(2), ending: '\r\n' };
  for (const hunk of hunksBetween(keys(linesIn(fragment)), keys(lines)).toReversed()) {
    fragment.delete(hunk.from, hunk.to - hunk.from);
    fragment.insert(hunk.from, hunk.lines.map(lineOf).map(elementFor));
  }
}
