// The editor's document is the source itself: each line is a node with its literal markdown, which is never reformatted.
import { Node } from '@tiptap/core';
import type { Node as DocNode } from '@tiptap/pm/model';
import { memoizeWeak } from '../../../../shared/base/memoize.ts';
import { formatRawCharacter } from '../../../ui/markdown-styles.ts';
import { LINE_NODE, RAW_NODE, SHEET_NODE } from '../draft-text.ts';

const Sheets = Node.create({ name: 'doc', topNode: true, content: `${SHEET_NODE}+` });
const Sheet = Node.create({
  name: SHEET_NODE,
  content: `${LINE_NODE}+`,
  renderHTML: () => ['div', { class: 'sheet' }, 0],
});
const Text = Node.create({ name: 'text', group: 'inline' });

const Line = Node.create<{ ending: string }>({
  name: LINE_NODE,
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
  name: RAW_NODE,
  group: 'inline',
  inline: true,
  atom: true,
  selectable: false,
  addAttributes: () => ({ code: { default: '0', rendered: false } }),
  renderHTML: ({ node }) => [
    'span',
    { class: 'raw-character', title: 'This character is kept exactly as it is in the file' },
    formatRawCharacter(Number(node.attrs.code)),
  ],
});

/** `ending` is for lines that the editor creates itself, for example when all text is deleted. */
export const createSourceNodes = (ending: string): Node[] => [Sheets, Sheet, Line.configure({ ending }), Text, Raw];

export const getRawCharacter = (node: DocNode): string => String.fromCharCode(Number(node.attrs.code));

export interface EditorLine {
  readonly text: string;
  /** The position before the line's node. Each column, including a raw character, takes one position. */
  readonly at: number;
}

export const getLineText = memoizeWeak((line: DocNode) => line.textBetween(0, line.content.size, '', getRawCharacter));

export const getEditorLines = memoizeWeak((doc: DocNode): readonly EditorLine[] => {
  const lines: EditorLine[] = [];
  doc.forEach((sheet, start) =>
    sheet.forEach((line, at) => lines.push({ text: getLineText(line), at: start + 1 + at })),
  );
  return lines;
});

export const countLinesBeforeSheet = (doc: DocNode, sheet: number): number =>
  doc.children.slice(0, sheet).reduce((sum, { childCount }) => sum + childCount, 0);
