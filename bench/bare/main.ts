// The baseline for the keystroke benchmark: plain Tiptap, with the same lines and the same font.
import '@fontsource-variable/inter/wght.css';
import { Editor, Node } from '@tiptap/core';

const text = await (await fetch('text.md')).text();
const element = document.body.appendChild(document.createElement('div'));
element.style.cssText = "height: 700px; width: 660px; overflow: auto; font: 14px/26px 'Inter Variable'";

export const editor = new Editor({
  element,
  extensions: [
    Node.create({ name: 'doc', topNode: true, content: 'line+' }),
    Node.create({
      name: 'line',
      content: 'text*',
      renderHTML: () => ['div', { class: 'line' }, 0],
      parseHTML: () => [{ tag: 'div' }],
    }),
    Node.create({ name: 'text' }),
  ],
  content: {
    type: 'doc',
    content: text.split('\n').map((line) => ({ type: 'line', content: line ? [{ type: 'text', text: line }] : [] })),
  },
});
