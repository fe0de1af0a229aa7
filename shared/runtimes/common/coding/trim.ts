import type { TextRange } from '../../../base/text/lines.ts';
import type { RemovedRange } from '../boot/boot.ts';

/** `space` matches one character of white space. It is a parameter because programming languages define that differently. */
export function trimRange(
  text: string,
  space: RegExp,
  { from, to }: TextRange = { from: 0, to: text.length },
): TextRange {
  while (from < to && space.test(text.charAt(from))) from++;
  while (from < to && space.test(text.charAt(to - 1))) to--;
  return { from, to };
}

export const sliceRange = (text: string, { from, to }: TextRange): string => text.slice(from, to);

/** Trimmed characters other than ordinary white space are listed as removed. Otherwise they would look like a cut. */
export const findUnusualTrimmedEnds = (
  text: string,
  { from, to }: TextRange,
  whole: TextRange = { from: 0, to: text.length },
): RemovedRange[] =>
  [
    { from: whole.from, to: from },
    { from: to, to: whole.to },
  ].flatMap((end) => (sliceRange(text, end).trim() === '' ? [] : [{ ...end, reason: 'Trimmed as white space' }]));
