import { sure } from '../../base/errors.ts';
import { groupBy } from '../../base/group-by.ts';
import { getFileKind } from '../../base/paths/file-kinds.ts';
import { entriesOf, type Entry } from '../../base/text/entries.ts';
import { fieldName, headingsOver, sectionOf, type Doc, type Unit } from '../../base/text/units.ts';
import { plainName } from '../../runtimes/common/boot/host.ts';
import { getChangedUnit, type Merge, type Row } from '../merge/rows.ts';

function entriesIn(doc: Doc, path: string): Entry[] {
  const entries = entriesOf(doc);
  if (getFileKind(plainName(path))?.mergeUnit !== 'record') return entries;
  let record: Entry | undefined;
  return doc.units.map((unit) => {
    if (unit.level)
      record = fieldName(doc.units[unit.index + 1]?.text.toLowerCase() ?? '') ? entries[unit.index] : undefined;
    return record ?? sure(entries[unit.index]);
  });
}

class Sets<T> {
  readonly #parents = new Map<T, T>();

  rootOf(item: T): T {
    let root = item;
    for (let parent = this.#parents.get(root); parent !== undefined; parent = this.#parents.get(root)) root = parent;
    if (root !== item) this.#parents.set(item, root);
    return root;
  }

  join(a: T, b: T): void {
    if (this.rootOf(a) !== this.rootOf(b)) this.#parents.set(this.rootOf(b), this.rootOf(a));
  }
}

/** Groups a merge's changed rows into the changes that the inbox shows. */
export class Groups {
  /** One for each list item, paragraph or record that changed, in the order of the file. */
  readonly all: readonly (readonly Row[])[];
  readonly #changed = new Map<Unit, Row>();
  /** Added and removed headings that are not changes by themselves, but go with the lines under them. */
  readonly #escorts = new Set<Row>();

  constructor(
    private readonly merge: Merge,
    path: string,
  ) {
    const rows = merge.rows.filter((row) => row.change);
    for (const row of rows) this.#changed.set(getChangedUnit(row), row);
    const groups = this.#group(rows, path);
    for (const [row, ...others] of groups)
      if (row && others.length === 0 && this.#hasChangesUnder(row)) this.#escorts.add(row);
    this.all = groups.filter(([row]) => !this.#escorts.has(sure(row)));
  }

  #group(changed: readonly Row[], path: string): Row[][] {
    const { base, work, rows } = this.merge;
    const [inBase, inWork] = [entriesIn(base, path), entriesIn(work, path)];
    const entryOf = (row: Row): Entry => sure((row.approved ? inBase : inWork)[getChangedUnit(row).index]);
    const sets = new Sets<Entry | Row>();

    rows.forEach((row, at) => {
      const owner = this.#inseparableOwnerOf(row);
      if (owner) sets.join(owner, row);
      if (!row.change) {
        if (row.base && row.work) sets.join(sure(inBase[row.base.index]), sure(inWork[row.work.index]));
      } else if (row.change === 'move') {
        const above = rows[at - 1];
        if (row.replaces) sets.join(row, row.replaces);
        if (row.replaces && above?.change === 'move' && above.replaces) sets.join(above, row);
      } else if (!row.held) {
        const entry = entryOf(row);
        sets.join(entry, row);
        if (row.replaces?.change) sets.join(row, row.replaces);
        const parent =
          entry.parent &&
          this.#changed.get(sure(entry.parent.units.find((unit) => this.#changed.has(unit)) ?? entry.parent.units[0]));
        if (parent?.change === row.change && !parent.held) sets.join(parent, row);
      }
    });

    return [...groupBy(changed, (row) => sets.rootOf(row)).values()];
  }

  /** The changed row of a line's item or heading, if the two moved together or are held together. */
  #inseparableOwnerOf(row: Row): Row | undefined {
    const owner = row.work?.owner && !row.approved ? this.#changed.get(row.work.owner) : undefined;
    if (row.held) return owner?.held && !owner.work?.level ? owner : undefined;
    const hasMoved = owner?.change === 'move' || owner?.isElsewhere;
    return row.change === 'move' && hasMoved && row.base?.owner === (owner.base ?? owner.replaces?.base)
      ? owner
      : undefined;
  }

  #sectionUnder(row: Row): readonly Unit[] {
    const unit = getChangedUnit(row);
    return unit.level ? sectionOf(row.approved ? this.merge.base : this.merge.work, unit) : [];
  }

  #hasChangesUnder(row: Row): boolean {
    return row.change !== 'move' && !row.held && this.#sectionUnder(row).some((unit) => this.#changed.has(unit));
  }

  /** Adds headings: a new one comes with the first line under it, and a removed one goes with the last. */
  withHeadings(rows: readonly Row[]): Set<Row> {
    const chosen = new Set(rows);
    const headings = new Set(rows.flatMap((row) => headingsOver(getChangedUnit(row))));
    for (const heading of [...headings].toSorted((a, b) => b.level - a.level)) {
      const row = this.#changed.get(heading);
      if (!row || !this.#escorts.has(row)) continue;
      const isTaken = (unit: Unit): boolean => !this.#changed.has(unit) || chosen.has(sure(this.#changed.get(unit)));
      if (!row.approved || this.#sectionUnder(row).every(isTaken)) chosen.add(row);
    }
    return chosen;
  }
}
