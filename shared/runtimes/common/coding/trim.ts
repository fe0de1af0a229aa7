import type { Range } from '../../../base/text/lines.ts';
import type { Removal } from '../boot/boot.ts';

/** What is left between the ends' runs of `space`, which matches one character. Languages disagree on which those are. */
export function trimmed(text: string, space: RegExp, { from, to }: Range = { from: 0, to: text.length }): Range {
  while (from < to && space.test(text.charAt(from))) from++;
  while (from < to && space.test(text.charAt(to - 1))) to--;
  return { from, to };
}

export const textIn = (text: string, { from, to }: Range): string => text.slice(from, to);

/** Ordinary white space at the ends is no loss and needs no mention. Anything else there would pass for a cut. */
export const oddEnds = (text: string, { from, to }: Range, whole: Range = { from: 0, to: text.length }): Removal[] =>
  [
    { from: whole.from, to: from },
    { from: to, to: whole.to },
  ].flatMap((end) => (textIn(text, end).trim() === '' ? [] : [{ ...end, reason: 'Trimmed as white space' }]));
