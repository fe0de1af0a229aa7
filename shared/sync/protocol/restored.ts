// A machine that is restored from a backup has an old disk, and its own newer snapshots on the remote.
import { editsBetween, type Files } from '../../base/paths/paths.ts';
import { withHolds, type Hold } from '../merge/holds.ts';
import { filesOf, holdsOf, mergeFiles } from '../merge/merge-files.ts';
import { diskOf, type Disk, type Snapshot } from './snapshot.ts';

export interface Restored extends Snapshot {
  /** The disk as the machine reported it after the backup, in order. It is never stored. */
  readonly missed?: readonly Files[];
}

/** The machine's `newest` snapshot, on a disk that is as the one in the `backup` left it. `between` are the first that followed. */
export function restoredTo(
  backup: Snapshot,
  between: readonly Snapshot[],
  newest: Snapshot,
  holdsSince: readonly Hold[],
): Restored {
  const disk = diskOf(backup);
  return {
    ...newest,
    found: editsBetween(newest.files, disk.files),
    foundBlock: disk.block,
    holds: withHolds(newest.holds, holdsSince),
    missed: [...between, newest].map((snapshot) => diskOf(snapshot).files),
  };
}

/**
 * The disk as it would be had it never been restored. A backup holds lines that were not synced yet, and that have since been
 * reported and perhaps rejected. Going through the missed snapshots in turn tells those from what the agent has written anew.
 */
export function caughtUp(
  { missed, ...snapshot }: Restored,
  disk: Disk,
  origin: string,
): { snapshot: Snapshot; disk: Disk; held: Hold[] } {
  const held: Hold[] = [];
  if (!missed) return { snapshot, disk, held };
  let [base, work] = [diskOf(snapshot).files, disk.files];
  for (const approved of missed) {
    const merges = mergeFiles({ base, work, approved });
    held.push(...merges.flatMap((file) => holdsOf(file, origin)));
    [base, work] = [approved, filesOf(merges)];
  }
  return { snapshot: { ...snapshot, found: editsBetween(snapshot.files, base) }, disk: { ...disk, files: work }, held };
}
