// A file that holds a secret stays on its machine. So a round is worked out twice: on the disk as it is, for what to
// write, and on the disk with that file as it last was clean, for what to tell. No state is kept beside the snapshot:
// the clean version stands in for the disk's, and the next round lays the difference over it as the agent's writing.
import { pickFiles, withEdits } from '../files/paths.ts';
import { findRenames } from './renames.ts';
import type { Disk, Snapshot } from './snapshot.ts';

/** The disk with each withheld file as it was `before`, under the name that it had. */
export function lastClean(disk: Disk, before: Disk, withheld: readonly string[]): Disk {
  const renamed = [...findRenames(before.files, disk.files)].flatMap(([from, to]) =>
    withheld.includes(to) ? from : [],
  );
  const edits = Object.fromEntries([...withheld, ...renamed].map((path) => [path, before.files[path] ?? null]));
  return { ...disk, files: withEdits(disk.files, edits) };
}

/** The `clean` snapshot, with what only the `real` one knows: what is held, what is owed, and which files are as they should be. */
export function toldOf(clean: Snapshot, real: Snapshot): Snapshot {
  const found = pickFiles(clean.found, (path) => path in real.found);
  return { ...clean, found, holds: real.holds, owed: real.owed };
}
