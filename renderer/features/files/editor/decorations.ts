// Everything drawn over the source: markdown styles, cuts and Find's matches. None of it is part of the document.
import { Extension } from '@tiptap/core';
import type { Node as DocNode } from '@tiptap/pm/model';
import { Plugin, PluginKey, type PluginView, type Transaction } from '@tiptap/pm/state';
import { ReplaceStep } from '@tiptap/pm/transform';
import { Decoration, DecorationSet, type EditorView } from '@tiptap/pm/view';
import { binarySearch } from '../../../../shared/base/collections.ts';
import { formatNumber, pluralize } from '../../../../shared/base/text/format.ts';
import type { TextRange } from '../../../../shared/base/text/lines.ts';
import { markFencedLines } from '../../../../shared/base/text/markdown.ts';
import type { CutRange, LineCoverage } from '../../../../shared/runtimes/common/boot/coverage.ts';
import { findCommentedLines, getInlineStyles, getLineClass } from '../../../ui/markdown-styles.ts';
import { countLinesBeforeSheet, getEditorLines, getLineText, type EditorLine } from './schema.ts';

export interface FindMatch extends TextRange {
  /** Counted from 0. `from` and `to` are columns. */
  readonly line: number;
}

export interface EditorMarks {
  readonly fates: readonly LineCoverage[];
  readonly cuts: readonly CutRange[];
  readonly pinned: readonly number[];
  readonly matches: readonly FindMatch[];
  readonly current?: FindMatch | undefined;
  /** The lines that are decorated. Decorating all of a long file would double the time that a keystroke takes. */
  readonly range: readonly [first: number, last: number];
}

interface DecorationState extends EditorMarks {
  readonly decorations: DecorationSet;
  /** For each line, whether it is in a code block. */
  readonly fenced: readonly boolean[];
  readonly commented: ReadonlySet<number>;
}

const MARGIN_LINES = 40;
const pluginKey = new PluginKey<DecorationState>('decorations');

function describeCut({ lastLine, firstLine, characters, digested }: CutRange): string {
  const lost = pluralize(characters, 'character');
  if (digested)
    return `From here to line ${formatNumber(lastLine)} only the amber lines load, in a digest · ${lost} cut`;
  return firstLine === lastLine
    ? `The agent misses ${lost} of this line`
    : `The agent reads nothing from here to line ${formatNumber(lastLine)} · ${lost}`;
}

function createNoticeElement(text: string): HTMLElement {
  const notice = document.createElement('div');
  notice.className = 'cut-notice';
  notice.textContent = text;
  return notice;
}

function decorateLine(
  { text, at }: EditorLine,
  index: number,
  marks: Omit<DecorationState, 'decorations'>,
): Decoration[] {
  const [isFenced = false, { fate = 'kept', lost = [] } = {}] = [marks.fenced[index], marks.fates[index]];
  const className =
    `${getLineClass(text, isFenced)} ${fate === 'kept' ? '' : `fate-${fate}`} ${marks.pinned.includes(index) ? 'pinned' : ''}`.trim();
  const comment = marks.commented.has(index) && [
    { from: 0, to: `${text}-->`.indexOf('-->') + 3, className: 'md-comment' },
  ];
  const styles = [
    ...(isFenced ? [] : comment || getInlineStyles(text)),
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

function decorateDocument(doc: DocNode, editorMarks: EditorMarks): DecorationState {
  const lines = getEditorLines(doc);
  const texts = lines.map((line) => line.text);
  const marks = { ...editorMarks, fenced: markFencedLines(texts), commented: findCommentedLines(texts) };
  const [first, last] = marks.range;
  const decorations = lines.slice(first, last + 1).flatMap((line, offset) => decorateLine(line, first + offset, marks));
  for (const cut of marks.cuts) {
    const [line, text] = [lines[cut.firstLine - 1], describeCut(cut)];
    if (line)
      decorations.push(
        Decoration.widget(line.at, () => createNoticeElement(text), { key: text, side: -1, ignoreSelection: true }),
      );
  }
  return { ...marks, decorations: DecorationSet.create(doc, decorations) };
}

const MULTILINE_SYNTAX = /```|~~~|<!--|-->/;

/** The fast path for a keystroke that affects only one line. Returns undefined for any other change. */
function redecorateLine(
  { steps: [step, another], before, doc, mapping }: Transaction,
  current: DecorationState,
): DecorationState | undefined {
  if (!(step instanceof ReplaceStep) || another) return undefined;
  const [$from, $to, $end] = [before.resolve(step.from), before.resolve(step.to), doc.resolve(mapping.map(step.to))];
  if (!$from.parent.isTextblock || !$from.sameParent($to) || $end.start() !== $from.start()) return undefined;
  const index = countLinesBeforeSheet(doc, $from.index(0)) + $from.index(1);
  const [at, text] = [$from.before(), getLineText($end.parent)];
  if ([text, getLineText($from.parent)].some((each) => MULTILINE_SYNTAX.test(each))) return undefined;
  const moved = current.decorations.map(mapping, doc);
  const old = moved.find(at + 1, at + text.length + 1);
  return { ...current, decorations: moved.remove(old).add(doc, decorateLine({ text, at }, index, current)) };
}

export function setMarks(view: EditorView, marks: Partial<EditorMarks>): void {
  // A key may have moved the caret before its event has fired. Redrawing would then move the caret back.
  document.dispatchEvent(new Event('selectionchange'));
  view.dispatch(view.state.tr.setMeta(pluginKey, marks));
}

const findElementAtHeight = (elements: ArrayLike<Element>, y: number): number =>
  binarySearch(elements.length, (at) => (elements[at]?.getBoundingClientRect().bottom ?? 0) >= y);

/** Finds the sheet first, because the lines of an off-screen sheet are not laid out. */
function findLineAtHeight({ dom, state }: EditorView, y: number): number {
  const sheet = findElementAtHeight(dom.children, y);
  return countLinesBeforeSheet(state.doc, sheet) + findElementAtHeight(dom.children[sheet]?.children ?? [], y);
}

/** Moves the decorated range of lines as the user scrolls. */
function followScrolling(view: EditorView): PluginView {
  let frame = 0;
  function follow(): void {
    const [top, bottom] = [findLineAtHeight(view, 0), findLineAtHeight(view, innerHeight)];
    const [first = 0, last = 0] = pluginKey.getState(view.state)?.range ?? [];
    const isNearEdge = (first > 0 && top - first < MARGIN_LINES / 2) || last - bottom < MARGIN_LINES / 2;
    if (isNearEdge && view.dom.offsetParent)
      setMarks(view, { range: [Math.max(0, top - MARGIN_LINES), bottom + MARGIN_LINES] });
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

export const Decorations = Extension.create({
  name: 'decorations',
  addProseMirrorPlugins: () => [
    new Plugin<DecorationState>({
      key: pluginKey,
      view: followScrolling,
      props: { decorations: (state) => pluginKey.getState(state)?.decorations },
      state: {
        init: (_, { doc }) =>
          decorateDocument(doc, { fates: [], cuts: [], pinned: [], matches: [], range: [0, 3 * MARGIN_LINES] }),
        apply(tr, current) {
          const marks = tr.getMeta(pluginKey) as Partial<EditorMarks> | undefined;
          if (!marks && !tr.docChanged) return current;
          return (
            (marks ? undefined : redecorateLine(tr, current)) ?? decorateDocument(tr.doc, { ...current, ...marks })
          );
        },
      },
    }),
  ],
});
