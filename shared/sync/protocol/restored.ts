// A machine that was restored from a backup has an old disk, while its newer snapshots are on the remote.
import { diffFiles, type Files } from '../../base/paths/files.ts';
import { addHeldChanges, type HeldChange } from '../merge/held-changes.ts';
import { collectHeldChanges, getMergedFiles, mergeFiles } from '../merge/merge-files.ts';
import { getDiskState, type DiskState, type Snapshot } from './snapshot.ts';

export interface RestoredSnapshot extends Snapshot {
  /** The disk in each snapshot that the machine pushed after the backup, in order. This field is never stored. */
  readonly missedDisks?: readonly Files[];
}

/** The `newest` snapshot with the disk of the `backup`. `between` are the first snapshots after the backup. */
export function createRestoredSnapshot(
  backup: Snapshot,
  between: readonly Snapshot[],
  newest: Snapshot,
  holdsSince: readonly HeldChange[],
): RestoredSnapshot {
  const disk = getDiskState(backup);
  return {
    ...newest,
    found: diffFiles(newest.files, disk.files),
    foundBlock: disk.block,
    holds: addHeldChanges(newest.holds, holdsSince),
    missedDisks: [...between, newest].map((snapshot) => getDiskState(snapshot).files),
  };
}

/**
 * Calculates the disk as it would be without the restore. A backup can contain unsynced lines that were later reported,
 * and perhaps rejected. Replaying the missed snapshots separates those from lines that the agent wrote since.
 */
export function replayMissedSnapshots(
  { missedDisks, ...snapshot }: RestoredSnapshot,
  disk: DiskState,
  origin: string,
): { snapshot: Snapshot; disk: DiskState; held: HeldChange[] } {
  const held: HeldChange[] = [];
  if (!missedDisks) return { snapshot, disk, held };
  let [base, work] = [getDiskState(snapshot).files, disk.files];
  for (const approved of missedDisks) {
    const merges = mergeFiles({ base, work, approved });
    held.push(...merges.flatMap((file) => collectHeldChanges(file, origin)));
    [base, work] = [approved, getMergedFiles(merges)];
  }
  return { snapshot: { ...snapshot, found: diffFiles(snapshot.files, base) }, disk: { ...disk, files: work }, held };
}
