// Everything drawn over the source: markdown's styles, the cut, and what Find has found. None of it is in the document.
import { Extension } from '@tiptap/core';
import type { Node as DocNode } from '@tiptap/pm/model';
import { Plugin, PluginKey, type PluginView, type Transaction } from '@tiptap/pm/state';
import { ReplaceStep } from '@tiptap/pm/transform';
import { Decoration, DecorationSet, type EditorView } from '@tiptap/pm/view';
import { firstPassing } from '../../../../shared/base/group-by.ts';
import type { Range } from '../../../../shared/base/text/lines.ts';
import { fencedLines } from '../../../../shared/base/text/markdown.ts';
import { count, number } from '../../../../shared/base/text/wording.ts';
import type { Cut, LineFate } from '../../../../shared/runtimes/common/boot/coverage.ts';
import { commentedLines, inlineStyles, lineClass } from '../../../ui/markdown-styles.ts';
import { linesBefore, placedLines, textOf, type PlacedLine } from './schema.ts';

export interface Match extends Range {
  /** Counted from 0. `from` and `to` are columns. */
  readonly line: number;
}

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
  /** By line. */
  readonly fenced: readonly boolean[];
  readonly commented: ReadonlySet<number>;
}

const MARGIN_LINES = 40;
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

function decorationsOf({ text, at }: PlacedLine, index: number, marks: Omit<Dressed, 'decorations'>): Decoration[] {
  const [isFenced = false, { fate = 'kept', lost = [] } = {}] = [marks.fenced[index], marks.fates[index]];
  const className =
    `${lineClass(text, isFenced)} ${fate === 'kept' ? '' : `fate-${fate}`} ${marks.pinned.includes(index) ? 'pinned' : ''}`.trim();
  const comment = marks.commented.has(index) && [
    { from: 0, to: `${text}-->`.indexOf('-->') + 3, className: 'md-comment' },
  ];
  const styles = [
    ...(isFenced ? [] : comment || inlineStyles(text)),
    ...lost.map((range) => ({ ...range, className: 'lost' })),
    ...marks.matches
      .filter(({ line }) => line === index)
      .map((match) => ({ ...match, className: match === marks.current ? 'found current' : 'found' })),
  ];
  return [
    Decoration.node(at, at + text.length + 2, { class: className, 'data-number': String(index + 1) }),
    ...styles.flatMap(({ from, to, className: name }) =>
      from < text.length ? Decoration.inline(at + 1 + from, at + 1 + Math.min(to, text.length), { class: name }) : [],
    ),
  ];
}

function dress(doc: DocNode, given: Marks): Dressed {
  const lines = placedLines(doc);
  const texts = lines.map((line) => line.text);
  const marks = { ...given, fenced: fencedLines(texts), commented: commentedLines(texts) };
  const [first, last] = marks.reach;
  const decorations = lines
    .slice(first, last + 1)
    .flatMap((line, offset) => decorationsOf(line, first + offset, marks));
  for (const cut of marks.cuts) {
    const [line, text] = [lines[cut.firstLine - 1], cutNotice(cut)];
    if (line)
      decorations.push(
        Decoration.widget(line.at, () => noticeElement(text), { key: text, side: -1, ignoreSelection: true }),
      );
  }
  return { ...marks, decorations: DecorationSet.create(doc, decorations) };
}

const BEARS_ON_OTHERS = /```|~~~|<!--|-->/;

/** For the usual key, which changes one line and the look of no other. Undefined for any other change. */
function redress({ steps: [step, another], before, doc, mapping }: Transaction, dressed: Dressed): Dressed | undefined {
  if (!(step instanceof ReplaceStep) || another) return undefined;
  const [$from, $to, $end] = [before.resolve(step.from), before.resolve(step.to), doc.resolve(mapping.map(step.to))];
  if (!$from.parent.isTextblock || !$from.sameParent($to) || $end.start() !== $from.start()) return undefined;
  const [index, at, text] = [linesBefore(doc, $from.index(0)) + $from.index(1), $from.before(), textOf($end.parent)];
  if ([text, textOf($from.parent)].some((each) => BEARS_ON_OTHERS.test(each))) return undefined;
  const moved = dressed.decorations.map(mapping, doc);
  const old = moved.find(at + 1, at + text.length + 1);
  return { ...dressed, decorations: moved.remove(old).add(doc, decorationsOf({ text, at }, index, dressed)) };
}

export function setMarks(view: EditorView, marks: Partial<Marks>): void {
  // A key may have moved the caret with its event still to come. Redrawing would then put the caret back.
  document.dispatchEvent(new Event('selectionchange'));
  view.dispatch(view.state.tr.setMeta(key, marks));
}

const firstReaching = (elements: ArrayLike<Element>, y: number): number =>
  firstPassing(elements.length, (at) => (elements[at]?.getBoundingClientRect().bottom ?? 0) >= y);

/** The sheet is found first, since the lines of one that is off the screen have no place yet. */
function lineAtHeight({ dom, state }: EditorView, y: number): number {
  const sheet = firstReaching(dom.children, y);
  return linesBefore(state.doc, sheet) + firstReaching(dom.children[sheet]?.children ?? [], y);
}

/** Moves the dressed stretch along with what is on screen. */
function followScrolling(view: EditorView): PluginView {
  let frame = 0;
  function follow(): void {
    const [top, bottom] = [lineAtHeight(view, 0), lineAtHeight(view, innerHeight)];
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
          dress(doc, { fates: [], cuts: [], pinned: [], matches: [], reach: [0, 3 * MARGIN_LINES] }),
        apply(tr, dressed) {
          const marks = tr.getMeta(key) as Partial<Marks> | undefined;
          if (!marks && !tr.docChanged) return dressed;
          return (marks ? undefined : redress(tr, dressed)) ?? dress(tr.doc, { ...dressed, ...marks });
        },
      },
    }),
  ],
});
