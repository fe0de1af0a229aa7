import { sure } from '../errors.ts';
import { indentOf, isComment, LIST_MARKER } from './markdown.ts';
import type { Doc, Unit } from './units.ts';

/** A list item, paragraph, table row or heading: the least that makes sense to decide on by itself. */
export interface Entry {
  readonly units: Unit[];
  /** The item that this one is nested in, or the header of its table. */
  readonly parent?: Entry;
}

const isItem = (unit: Unit | undefined): boolean => unit !== undefined && LIST_MARKER.test(unit.text);
const isTableRow = (unit: Unit | undefined): boolean => unit !== undefined && /^\s*\|/.test(unit.text);
const isTableRule = (unit: Unit): boolean => /^[\s|:-]+$/.test(unit.text);

/** Runtimes label the entries that they write with comments on the lines just above. */
function labelsOf({ units }: Doc): Set<Unit> {
  const labels = new Set<Unit>();
  for (const unit of units.toReversed()) {
    const next = units[unit.index + 1];
    if (isComment(unit.text) && next && !next.gap && (isItem(next) || labels.has(next))) labels.add(unit);
  }
  return labels;
}

/** The entry of each unit, by the unit's index. */
export function entriesOf(doc: Doc): Entry[] {
  const entries: Entry[] = [];
  const labels = labelsOf(doc);
  let openItems: { entry: Entry; indent: number }[] = [];

  function entryFor(unit: Unit): Entry {
    const above = unit.gap ? undefined : doc.units[unit.index - 1];
    const adjoining = above && !above.level ? entries[above.index] : undefined;
    const labelled = above && labels.has(above) ? adjoining : undefined;
    const indent = indentOf(unit.text);
    openItems = openItems.filter((item) => item.indent < indent);
    const container = openItems.at(-1)?.entry;

    if (unit.level) return { units: [] };
    if (labels.has(unit)) return labelled ?? { units: [] };
    if (isItem(unit)) {
      const entry = labelled ?? { units: [], parent: container };
      openItems.push({ entry, indent });
      return entry;
    }
    if (isTableRow(unit) && isTableRow(above) && !isTableRule(unit))
      return { units: [], parent: sure(adjoining).parent ?? adjoining };
    return container ?? adjoining ?? { units: [] };
  }

  for (const unit of doc.units) {
    const entry = entryFor(unit);
    entry.units.push(unit);
    entries.push(entry);
  }
  return entries;
}
