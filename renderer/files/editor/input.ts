// Enter, copy, paste and drop, as plain text. The defaults would lose blank lines and line endings.
import { Extension } from '@tiptap/core';
import { Fragment, Slice, type ResolvedPos } from '@tiptap/pm/model';
import { Plugin, Selection } from '@tiptap/pm/state';
import type { EditorView } from '@tiptap/pm/view';
import { lineTexts } from '../../../shared/text/lines.ts';
import { RAW_CHARACTER } from '../../ui/markdown-styles.ts';
import { LINE, RAW } from '../draft-text.ts';
import { rawText } from './schema.ts';

/** New lines take the ending of the line that they go into. */
function sliceOf(text: string, $at: ResolvedPos): Slice {
  const { schema } = $at.doc.type;
  const { attrs } = $at.depth > 0 ? $at.parent : $at.doc.child(0);
  const lines = lineTexts(text).map((line) => {
    const parts = line.split(RAW_CHARACTER).flatMap((part, index) => {
      if (index % 2) return [schema.node(RAW, { code: String(part.charCodeAt(0)) })];
      return part ? [schema.text(part)] : [];
    });
    return schema.node(LINE, attrs, parts);
  });
  return new Slice(Fragment.from(lines), 1, 1);
}

function insert(view: EditorView, text: string): true {
  const { selection, tr } = view.state;
  const slice = sliceOf(text, selection.$from);
  const [from, to] = [Math.max(1, selection.from), Math.min(tr.doc.content.size - 1, selection.to)];
  tr.replace(from, to, slice).setSelection(Selection.near(tr.doc.resolve(from + slice.size)));
  view.dispatch(tr.scrollIntoView());
  return true;
}

export const PlainInput = Extension.create({
  name: 'plainInput',
  priority: 1_000,

  addKeyboardShortcuts() {
    const newLine = (): boolean => insert(this.editor.view, '\n');
    return { Enter: newLine, 'Shift-Enter': newLine, 'Mod-Enter': newLine };
  },

  addProseMirrorPlugins: () => [
    new Plugin({
      props: {
        clipboardTextSerializer: ({ content }) => content.textBetween(0, content.size, '\n', rawText),
        clipboardTextParser: sliceOf,
        handlePaste(view, event) {
          const text = event.clipboardData?.getData('text/plain');
          return text ? insert(view, text) : true;
        },
        handleDrop: (_view, _event, _slice, moved) => !moved,
        handleDOMEvents: {
          beforeinput(view, event) {
            if (event.inputType !== 'insertText' || !event.data?.includes('\n')) return false;
            event.preventDefault();
            return insert(view, event.data);
          },
        },
      },
    }),
  ],
});
