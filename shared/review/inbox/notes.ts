// Chooses the changes that are recorded without review, and the notes that must be reviewed after all.
import { memoize } from '../../base/memoize.ts';
import type { ReachLookup } from '../../preview/boot/reach.ts';
import { findPathClashes } from '../../sync/protocol/path-clashes.ts';
import type { AgentSyncState } from '../../sync/steward/next-deployment.ts';
import type { EditLayer, InboxItem } from './inbox.ts';

/** Every name that the file has, and those of the files that the steward moved its text from. */
const listLayerPaths = ({ path, live }: EditLayer): string[] => [
  path,
  ...(live?.origins ?? (live ? [live] : [])).flatMap(({ paths }) => Object.values(paths)),
];

/** The live changes that concern only notes. Text that moved to or from a reviewed file is decided with that file. */
export function selectNoteItems(
  items: readonly InboxItem[],
  { pendingEffects }: AgentSyncState,
  getReach: ReachLookup,
): InboxItem[] {
  const isInNote = ({ layer }: InboxItem): boolean =>
    listLayerPaths(layer).every((path) => getReach(path).policy === 'log');
  const reviewedIds = new Set(items.flatMap((item) => (isInNote(item) ? [] : item.change.id)));
  const hasClash = memoize((path: string) => findPathClashes(pendingEffects.base, path).length > 0);
  return items.filter(({ change }) => !reviewedIds.has(change.id) && !change.held && !hasClash(change.path));
}
