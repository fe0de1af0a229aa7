import './source.css';
import { Fragment, type ReactNode } from 'react';
import type { Range } from '../../shared/base/text/lines.ts';
import { fencedLines } from '../../shared/base/text/markdown.ts';
import type { Span } from '../../shared/base/text/words.ts';
import { piecesOf } from '../../shared/review/inbox/visible.ts';
import type { ContextLine } from '../../shared/sync/steward/change.ts';
import { inlineStyles, lineClass, RAW_CHARACTER, rawCharacterLabel } from './markdown-styles.ts';
import { scrollsByKeys } from './scrolling.ts';
import { useShown } from './use-shown.tsx';

const FIRST_LINES = 300;
const SIGNS: Partial<Record<ContextLine['mark'], string>> = { added: '+', removed: '−', pending: '·', gap: '⋯' };
const MEANINGS: Partial<Record<ContextLine['mark'], string>> = { pending: 'Part of another undecided change' };

const inPlaceOfText = (key: number, label: string): ReactNode => (
  <span key={key} className="raw-character">
    {label}
  </span>
);

/** Whatever a browser would hide or choke on is shown by name. */
export function VisibleText({ text }: { text: string }): ReactNode {
  return text
    .split(RAW_CHARACTER)
    .map((part, index) =>
      index % 2 ? (
        inPlaceOfText(index, rawCharacterLabel(part.charCodeAt(0)))
      ) : (
        <Fragment key={index}>
          {piecesOf(part).map((piece, at) => (piece.label ? inPlaceOfText(at, piece.label) : piece.text))}
        </Fragment>
      ),
    );
}

/** A line with nothing marked in it. */
export const plainLine = ({ line, text }: { line?: number; text: string }): ContextLine => ({
  mark: 'same',
  line,
  spans: [{ text, marked: false }],
});

const textOf = (line: ContextLine): string => line.spans.map((span) => span.text).join('');

function placed(spans: readonly Span[]): (Range & { marked: boolean })[] {
  let offset = 0;
  return spans.map(({ text, marked }) => ({ from: offset, to: (offset += text.length), marked }));
}

function Line({ line, fenced }: { line: ContextLine; fenced: boolean }): ReactNode {
  const text = textOf(line);
  const styles = fenced ? [] : inlineStyles(text);
  const Mark = line.mark === 'removed' ? 'del' : 'ins';

  return (
    <div
      className={`line ${line.mark} ${lineClass(text, fenced)}`}
      data-number={SIGNS[line.mark] ?? line.line}
      title={MEANINGS[line.mark]}
    >
      {placed(line.spans).map(({ from, to, marked }) => {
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

/** Lines of a file, with what is added and removed marked down to the word. */
export function Excerpt({ lines, label }: { lines: readonly ContextLine[]; label: string }): ReactNode {
  const [shown, more] = useShown(lines, FIRST_LINES);
  const fenced = fencedLines(shown.map(textOf));
  return (
    <section ref={scrollsByKeys} className="source excerpt" aria-label={label}>
      {shown.map((line, index) => (
        <Line key={index} line={line} fenced={fenced[index] ?? false} />
      ))}
      {more}
    </section>
  );
}
