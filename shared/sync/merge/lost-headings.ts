import { getOwners } from '../../base/text/units.ts';
import { isHeadingOrTable } from './additions.ts';
import type { MergeRow, TextMerge } from './rows.ts';

/**
 * One side may reword a line while the other removes its whole section. If the rewording is kept and not held, it needs
 * its headings back, or it would fall under the section above.
 */
export function withLostHeadings(merge: TextMerge): TextMerge {
  if (!merge.rows.some((row) => row.held && !row.replaces)) return merge;
  const { lineIds, rows, base } = merge;
  const present = new Set([...lineIds.approved, ...rows.map(({ work }) => lineIds.work[work?.index ?? -1])]);
  // If only a heading was removed, the rewording stays with the other lines that were under it.
  for (const id of lineIds.approved) {
    const unit = base.units[id];
    for (const owner of unit ? getOwners(unit) : []) present.add(owner.index);
  }

  function listLostHeadings({ held, replaces, work }: MergeRow): MergeRow[] {
    const owners = held && !replaces && work ? getOwners(work).filter(isHeadingOrTable) : [];
    const lost = owners.filter(({ index }) => !present.has(lineIds.work[index]));
    for (const { index } of lost) present.add(lineIds.work[index]);
    return lost.toSorted((a, b) => a.index - b.index).map((unit) => ({ text: unit.text, work: unit, change: 'add' }));
  }
  return { ...merge, rows: rows.flatMap((row) => [...listLostHeadings(row), row]) };
}
