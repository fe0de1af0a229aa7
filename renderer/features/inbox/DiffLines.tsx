import { memo, type ReactNode } from 'react';
import { diffSimilarWords, joinSpans } from '../../../shared/base/text/words.ts';
import { LineText, tagMarkedSpans, type TaggedSpan } from '../../ui/Excerpt.tsx';
import { getLineClass } from '../../ui/markdown-styles.ts';
import type { RowLine } from './card-rows.ts';

/** With less of the text in common, two wordings are easier to read one above the other. */
const MIN_SHARED_TEXT = 0.4;
const SIGNS = { same: ' ', pending: '·', added: '+', removed: '−', reworded: '~' };
const TAGS = { same: undefined, added: 'ins', removed: 'del' } as const;

/** Marks `phrase` in the new wording, or else in the old one. It may run across changed words. */
function markPhrase(spans: readonly TaggedSpan[], phrase: string): readonly TaggedSpan[] {
  const findWithout = (other: TaggedSpan['tag']): number =>
    joinSpans(spans.filter(({ tag }) => tag !== other)).indexOf(phrase);
  const skipped = findWithout('del') >= 0 ? 'del' : 'ins';
  const start = findWithout(skipped);
  if (start < 0) return spans;
  let offset = 0;
  return spans.flatMap((span): TaggedSpan[] => {
    if (span.tag === skipped) return [span];
    const [from, to] = [Math.max(0, start - offset), Math.max(0, start + phrase.length - offset)];
    offset += span.text.length;
    const pieces: TaggedSpan[] = [
      { ...span, text: span.text.slice(0, from) },
      { ...span, text: span.text.slice(from, to), isFlagged: true },
      { ...span, text: span.text.slice(to) },
    ];
    return pieces.filter(({ text }) => text !== '');
  });
}

interface LineProps {
  readonly line: RowLine;
  readonly mark: keyof typeof SIGNS;
  readonly spans: readonly TaggedSpan[];
}

function DiffLine({ line, mark, spans }: LineProps): ReactNode {
  const first = mark === 'reworded' ? (line.old ?? line) : line;
  const numbers = [first.line, line.newLine].map((number) => String(number ?? '').padStart(4));
  const classes = [mark, getLineClass(line.text, line.isFenced), line.isCut && 'cut', first.hasBlankAbove && 'spaced'];
  return (
    <div
      className={`line ${classes.filter(Boolean).join(' ')}`}
      data-number={`${numbers.join(' ')} ${SIGNS[mark]}`}
      title={line.isCut ? 'Cut from the prompt' : mark === 'pending' ? 'Part of another change' : undefined}
    >
      <LineText spans={spans} isFenced={line.isFenced} />
    </div>
  );
}

interface Props {
  readonly lines: readonly RowLine[];
  /** `joined` draws a rewording as one line. `whole` marks no words, because splitting a line could conceal hidden text. */
  readonly words?: 'joined' | 'joined-if-alike' | 'whole';
  /** The phrases that raised a flag, one on each line. */
  readonly flagged?: string;
}

export const DiffLines = memo(({ lines, words = 'joined-if-alike', flagged = '' }: Props): ReactNode => {
  const phrases = flagged.split('\n').filter(Boolean);
  const draw = (key: string, line: RowLine, mark: LineProps['mark'], spans: readonly TaggedSpan[]): ReactNode => (
    <DiffLine key={key} line={line} mark={mark} spans={phrases.reduce(markPhrase, spans)} />
  );
  return lines.flatMap((line, at) => {
    const { old } = line;
    const joined =
      old && words !== 'whole' && diffSimilarWords(old.text, line.text, words === 'joined' ? 0 : MIN_SHARED_TEXT);
    if (joined)
      return draw(
        String(at),
        line,
        'reworded',
        joined.map(({ text, mark }) => ({ text, tag: TAGS[mark] })),
      );
    return (old ? [old, line] : [line]).map((each) => {
      const isPlain = words === 'whole' || old !== undefined || each.mark === 'same';
      return draw(`${at} ${each.mark}`, each, each.mark, isPlain ? [{ text: each.text }] : tagMarkedSpans(each));
    });
  });
});
