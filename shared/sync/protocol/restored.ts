// A machine that was restored from a backup has an old disk, while its newer snapshots are on the remote.
import { editsBetween, type Files } from '../../base/paths/paths.ts';
import { withHolds, type Hold } from '../merge/holds.ts';
import { filesOf, holdsOf, mergeFiles } from '../merge/merge-files.ts';
import { diskOf, type Disk, type Snapshot } from './snapshot.ts';

export interface Restored extends Snapshot {
  /** The disk in each snapshot that the machine pushed after the backup, in order. This field is never stored. */
  readonly missed?: readonly Files[];
}

/** The `newest` snapshot with the disk of the `backup`. `between` are the first snapshots after the backup. */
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
 * Calculates the disk as it would be without the restore. A backup can contain unsynced lines that were later reported,
 * and perhaps rejected. Replaying the missed snapshots separates those from lines that the agent wrote since.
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
