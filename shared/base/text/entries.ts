import { isComment } from './markdown.ts';
import type { ParsedDoc, TextUnit } from './units.ts';

/** A list item, paragraph, table row or heading: the smallest piece of text that can be reviewed by itself. */
export interface DocEntry {
  readonly units: TextUnit[];
  /** The item that this one is nested in, or the header of its table. */
  readonly parent?: DocEntry;
}

/** Runtimes label the entries that they write with HTML comments on the lines directly above. */
function findLabelComments({ units }: ParsedDoc): Set<TextUnit> {
  const labels = new Set<TextUnit>();
  for (const unit of units.toReversed()) {
    const next = units[unit.index + 1];
    if (isComment(unit.text) && next && !next.gap && (next.kind === 'item' || labels.has(next))) labels.add(unit);
  }
  return labels;
}

/** The entry of each unit, by the unit's index. */
export function getDocEntries(doc: ParsedDoc): DocEntry[] {
  const entries: DocEntry[] = [];
  const labels = findLabelComments(doc);

  function findEntry(unit: TextUnit): DocEntry {
    const above = unit.gap ? undefined : doc.units[unit.index - 1];
    const adjacent = above && !above.level ? entries[above.index] : undefined;
    const labelled = above && labels.has(above) ? adjacent : undefined;
    const container = unit.owner && !unit.owner.level ? entries[unit.owner.index] : undefined;

    if (unit.level) return { units: [] };
    if (labels.has(unit)) return labelled ?? { units: [] };
    if (unit.kind === 'item') return labelled ?? { units: [], parent: container };
    if (unit.kind === 'row') return { units: [], parent: container };
    return container ?? adjacent ?? { units: [] };
  }

  for (const unit of doc.units) {
    const entry = findEntry(unit);
    entry.units.push(unit);
    entries.push(entry);
  }
  return entries;
}
