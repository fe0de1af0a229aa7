// Joins the lines of a sentence that was wrapped. Changes are made of lines, but a rule has to be read whole.
import { memoizeWeak } from '../../base/memoize.ts';
import type { ParsedDoc, TextUnit } from '../../base/text/units.ts';

/** Lines that only follow each other, such as a list of labelled fields, start with a capital or a mark. */
const continuesLine = (above: TextUnit, unit: TextUnit): boolean =>
  unit.kind === 'text' &&
  !unit.gap &&
  (above.kind === 'text' || above.kind === 'item') &&
  !/[.!?:。！？：]/.test(above.text.trimEnd().slice(-1)) &&
  (/^\s*(?:\p{Ll}|[$€£]?\d{1,9}(?![\da-z]{0,9}[.)] ))/u.test(unit.text) ||
    /[,，、]/.test(above.text.trimEnd().slice(-1)));

/** For each unit's index, the first unit of its wrapped text, with all of that text in one line. */
export const joinWrappedLines = memoizeWeak(({ units }: ParsedDoc): TextUnit[] => {
  const runs: [TextUnit, ...TextUnit[]][] = [];
  for (const unit of units) {
    const above = units[unit.index - 1];
    if (above && continuesLine(above, unit)) runs.at(-1)?.push(unit);
    else runs.push([unit]);
  }
  return runs.flatMap((run) => {
    const joined = run.length === 1 ? run[0] : { ...run[0], text: run.map(({ text }) => text.trim()).join(' ') };
    return run.map(() => joined);
  });
});
