// Marks the sheets that the next key can take the caret into, so that they stay laid out while they are off the screen.
import { Extension } from '@tiptap/core';
import { Plugin, type EditorState } from '@tiptap/pm/state';
import { Decoration, DecorationSet } from '@tiptap/pm/view';

function decorations({ doc, selection }: EditorState): DecorationSet {
  const near: Decoration[] = [];
  doc.forEach((sheet, at, index) => {
    if (Math.abs(index - selection.$head.index(0)) <= 1)
      near.push(Decoration.node(at, at + sheet.nodeSize, { class: 'near-caret' }));
  });
  return DecorationSet.create(doc, near);
}

export const NearCaret = Extension.create({
  name: 'nearCaret',
  addProseMirrorPlugins: () => [new Plugin({ props: { decorations } })],
});
