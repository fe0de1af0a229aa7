// Everything drawn over the source: markdown's styles, the cut, and what Find has found. None of it is in the document.
import { Extension } from '@tiptap/core';
import type { Node as DocNode } from '@tiptap/pm/model';
import { Plugin, PluginKey, type PluginView } from '@tiptap/pm/state';
import { Decoration, DecorationSet, type EditorView } from '@tiptap/pm/view';
import type { Cut, LineFate } from '../../../shared/boot/coverage.ts';
import { fencedLines } from '../../../shared/text/markdown.ts';
import { count, number } from '../../../shared/text/wording.ts';
import { commentedLines, inlineStyles, lineClass } from '../../ui/markdown-styles.ts';
import type { Match } from './find.ts';
import { sourceLines } from './schema.ts';

export interface Marks {
  readonly fates: readonly LineFate[];
  readonly cuts: readonly Cut[];
  readonly pinned: readonly number[];
  readonly matches: readonly Match[];
  readonly current?: Match | undefined;
  /** The lines that are dressed. Dressing all of a long file would double the cost of a key. */
  readonly reach: readonly [first: number, last: number];
}

interface Dressed extends Marks {
  readonly decorations: DecorationSet;
}

const MARGIN_LINES = 60;
const key = new PluginKey<Dressed>('dressing');

function cutNotice({ lastLine, firstLine, characters, digested }: Cut): string {
  const lost = count(characters, 'character');
  if (digested) return `From here to line ${number(lastLine)} only the amber lines arrive, in a digest · ${lost} lost`;
  return firstLine === lastLine
    ? `The agent misses ${lost} of this line`
    : `The agent reads nothing from here to line ${number(lastLine)} · ${lost}`;
}

function noticeElement(text: string): HTMLElement {
  const notice = document.createElement('div');
  notice.className = 'cut-notice';
  notice.textContent = text;
  return notice;
}

function dress(doc: DocNode, marks: Marks): Dressed {
  const lines = sourceLines(doc);
  const fenced = fencedLines(lines.map((line) => line.text));
  const commented = commentedLines(lines.map((line) => line.text));
  const [first, last] = marks.reach;
  const decorations: Decoration[] = [];
  const inline = (line: number, from: number, to: number, className: string): void => {
    const { at = 0, text = '' } = lines[line] ?? {};
    if (from < text.length)
      decorations.push(Decoration.inline(at + 1 + from, at + 1 + Math.min(to, text.length), { class: className }));
  };

  lines.slice(first, last + 1).forEach(({ text, at }, offset) => {
    const index = first + offset;
    const { fate = 'kept', lost = [] } = marks.fates[index] ?? {};
    const className =
      `${lineClass(text, fenced[index] ?? false)} ${fate === 'kept' ? '' : `fate-${fate}`} ${marks.pinned.includes(index) ? 'pinned' : ''}`.trim();
    if (className) decorations.push(Decoration.node(at, at + text.length + 2, { class: className }));
    if (commented.has(index) && !fenced[index]) inline(index, 0, `${text}-->`.indexOf('-->') + 3, 'md-comment');
    else if (!fenced[index])
      for (const style of inlineStyles(text)) inline(index, style.from, style.to, style.className);
    for (const range of lost) inline(index, range.from, range.to, 'lost');
  });
  for (const match of marks.matches) {
    if (match.line >= first && match.line <= last)
      inline(match.line, match.from, match.to, match === marks.current ? 'found current' : 'found');
  }
  for (const cut of marks.cuts) {
    const [line, text] = [lines[cut.firstLine - 1], cutNotice(cut)];
    if (line)
      decorations.push(
        Decoration.widget(line.at, () => noticeElement(text), { key: text, side: -1, ignoreSelection: true }),
      );
  }
  // Building the set costs lines times decorations, so the lines below the last one are left out.
  const end = decorations.reduce((most, { to }) => Math.max(most, to), 0);
  return { ...marks, decorations: DecorationSet.create(doc.cut(0, Math.min(doc.content.size, end + 1)), decorations) };
}

export function setMarks(view: EditorView, marks: Partial<Marks>): void {
  view.dispatch(view.state.tr.setMeta(key, marks));
}

/** Moves the dressed stretch along with what is on screen. */
function followScrolling(view: EditorView): PluginView {
  let frame = 0;
  function follow(): void {
    const lines = view.dom.children;
    const firstBelow = (y: number): number => {
      let [low, high] = [0, lines.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((lines[middle]?.getBoundingClientRect().bottom ?? 0) < y) low = middle + 1;
        else high = middle;
      }
      return low;
    };
    const [top, bottom] = [firstBelow(0), firstBelow(innerHeight)];
    const [first = 0, last = 0] = key.getState(view.state)?.reach ?? [];
    const isNearEdge = (first > 0 && top - first < MARGIN_LINES / 2) || last - bottom < MARGIN_LINES / 2;
    if (isNearEdge && view.dom.offsetParent)
      setMarks(view, { reach: [Math.max(0, top - MARGIN_LINES), bottom + MARGIN_LINES] });
  }
  const soon = (): void => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(follow);
  };
  addEventListener('scroll', soon, { capture: true, passive: true });
  addEventListener('resize', soon);
  return {
    destroy() {
      cancelAnimationFrame(frame);
      removeEventListener('scroll', soon, { capture: true });
      removeEventListener('resize', soon);
    },
  };
}

export const Dressing = Extension.create({
  name: 'dressing',
  addProseMirrorPlugins: () => [
    new Plugin<Dressed>({
      key,
      view: followScrolling,
      props: { decorations: (state) => key.getState(state)?.decorations },
      state: {
        init: (_, { doc }) =>
          dress(doc, { fates: [], cuts: [], pinned: [], matches: [], reach: [0, 2 * MARGIN_LINES] }),
        apply(tr, dressed) {
          const marks = tr.getMeta(key) as Partial<Marks> | undefined;
          return marks || tr.docChanged ? dress(tr.doc, { ...dressed, ...marks }) : dressed;
        },
      },
    }),
  ],
});
