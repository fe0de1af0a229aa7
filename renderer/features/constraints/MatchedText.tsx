import type { ReactNode } from 'react';
import { mergeRanges, subtractFromRange } from '../../../shared/base/text/lines.ts';
import { VisibleText } from '../../ui/Excerpt.tsx';

/** Highlights each matched word at its first occurrence as a whole word, or else at its first occurrence. */
export function MatchedText({ text, words }: { text: string; words: readonly string[] }): ReactNode {
  const marks = mergeRanges(
    words.filter(Boolean).flatMap((word) => {
      let from = text.indexOf(word);
      for (let at = from; at !== -1; at = text.indexOf(word, at + 1)) {
        if (/[\w-]/.test(`${text[at - 1] ?? ''}${text[at + word.length] ?? ''}`)) continue;
        from = at;
        break;
      }
      return from === -1 ? [] : { from, to: from + word.length };
    }),
  );
  return (
    <code className="matched verbatim">
      {[...marks, ...subtractFromRange({ from: 0, to: text.length }, marks)]
        .toSorted((a, b) => a.from - b.from)
        .map((range) => {
          const part = <VisibleText key={range.from} text={text.slice(range.from, range.to)} />;
          return marks.includes(range) ? <mark key={range.from}>{part}</mark> : part;
        })}
    </code>
  );
}
