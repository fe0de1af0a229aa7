import { groupBy } from '../../base/collections.ts';
import { shortHash } from '../../base/text/hash.ts';
import { getHeadingTitle } from '../../base/text/markdown.ts';
import type { MergeRow } from '../../sync/merge/rows.ts';
import type { AnnotatedChange } from '../../sync/steward/change.ts';
import type { EditLayer, InboxItem } from './inbox.ts';

const MIN_BLOCK_ENTRIES = 3;

/** New entries that were written together, and are usually decided together. */
interface EntryRun {
  /** The new heading that it starts with, or else the heading above it. */
  readonly title: string;
  readonly level: number;
  readonly items: Set<InboxItem>;
}

function findEntryRuns({ merge }: EditLayer, items: readonly InboxItem[]): EntryRun[] {
  const additions = items.filter(({ change }) => change.kind === 'edit' && change.removed.length === 0);
  const itemByRow = new Map(additions.flatMap((item) => item.rows.map((row): [MergeRow, InboxItem] => [row, item])));
  const runs: EntryRun[] = [];
  let current: EntryRun | undefined;
  for (const row of merge?.rows ?? []) {
    if (row.change !== 'add' || !row.work) {
      current = undefined;
      continue;
    }
    const { level, under, text } = row.work;
    // A new file's title does not make the whole file one block, and a deeper heading does not end a block.
    if (!current || (level > 0 && (level <= current.level || current.level <= 1)))
      runs.push((current = { title: level ? text : under, level, items: new Set() }));
    const item = itemByRow.get(row);
    if (item) current.items.add(item);
  }
  return runs.filter((run) => run.items.size >= MIN_BLOCK_ENTRIES);
}

export function findChangeBlocks(items: readonly InboxItem[]): Map<InboxItem, AnnotatedChange['block']> {
  const blocks = new Map<InboxItem, AnnotatedChange['block']>();
  for (const [layer, own] of groupBy(items, (item) => item.layer))
    for (const run of findEntryRuns(layer, own)) {
      // The id covers exactly these entries, so a script cannot decide on one that it has not seen.
      const id = shortHash([...run.items].map(({ change }) => change.id));
      const block = { id, title: getHeadingTitle(run.title) || layer.path };
      for (const item of run.items) blocks.set(item, block);
    }
  return blocks;
}
