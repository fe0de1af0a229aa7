import { diffArrays } from 'diff';
import { joinLines, lineTexts, splitLines, usualEnding, type Line } from './lines.ts';

/** A text field knows only LF. This gives each line that was left alone the ending that it had. */
export function withEndingsOf(original: string, typed: string): string {
  if (!original.includes('\r\n')) return typed;
  const [old, usual] = [splitLines(original), usualEnding(original)];
  let at = 0;
  const lines = diffArrays(lineTexts(original), lineTexts(typed)).flatMap(({ value, added, removed }) =>
    value.flatMap((text): Line | [] => {
      const ending = (!added && old[at++]?.ending) || usual;
      return removed ? [] : { text, ending };
    }),
  );
  return joinLines(lines).replace(/\r?\n$/, '');
}
