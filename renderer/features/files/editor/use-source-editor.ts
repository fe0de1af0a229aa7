import { Extension } from '@tiptap/core';
import Collaboration from '@tiptap/extension-collaboration';
import { Plugin, TextSelection, type EditorState } from '@tiptap/pm/state';
import { Decoration, DecorationSet } from '@tiptap/pm/view';
import { useEditor, type Editor } from '@tiptap/react';
import { useMemo } from 'react';
import { detectLineEnding } from '../../../../shared/base/text/lines.ts';
import type { FileDraft } from '../draft.ts';
import { Decorations } from './decorations.ts';
import { PlainTextInput } from './input.ts';
import { createSourceNodes, getEditorLines } from './schema.ts';

/** Marks the sheets that the next key can move the caret into, so that they stay laid out while off screen. */
function markSheetsNearCaret({ doc, selection }: EditorState): DecorationSet {
  const near: Decoration[] = [];
  doc.forEach((sheet, at, index) => {
    if (Math.abs(index - selection.$head.index(0)) <= 1)
      near.push(Decoration.node(at, at + sheet.nodeSize, { class: 'near-caret' }));
  });
  return DecorationSet.create(doc, near);
}

const NearCaret = Extension.create({
  name: 'nearCaret',
  addProseMirrorPlugins: () => [new Plugin({ props: { decorations: markSheetsNearCaret } })],
});

export function useSourceEditor(draft: FileDraft): Editor {
  const ending = useMemo(() => detectLineEnding(draft.state.getState().text), [draft]);
  return useEditor(
    {
      extensions: [
        ...createSourceNodes(ending),
        PlainTextInput,
        Decorations,
        NearCaret,
        Collaboration.configure({ fragment: draft.fragment }),
      ],
      enableCoreExtensions: { clipboardTextSerializer: false, keymap: false },
      enableInputRules: false,
      enablePasteRules: false,
      // The content security policy allows no injected styles.
      injectCSS: false,
      editorProps: {
        attributes: {
          class: 'source',
          role: 'textbox',
          'aria-multiline': 'true',
          'aria-label': draft.path,
          spellcheck: 'false',
          autocorrect: 'off',
          autocapitalize: 'off',
        },
        scrollMargin: 60,
      },
    },
    [draft],
  );
}

/** Selects columns of a line, counted from 0, and scrolls the line to the top of the screen. */
export function revealLine({ view }: Editor, line: number, from = 0, to = from): void {
  const target = getEditorLines(view.state.doc)[line];
  if (!target) return;
  const column = (at: number): number => target.at + 1 + Math.min(at, target.text.length);
  view.dispatch(view.state.tr.setSelection(TextSelection.create(view.state.doc, column(from), column(to))));
  const element = view.nodeDOM(target.at);
  if (element instanceof HTMLElement) element.scrollIntoView({ block: 'start' });
}
