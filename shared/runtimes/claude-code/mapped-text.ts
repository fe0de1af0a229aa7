// Text that maps each character back to its offset in the file, even after parts have been removed.
import { binarySearch } from '../../base/collections.ts';
import { subtractFromRange, type TextRange } from '../../base/text/lines.ts';

export interface MappedText {
  readonly text: string;
  /** The offset in the file of the character at this offset. */
  origin(offset: number): number;
}

export const createMappedText = (text: string): MappedText => ({ text, origin: (offset) => offset });

export const sliceMappedText = (source: MappedText, from: number, to?: number): MappedText => ({
  text: source.text.slice(from, to),
  origin: (offset) => source.origin(from + offset),
});

export const trimMappedText = (source: MappedText): MappedText =>
  sliceMappedText(source, source.text.length - source.text.trimStart().length, source.text.trimEnd().length);

export function withoutRanges(source: MappedText, holes: readonly TextRange[]): MappedText {
  const parts = subtractFromRange({ from: 0, to: source.text.length }, holes);
  const starts: number[] = [];
  let text = '';
  for (const { from, to } of parts) {
    starts.push(text.length);
    text += source.text.slice(from, to);
  }
  return {
    text,
    origin(offset) {
      const part = binarySearch(parts.length - 1, (at) => (starts[at + 1] ?? 0) > offset);
      return source.origin((parts[part]?.from ?? 0) + offset - (starts[part] ?? 0));
    },
  };
}

/** `range` must not be empty. */
export const toSourceRange = (source: MappedText, range: TextRange): TextRange => ({
  from: source.origin(range.from),
  to: source.origin(range.to - 1) + 1,
});

export const findMatchRanges = (text: string, pattern: RegExp): TextRange[] =>
  Array.from(text.matchAll(pattern), (match) => ({ from: match.index, to: match.index + match[0].length }));

export function withLineFeeds(source: MappedText): MappedText {
  if (!source.text.includes('\r')) return source;
  const joined = withoutRanges(source, findMatchRanges(source.text, /\r(?=\n)/g));
  return { ...joined, text: joined.text.replaceAll('\r', '\n') };
}
