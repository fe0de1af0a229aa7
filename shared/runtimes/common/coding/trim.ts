import type { Range } from '../../../base/text/lines.ts';
import type { Removal } from '../boot/boot.ts';

/** `space` matches one character of white space. It is a parameter because programming languages define that differently. */
export function trimmed(text: string, space: RegExp, { from, to }: Range = { from: 0, to: text.length }): Range {
  while (from < to && space.test(text.charAt(from))) from++;
  while (from < to && space.test(text.charAt(to - 1))) to--;
  return { from, to };
}

export const textIn = (text: string, { from, to }: Range): string => text.slice(from, to);

/** Trimmed characters other than ordinary white space are listed as removed. Otherwise they would look like a cut. */
export const oddEnds = (text: string, { from, to }: Range, whole: Range = { from: 0, to: text.length }): Removal[] =>
  [
    { from: whole.from, to: from },
    { from: to, to: whole.to },
  ].flatMap((end) => (textIn(text, end).trim() === '' ? [] : [{ ...end, reason: 'Trimmed as white space' }]));
