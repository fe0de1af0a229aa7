// Chooses the changes that are recorded without review, and the notes that must be reviewed after all.
import { memoize, once } from '../../base/memoize.ts';
import type { ReachLookup } from '../../preview/boot/reach.ts';
import type { FleetFiles } from '../../sync/fleet/render.ts';
import { findRenames } from '../../sync/merge/renames.ts';
import { findPathClashes } from '../../sync/protocol/path-clashes.ts';
import { buildNextDeployment, type AgentSyncState } from '../../sync/steward/next-deployment.ts';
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

/**
 * The notes that begin to boot, or that the agent has renamed to a reviewed file, by their paths in the fleet's copy of
 * the workspace. A note waits for the next deployment if the steward has edited it or rejected lines in it, because
 * those edits are measured from its text.
 */
export function listNotesToReopen(syncState: AgentSyncState, fleet: FleetFiles, getReach: ReachLookup): string[] {
  const { expected, pendingEffects, authorship } = syncState;
  const { base, rejections } = pendingEffects;
  const renames = findRenames(base, expected.files);
  const needsReview = (path: string): boolean => {
    const newPath = renames.get(path);
    const { reach, policy } = getReach(newPath ?? path);
    if (policy === 'log') return false;
    return newPath === undefined ? reach === 'boots' && path in expected.files : true;
  };
  const isRejectedIn = (path: string): boolean =>
    rejections.some((each) => each.hold === undefined && [path, renames.get(path)].includes(each.path));
  const getFiles = once(() => buildNextDeployment(syncState, fleet).rendering.files);
  const renamedNotes = [...renames.keys()].filter((path) => getReach(path).isNote);
  return [...new Set([...authorship.unreviewed, ...renamedNotes])].filter(
    (path) => getReach(path).isNote && needsReview(path) && getFiles()[path] === base[path] && !isRejectedIn(path),
  );
}

/** Deleting this many notes at once is a wipe, and so is deleting a few that are this share of all notes. */
const MANY_NOTES = 25;
const FEW_NOTES = 3;
const MUCH_OF_THE_NOTES = 0.4;

export const isMassDeletion = (deleted: number, all: number): boolean =>
  deleted >= MANY_NOTES || (deleted >= FEW_NOTES && deleted >= all * MUCH_OF_THE_NOTES);
