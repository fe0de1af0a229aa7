// Text that maps each character back to its offset in the file, even after parts have been removed.
import { firstPassing } from '../../base/group-by.ts';
import { subtract, type Range } from '../../base/text/lines.ts';

export interface Traced {
  readonly text: string;
  /** The offset in the file of the character at this offset. */
  origin(offset: number): number;
}

export const traced = (text: string): Traced => ({ text, origin: (offset) => offset });

export const sliced = (source: Traced, from: number, to?: number): Traced => ({
  text: source.text.slice(from, to),
  origin: (offset) => source.origin(from + offset),
});

export const trimmed = (source: Traced): Traced =>
  sliced(source, source.text.length - source.text.trimStart().length, source.text.trimEnd().length);

export function without(source: Traced, holes: readonly Range[]): Traced {
  const parts = subtract({ from: 0, to: source.text.length }, holes);
  const starts: number[] = [];
  let text = '';
  for (const { from, to } of parts) {
    starts.push(text.length);
    text += source.text.slice(from, to);
  }
  return {
    text,
    origin(offset) {
      const part = firstPassing(parts.length - 1, (at) => (starts[at + 1] ?? 0) > offset);
      return source.origin((parts[part]?.from ?? 0) + offset - (starts[part] ?? 0));
    },
  };
}

/** `range` must not be empty. */
export const originOf = (source: Traced, range: Range): Range => ({
  from: source.origin(range.from),
  to: source.origin(range.to - 1) + 1,
});

export const rangesOf = (text: string, pattern: RegExp): Range[] =>
  Array.from(text.matchAll(pattern), (match) => ({ from: match.index, to: match.index + match[0].length }));

export function withLineFeeds(source: Traced): Traced {
  if (!source.text.includes('\r')) return source;
  const joined = without(source, rangesOf(source.text, /\r(?=\n)/g));
  return { ...joined, text: joined.text.replaceAll('\r', '\n') };
}
