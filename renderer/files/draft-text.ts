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

const elementsIn = (fragment: Y.XmlFragment): Y.XmlElement[] =>
  fragment.toArray().filter((line) => line instanceof Y.XmlElement);
const linesIn = (fragment: Y.XmlFragment): Line[] => elementsIn(fragment).map(lineIn);

/** Gives what reads the text after an update. That looks again only at the lines that have changed. */
export function readerOf(fragment: Y.XmlFragment): () => string {
  const known = new WeakMap<object, Line>();
  fragment.observeDeep((events) => {
    for (const { target } of events as readonly Y.YEvent<Y.XmlFragment>[])
      for (const changed of [target, target.parent]) if (changed) known.delete(changed);
  });
  return () => {
    let [text, ending] = ['', ''];
    for (const element of elementsIn(fragment)) {
      let line = known.get(element);
      if (!line) known.set(element, (line = lineIn(element)));
      // The last line's ending is not written. It is only what the line gets once another follows it.
      text += ending + line.text;
      ({ ending } = line);
    }
    return text;
  };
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
