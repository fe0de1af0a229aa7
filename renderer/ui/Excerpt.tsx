import './source.css';
import { Fragment, type ReactNode } from 'react';
import type { TextRange } from '../../shared/base/text/lines.ts';
import { markFencedLines } from '../../shared/base/text/markdown.ts';
import { joinSpans } from '../../shared/base/text/words.ts';
import { splitHiddenText } from '../../shared/review/inbox/reveal-hidden.ts';
import type { ContextLine } from '../../shared/sync/steward/difference.ts';
import { formatRawCharacter, getInlineStyles, getLineClass, RAW_CHARACTER } from './markdown-styles.ts';
import { enableKeyboardScroll } from './scrolling.ts';
import { useShowMore } from './use-show-more.tsx';

const INITIAL_LINES = 300;
const GUTTER_SIGNS: Partial<Record<ContextLine['mark'], string>> = { added: '+', removed: '−', gap: '⋯' };

const renderPlaceholder = (key: number, label: string): ReactNode => (
  <span key={key} className="raw-character">
    {label}
  </span>
);

/** Shows invisible and invalid characters as named placeholders. */
export function VisibleText({ text }: { text: string }): ReactNode {
  return text
    .split(RAW_CHARACTER)
    .map((part, index) =>
      index % 2 ? (
        renderPlaceholder(index, formatRawCharacter(part.charCodeAt(0)))
      ) : (
        <Fragment key={index}>
          {splitHiddenText(part).map((piece, at) => (piece.label ? renderPlaceholder(at, piece.label) : piece.text))}
        </Fragment>
      ),
    );
}

/** A line with nothing marked in it. */
export const toPlainLine = ({ line, text }: { line?: number; text: string }): ContextLine => ({
  mark: 'same',
  line,
  spans: [{ text, marked: false }],
});

/** A part of a line, and the element that marks it as changed. */
export interface TaggedSpan {
  readonly text: string;
  readonly tag?: 'ins' | 'del' | undefined;
  /** Whether it raised a flag. */
  readonly isFlagged?: boolean;
}

export const tagMarkedSpans = ({ mark, spans }: { mark: string; spans: ContextLine['spans'] }): TaggedSpan[] =>
  spans.map(({ text, marked }) => ({ text, tag: marked ? (mark === 'removed' ? 'del' : 'ins') : undefined }));

function locateSpans(spans: readonly TaggedSpan[]): (TextRange & TaggedSpan)[] {
  let offset = 0;
  return spans.map((span) => ({ ...span, from: offset, to: (offset += span.text.length) }));
}

/** The text of one line, styled as markdown source. */
export function LineText({ spans, isFenced }: { spans: readonly TaggedSpan[]; isFenced: boolean }): ReactNode {
  const text = joinSpans(spans);
  const styles = isFenced ? [] : getInlineStyles(text);
  return locateSpans(spans).map(({ from, to, tag: Tag = Fragment, isFlagged }, key) => {
    const inner = styles.flatMap((style) => [style.from, style.to]).filter((edge) => edge > from && edge < to);
    const edges = [...new Set([from, ...inner, to])];
    const pieces = edges.slice(0, -1).map((start, index) => (
      <span key={start} className={styles.find((style) => style.from <= start && start < style.to)?.className}>
        <VisibleText text={text.slice(start, edges[index + 1])} />
      </span>
    ));
    return <Tag key={key}>{isFlagged ? <mark>{pieces}</mark> : pieces}</Tag>;
  });
}

function Line({ line, fenced }: { line: ContextLine; fenced: boolean }): ReactNode {
  return (
    <div
      className={`line ${line.mark} ${getLineClass(joinSpans(line.spans), fenced)}`}
      data-number={GUTTER_SIGNS[line.mark] ?? line.line}
    >
      <LineText spans={tagMarkedSpans(line)} isFenced={fenced} />
    </div>
  );
}

/** Lines of a file, with added and removed words highlighted. */
export function Excerpt({ lines, label }: { lines: readonly ContextLine[]; label: string }): ReactNode {
  const [shown, more] = useShowMore(lines, INITIAL_LINES);
  const fenced = markFencedLines(shown.map(({ spans }) => joinSpans(spans)));
  return (
    <section ref={enableKeyboardScroll} className="source excerpt" aria-label={label}>
      {shown.map((line, index) => (
        <Line key={index} line={line} fenced={fenced[index] ?? false} />
      ))}
      {more}
    </section>
  );
}
