import './source.css';
import { Fragment, type ReactNode } from 'react';
import type { TextRange } from '../../shared/base/text/lines.ts';
import { markFencedLines } from '../../shared/base/text/markdown.ts';
import type { MarkedSpan } from '../../shared/base/text/words.ts';
import { splitHiddenText } from '../../shared/review/inbox/reveal-hidden.ts';
import type { ContextLine } from '../../shared/sync/steward/change.ts';
import { formatRawCharacter, getInlineStyles, getLineClass, RAW_CHARACTER } from './markdown-styles.ts';
import { enableKeyboardScroll } from './scrolling.ts';
import { useShowMore } from './use-show-more.tsx';

const INITIAL_LINES = 300;
const GUTTER_SIGNS: Partial<Record<ContextLine['mark'], string>> = { added: '+', removed: '−', pending: '·', gap: '⋯' };
const MARK_TOOLTIPS: Partial<Record<ContextLine['mark'], string>> = { pending: 'Part of another undecided change' };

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

const getLineText = (line: ContextLine): string => line.spans.map((span) => span.text).join('');

function locateSpans(spans: readonly MarkedSpan[]): (TextRange & { marked: boolean })[] {
  let offset = 0;
  return spans.map(({ text, marked }) => ({ from: offset, to: (offset += text.length), marked }));
}

function Line({ line, fenced }: { line: ContextLine; fenced: boolean }): ReactNode {
  const text = getLineText(line);
  const styles = fenced ? [] : getInlineStyles(text);
  const Mark = line.mark === 'removed' ? 'del' : 'ins';

  return (
    <div
      className={`line ${line.mark} ${getLineClass(text, fenced)}`}
      data-number={GUTTER_SIGNS[line.mark] ?? line.line}
      title={MARK_TOOLTIPS[line.mark]}
    >
      {locateSpans(line.spans).map(({ from, to, marked }) => {
        const inner = styles.flatMap((style) => [style.from, style.to]).filter((edge) => edge > from && edge < to);
        const edges = [...new Set([from, ...inner, to])];
        const pieces = edges.slice(0, -1).map((start, index) => (
          <span key={start} className={styles.find((style) => style.from <= start && start < style.to)?.className}>
            <VisibleText text={text.slice(start, edges[index + 1])} />
          </span>
        ));
        return marked ? <Mark key={from}>{pieces}</Mark> : <Fragment key={from}>{pieces}</Fragment>;
      })}
    </div>
  );
}

/** Lines of a file, with added and removed words highlighted. */
export function Excerpt({ lines, label }: { lines: readonly ContextLine[]; label: string }): ReactNode {
  const [shown, more] = useShowMore(lines, INITIAL_LINES);
  const fenced = markFencedLines(shown.map(getLineText));
  return (
    <section ref={enableKeyboardScroll} className="source excerpt" aria-label={label}>
      {shown.map((line, index) => (
        <Line key={index} line={line} fenced={fenced[index] ?? false} />
      ))}
      {more}
    </section>
  );
}
