// Pairs the old and the new wording of each line that a change touches. A wrapped sentence counts as one line.
import { memoizeWeak } from '../../base/memoize.ts';
import { getParentHeadings, type TextUnit } from '../../base/text/units.ts';
import { joinWrappedLines } from '../../documents/flags/wrapped-lines.ts';
import { getRowUnit, type MergeRow, type TextMerge } from '../../sync/merge/rows.ts';

/** A new line has no `old`, and a removed line has no `next`. */
export interface LineEdit {
  readonly old: TextUnit | undefined;
  readonly next: TextUnit | undefined;
}

const indexMerge = memoizeWeak((merge: TextMerge) => {
  const getOld = (unit: TextUnit | undefined): TextUnit | undefined =>
    unit && joinWrappedLines(merge.approved)[unit.index];
  const getNext = (unit: TextUnit | undefined): TextUnit | undefined =>
    unit && joinWrappedLines(merge.work)[unit.index];
  const edits = new Map<TextUnit, LineEdit>();
  for (const row of merge.rows) {
    const [old, next] = [getOld(row.approved ?? row.replaces?.approved), getNext(row.work)];
    const edit = { old, next };
    if (old && next) edits.set(old, edits.get(old) ?? edit).set(next, edits.get(next) ?? edit);
  }
  const getEdit = (row: MergeRow): LineEdit => {
    const [old, next] = row.approved ? [getOld(row.approved), undefined] : [undefined, getNext(row.work)];
    const line = old ?? next ?? getRowUnit(row);
    if (!edits.has(line)) edits.set(line, { old, next });
    return edits.get(line) ?? { old, next };
  };
  return { getEdit, changedRows: new Map(merge.rows.filter((row) => row.change).map((row) => [getRowUnit(row), row])) };
});

/** Includes a new or removed heading once, with the first line under it. A reworded heading is a change of its own. */
export function listLineEdits(merge: TextMerge, rows: readonly MergeRow[]): LineEdit[] {
  const { getEdit, changedRows } = indexMerge(merge);
  const headings = rows
    .map(getRowUnit)
    .flatMap((unit) => getParentHeadings(unit).filter(({ index }, depth) => index === unit.index - depth - 1))
    .flatMap((heading) => changedRows.get(heading) ?? [])
    .map(getEdit)
    .filter(({ old, next }) => !old || !next);
  return [...new Set([...headings, ...rows.map(getEdit)])];
}
