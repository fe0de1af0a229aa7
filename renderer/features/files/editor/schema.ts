// The file is the document: each source line is a node that holds its literal markdown, and nothing is ever serialized.
import { Node } from '@tiptap/core';
import type { Node as DocNode } from '@tiptap/pm/model';
import { rawCharacterLabel } from '../../../ui/markdown-styles.ts';
import { LINE, RAW, SHEET } from '../draft-text.ts';

const Sheets = Node.create({ name: 'doc', topNode: true, content: `${SHEET}+` });
const Sheet = Node.create({ name: SHEET, content: `${LINE}+`, renderHTML: () => ['div', { class: 'sheet' }, 0] });
const Text = Node.create({ name: 'text', group: 'inline' });

const Line = Node.create<{ ending: string }>({
  name: LINE,
  addOptions: () => ({ ending: '\n' }),
  content: 'inline*',
  marks: '',
  whitespace: 'pre',
  addAttributes() {
    return { ending: { default: this.options.ending, rendered: false } };
  },
  parseHTML: () => [{ tag: 'div', preserveWhitespace: 'full' }],
  renderHTML: () => ['div', { class: 'line' }, 0],
});

const Raw = Node.create({
  name: RAW,
  group: 'inline',
  inline: true,
  atom: true,
  selectable: false,
  addAttributes: () => ({ code: { default: '0', rendered: false } }),
  renderHTML: ({ node }) => [
    'span',
    { class: 'raw-character', title: 'Kept exactly as the file has it' },
    rawCharacterLabel(Number(node.attrs.code)),
  ],
});

/** `ending` is for a line that the editor makes by itself, as when all the text is deleted. */
export const sourceNodes = (ending: string): Node[] => [Sheets, Sheet, Line.configure({ ending }), Text, Raw];

export const rawText = (node: DocNode): string => String.fromCharCode(Number(node.attrs.code));

export interface PlacedLine {
  readonly text: string;
  /** The position before its node. A column of the text is one position, raw characters included. */
  readonly at: number;
}

const texts = new WeakMap<DocNode, string>();
const documents = new WeakMap<DocNode, PlacedLine[]>();

export function textOf(line: DocNode): string {
  const text = texts.get(line) ?? line.textBetween(0, line.content.size, '', rawText);
  texts.set(line, text);
  return text;
}

export function placedLines(doc: DocNode): readonly PlacedLine[] {
  const lines = documents.get(doc) ?? [];
  if (lines.length > 0) return lines;
  doc.forEach((sheet, start) => sheet.forEach((line, at) => lines.push({ text: textOf(line), at: start + 1 + at })));
  documents.set(doc, lines);
  return lines;
}

/** How many lines the sheets before this one hold. */
export const linesBefore = (doc: DocNode, sheet: number): number =>
  doc.children.slice(0, sheet).reduce((sum, { childCount }) => sum + childCount, 0);
