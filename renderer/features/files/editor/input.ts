// Handles Enter, delete, copy and paste as plain text. The defaults would lose blank lines and line endings.
import { Extension } from '@tiptap/core';
import { Fragment, Slice, type ResolvedPos } from '@tiptap/pm/model';
import { Plugin, Selection, TextSelection, type Transaction } from '@tiptap/pm/state';
import type { EditorView } from '@tiptap/pm/view';
import { splitLineTexts, type TextRange } from '../../../../shared/base/text/lines.ts';
import { RAW_CHARACTER } from '../../../ui/markdown-styles.ts';
import { LINE_NODE, RAW_NODE } from '../draft-text.ts';
import { getRawCharacter } from './schema.ts';

/** New lines get the line ending of the line that they are inserted into. */
function textToSlice(text: string, $at: ResolvedPos): Slice {
  const { schema } = $at.doc.type;
  const { attrs } = Selection.near($at).$from.parent;
  const lines = splitLineTexts(text).map((line) => {
    const parts = line.split(RAW_CHARACTER).flatMap((part, index) => {
      if (index % 2) return [schema.node(RAW_NODE, { code: String(part.charCodeAt(0)) })];
      return part ? [schema.text(part)] : [];
    });
    return schema.node(LINE_NODE, attrs, parts);
  });
  return new Slice(Fragment.from(lines), 1, 1);
}

/**
 * Deletes a range that ends in a later sheet, without joining the two sheets. On a join, Yjs would recreate the second
 * sheet's lines, and an undo would then remove whatever was merged into them since.
 */
function deleteAcrossSheets(tr: Transaction, $from: ResolvedPos, $to: ResolvedPos): void {
  if ($to.indexAfter(1) === $to.node(1).childCount) tr.delete($from.after(1), $to.after(1));
  else tr.delete($to.start(1), $to.after()).delete($from.after(1), $to.before(1));
  tr.replace($from.pos, $from.end(1) - 1, new Slice($to.parent.content.cut($to.parentOffset), 0, 0));
}

/** Replaces a range, by default the selection. The text after the range keeps its line ending. */
function insertText(view: EditorView, text: string, range: TextRange = view.state.selection): true {
  const { tr, doc } = view.state;
  const { $from, $to } = TextSelection.between(doc.resolve(range.from), doc.resolve(range.to));
  const isAcross = $from.index(0) !== $to.index(0);
  if (isAcross) deleteAcrossSheets(tr, $from, $to);
  const slice = textToSlice(text, $from);
  const $end = tr.replace($from.pos, isAcross ? $from.pos : $to.pos, slice).doc.resolve($from.pos + slice.size);
  const { attrs } = $to.parent;
  if ($end.parent.attrs.ending !== attrs.ending) tr.setNodeAttribute($end.before(), 'ending', attrs.ending);
  view.dispatch(tr.setSelection(TextSelection.create(tr.doc, $end.pos)).scrollIntoView());
  return true;
}

/** Deletes the selection, or the line break next to the caret. Deleting a character is left to the browser. */
function deleteAtCaret(view: EditorView, direction: -1 | 1): boolean {
  const { selection, doc } = view.state;
  if (!selection.empty) return insertText(view, '');
  const { parentOffset, parent, pos } = selection.$from;
  if (parentOffset !== (direction < 0 ? 0 : parent.content.size)) return false;
  const beyond = Selection.findFrom(doc.resolve(pos + direction), direction, true)?.head ?? pos;
  return insertText(view, '', { from: Math.min(pos, beyond), to: Math.max(pos, beyond) });
}

/** The clipboard cannot store bytes that are not UTF-8, so the exact text of the last copy is kept here. */
let lastCopied = '';
const toClipboardText = (text: string): string => text.replace(/\p{Surrogate}/gu, '\ufffd').replaceAll('\r\n', '\n');
const toPlainText = (content: Fragment): string => content.textBetween(0, content.size, '\n', getRawCharacter);
const copySlice = ({ content }: Slice): string => (lastCopied = toPlainText(content));

/** Moves the selection to where it was dropped. The default would join the sheets that it spans. */
function moveSelection(view: EditorView, event: DragEvent): true {
  const { selection, doc } = view.state;
  const target = view.posAtCoords({ left: event.clientX, top: event.clientY });
  const $at = target && Selection.near(doc.resolve(target.pos)).$head;
  const { from, to, $to } = selection;
  if (!$at || ($at.pos >= from && $at.pos <= to)) return true;
  const { content } = selection.content();
  insertText(view, '');
  // The rest of the selection's last line joins its first, which may be in another sheet.
  const removed = $at.sameParent($to) ? to - from : doc.content.size - view.state.doc.content.size;
  const at = $at.pos < from ? $at.pos : $at.pos - removed;
  view.focus();
  return insertText(view, toPlainText(content), { from: at, to: at });
}

export const PlainTextInput = Extension.create({
  name: 'plainInput',
  priority: 1_000,

  addKeyboardShortcuts() {
    const { editor } = this;
    const withAnyModifier = (key: string, run: () => boolean): [string, () => boolean][] =>
      ['', 'Shift-', 'Mod-', 'Alt-'].map((modifier) => [modifier + key, run]);
    return Object.fromEntries([
      ...withAnyModifier('Enter', () => insertText(editor.view, '\n')),
      ...withAnyModifier('Backspace', () => deleteAtCaret(editor.view, -1)),
      ...withAnyModifier('Delete', () => deleteAtCaret(editor.view, 1)),
      ['Mod-a', () => editor.commands.setTextSelection({ from: 0, to: editor.state.doc.content.size })],
    ]);
  },

  addProseMirrorPlugins: () => [
    new Plugin({
      props: {
        clipboardTextSerializer: copySlice,
        clipboardTextParser: textToSlice,
        handlePaste(view, event) {
          const text = event.clipboardData?.getData('text/plain');
          return text
            ? insertText(view, toClipboardText(text) === toClipboardText(lastCopied) ? lastCopied : text)
            : true;
        },
        handleDrop: (view, event, _slice, moved) => !moved || moveSelection(view, event),
        handleTextInput: (view, from, to, text) =>
          !view.state.doc.resolve(from).sameParent(view.state.doc.resolve(to)) && insertText(view, text, { from, to }),
        handleDOMEvents: {
          compositionstart(view) {
            const { $from, $to } = view.state.selection;
            if (!$from.sameParent($to)) insertText(view, '');
            return false;
          },
          cut(view, event) {
            if (view.state.selection.empty) return false;
            event.clipboardData?.setData('text/plain', copySlice(view.state.selection.content()));
            event.preventDefault();
            return insertText(view, '');
          },
          beforeinput(view, event) {
            if (event.inputType !== 'insertText' || !event.data?.includes('\n')) return false;
            event.preventDefault();
            return insertText(view, event.data);
          },
        },
      },
    }),
  ],
});
