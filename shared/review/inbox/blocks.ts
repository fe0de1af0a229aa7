// Finds blocks: runs of new entries that were written together, and are usually decided together.
import { groupBy } from '../../base/group-by.ts';
import { shortHash } from '../../base/text/hash.ts';
import { headingTitle } from '../../base/text/markdown.ts';
import type { Row } from '../../sync/merge/rows.ts';
import type { Appraised } from '../../sync/steward/change.ts';
import type { Item, Layer } from './inbox.ts';

const LEAST_ENTRIES = 3;

interface Run {
  /** The new heading that it starts with, or else the heading above it. */
  readonly title: string;
  readonly level: number;
  readonly items: Set<Item>;
}

function runsIn({ merge }: Layer, items: readonly Item[]): Run[] {
  const additions = items.filter(({ change }) => change.kind === 'edit' && change.removed.length === 0);
  const itemOf = new Map(additions.flatMap((item) => item.rows.map((row): [Row, Item] => [row, item])));
  const runs: Run[] = [];
  let open: Run | undefined;
  for (const row of merge?.rows ?? []) {
    if (row.change !== 'add' || !row.work) {
      open = undefined;
      continue;
    }
    const { level, under, text } = row.work;
    // A new file's title does not make the whole file one block, and a deeper heading does not end a block.
    if (!open || (level > 0 && (level <= open.level || open.level <= 1)))
      runs.push((open = { title: level ? text : under, level, items: new Set() }));
    const item = itemOf.get(row);
    if (item) open.items.add(item);
  }
  return runs.filter((run) => run.items.size >= LEAST_ENTRIES);
}

export function blocksOf(items: readonly Item[]): Map<Item, Appraised['block']> {
  return new Map(
    [...groupBy(items, (item) => item.layer)].flatMap(([layer, own]) =>
      runsIn(layer, own).flatMap((run) => {
        const members = [...run.items];
        // The id covers exactly these entries, so a script cannot decide on one that it has not seen.
        const id = shortHash(members.map(({ change }) => change.id));
        const block = { id, title: headingTitle(run.title) || layer.path };
        return members.map((item): [Item, Appraised['block']] => [item, block]);
      }),
    ),
  );
}
