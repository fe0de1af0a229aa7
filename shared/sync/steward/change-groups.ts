import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { memoize } from '../../base/memoize.ts';
import { getFileKind } from '../../base/paths/file-kinds.ts';
import { getDocEntries, type DocEntry } from '../../base/text/entries.ts';
import {
  getFieldName,
  getOwnedUnits,
  getParentHeadings,
  type ParsedDoc,
  type TextUnit,
} from '../../base/text/units.ts';
import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import { getChangedUnit, type MergeRow, type TextMerge } from '../merge/rows.ts';

/** The entry of each unit. In constraints and tasks, a heading that is followed by a field starts one entry for its whole section. */
function getReviewEntries(doc: ParsedDoc, path: string): DocEntry[] {
  const entries = getDocEntries(doc);
  if (getFileKind(stripHomePrefix(path))?.mergeUnit !== 'record') return entries;
  let record: DocEntry | undefined;
  return doc.units.map((unit) => {
    if (unit.level)
      record = getFieldName(doc.units[unit.index + 1]?.text.toLowerCase() ?? '') ? entries[unit.index] : undefined;
    return record ?? assertDefined(entries[unit.index]);
  });
}

class DisjointSets<T> {
  readonly #parents = new Map<T, T>();

  find(item: T): T {
    let root = item;
    for (let parent = this.#parents.get(root); parent !== undefined; parent = this.#parents.get(root)) root = parent;
    if (root !== item) this.#parents.set(item, root);
    return root;
  }

  join(a: T, b: T): void {
    if (this.find(a) !== this.find(b)) this.#parents.set(this.find(b), this.find(a));
  }
}

/** Groups a merge's changed rows into the changes that the inbox shows. */
export class ChangeGroups {
  /** One for each list item, paragraph or record that changed, in the order of the file. */
  readonly all: readonly (readonly MergeRow[])[];
  readonly #changed = new Map<TextUnit, MergeRow>();
  /** Added and removed headings that are not changes by themselves, but go with the lines under them. */
  readonly #dependentHeadings = new Set<MergeRow>();

  constructor(
    private readonly merge: TextMerge,
    path: string,
  ) {
    const rows = merge.rows.filter((row) => row.change);
    for (const row of rows) this.#changed.set(getChangedUnit(row), row);
    const groups = this.#group(rows, path);
    for (const [row, ...others] of groups)
      if (row && others.length === 0 && this.#hasChangesUnder(row)) this.#dependentHeadings.add(row);
    this.all = groups.filter(([row]) => !this.#dependentHeadings.has(assertDefined(row)));
  }

  #group(changed: readonly MergeRow[], path: string): MergeRow[][] {
    const { base, work, rows } = this.merge;
    const [inBase, inWork] = [getReviewEntries(base, path), getReviewEntries(work, path)];
    // A changed row that is in the approved text is the old side of the change. Any other is the new side.
    const getEntry = (row: MergeRow): DocEntry =>
      assertDefined((row.approved ? inBase : inWork)[getChangedUnit(row).index]);
    const sets = new DisjointSets<DocEntry | MergeRow>();

    rows.forEach((row, at) => {
      const owner = this.#findInseparableOwner(row);
      if (owner) sets.join(owner, row);
      const [left, entered] = this.#findSwappedHeadings(row);
      if (left && entered) sets.join(left, entered);
      if (!row.change) {
        // An unchanged line links the old and the new version of its entry.
        if (row.base && row.work)
          sets.join(assertDefined(inBase[row.base.index]), assertDefined(inWork[row.work.index]));
      } else if (row.change === 'move') {
        // A move joins its old and new place, and lines that moved to the same place are one change.
        const above = rows[at - 1];
        if (row.replaces) sets.join(row, row.replaces);
        if (row.replaces && above?.change === 'move' && above.replaces) sets.join(above, row);
      } else if (!row.held) {
        // An edit joins its entry, the line that it rewords, and a parent item that was added or removed with it.
        const entry = getEntry(row);
        sets.join(entry, row);
        if (row.replaces?.change) sets.join(row, row.replaces);
        const changedUnit = entry.parent?.units.find((unit) => this.#changed.has(unit));
        const parent = changedUnit && this.#changed.get(changedUnit);
        if (parent?.change === row.change && !parent.held) sets.join(parent, row);
      }
    });

    return [...groupBy(changed, (row) => sets.find(row)).values()];
  }

  /** The changed row of a line's item or heading, if the two moved together or are held together. */
  #findInseparableOwner(row: MergeRow): MergeRow | undefined {
    const owner = row.work?.owner && !row.approved ? this.#changed.get(row.work.owner) : undefined;
    if (row.held) return owner?.held && !owner.work?.level ? owner : undefined;
    const hasMoved = owner?.change === 'move' || owner?.isElsewhere;
    return row.change === 'move' && hasMoved && row.base?.owner === (owner.base ?? owner.replaces?.base)
      ? owner
      : undefined;
  }

  /** If both of a line's headings moved, the old and the new one. Either move alone would give a text that nobody wrote. */
  #findSwappedHeadings({ base, work }: MergeRow): MergeRow[] {
    const rows = [base?.parent, work?.parent].flatMap((heading) => (heading && this.#changed.get(heading)) ?? []);
    return rows.filter(({ change }) => change === 'move');
  }

  /** Cached, because each of a large section's changes asks for it. */
  readonly #getSection = memoize((row: MergeRow): readonly TextUnit[] => {
    const unit = getChangedUnit(row);
    return unit.level ? getOwnedUnits(row.approved ? this.merge.base : this.merge.work, unit) : [];
  });

  #hasChangesUnder(row: MergeRow): boolean {
    return row.change !== 'move' && !row.held && this.#getSection(row).some((unit) => this.#changed.has(unit));
  }

  /** The added or removed headings above these rows that are not changes by themselves. */
  getHeadingsAbove(rows: readonly MergeRow[]): MergeRow[] {
    if (this.#dependentHeadings.size === 0) return [];
    const headings = new Set(rows.flatMap((row) => getParentHeadings(getChangedUnit(row))));
    return [...headings].flatMap((heading) => {
      const row = this.#changed.get(heading);
      return row && this.#dependentHeadings.has(row) ? row : [];
    });
  }

  /** Adds headings: a new one comes with the first line under it, and a removed one goes with the last. */
  withHeadings(rows: readonly MergeRow[]): Set<MergeRow> {
    const chosen = new Set(rows);
    for (const row of this.getHeadingsAbove(rows).toSorted(
      (a, b) => getChangedUnit(b).level - getChangedUnit(a).level,
    )) {
      const isTaken = (unit: TextUnit): boolean =>
        !this.#changed.has(unit) || chosen.has(assertDefined(this.#changed.get(unit)));
      if (!row.approved || this.#getSection(row).every(isTaken)) chosen.add(row);
    }
    return chosen;
  }
}
