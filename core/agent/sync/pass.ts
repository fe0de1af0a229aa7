// The stages of a pass that belong to sync itself: the I/O around shared/sync/protocol/machine.ts.
import { uniqueBy } from '../../../shared/base/group-by.ts';
import {
  editsBetween,
  pathsOf,
  pickFiles,
  withEdits,
  type Edits,
  type Files,
} from '../../../shared/base/paths/paths.ts';
import { holdingClashes } from '../../../shared/sync/protocol/clashes.ts';
import {
  absorb,
  advance,
  afterWriting,
  expectingMissing,
  inheriting,
  planFor,
  withBootBlock,
} from '../../../shared/sync/protocol/machine.ts';
import type { MachineReport } from '../../../shared/sync/protocol/report.ts';
import { stillTold } from '../../../shared/sync/protocol/set-aside.ts';
import type { Disk, Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { PassReading, SyncPass } from '../workspace/round.ts';
import { hostFor } from '../workspace/setting.ts';
import { checkPresent, readWorkspace } from '../workspace/workspace.ts';
import { hardLinkedLocks } from './lock-escapes.ts';
import type { OpenFiles } from './open-files.ts';
import { reportOf } from './report.ts';
import type { Writing } from './write-out.ts';

/** Reads the workspace, with what the agent has since written to files that earlier passes replaced. */
export function readSyncedFiles(
  { joining, due, profile, survey, places, last }: SyncPass,
  openFiles: OpenFiles,
): PassReading {
  const reach = {
    globs: [...(due.at(-1) ?? last.rules).paths, ...profile.syncs, ...(survey.settings?.extraFiles ?? [])],
    tracked: pathsOf(last.files, last.found, ...due.flatMap(({ base, approved }) => [base, approved])),
  };
  const first = readWorkspace(places, reach);
  if (!joining) checkPresent(places, first, last);
  const { hasChanged, problems } = openFiles.collect();
  const reading = hasChanged ? readWorkspace(places, reach) : first;
  const strays = reading.strays.filter((file) => !openFiles.uses(file));
  return { ...reading, strays, names: Object.keys(reading.files), before: last, escapes: {}, problems };
}

/** Adds the agent's changes to the last snapshot, and then applies the due deployments. */
export function mergeDeployments(
  { joining, due, earlier, origin }: SyncPass,
  { before, skipped }: PassReading,
  disk: Disk,
  machine: MachineReport,
): Snapshot {
  const known = { ...(joining ? expectingMissing(before, disk) : before), skipped, machine };
  const merged = holdingClashes(advance(absorb(known, disk, origin, joining), due), origin);
  return earlier ? inheriting(merged, earlier.snapshot, earlier.approved, origin) : merged;
}

export const planFiles = ({ profile }: SyncPass, snapshot: Snapshot): Files =>
  withBootBlock(planFor(snapshot), profile.blockFile);

export const planEdits = (reading: PassReading, snapshot: Snapshot, wanted: Files): Edits =>
  pickFiles(
    { ...hardLinkedLocks(reading, snapshot), ...editsBetween(reading.files, wanted) },
    (file) => !(file in reading.skipped),
  );

const listHeldFiles = ({ holds }: Snapshot): string[] => holds.map(({ path }) => path);

/** The snapshot, and the masked files on disk, after the `edits` were attempted. */
export async function describeResult(
  pass: SyncPass,
  reading: PassReading,
  planned: Snapshot,
  edits: Edits,
  { written, problems, setAside: justSetAside }: Writing,
): Promise<{ snapshot: Snapshot; files: Files }> {
  const { context, joined, profile, survey } = pass;
  const stillAside = stillTold(reading.before.setAside ?? [], {
    held: [listHeldFiles(reading.before), listHeldFiles(planned)],
    isDeployment: pass.due.length > 0,
    now: context.now(),
  });
  const setAside = uniqueBy([...stillAside, ...justSetAside], ({ path }) => path);
  const hardLinked = reading.hardLinked.filter(
    (name) => name in reading.files && profile.mayLoad(name, survey.settings ?? {}) && !written.includes(name),
  );
  // A write can change what the boot reads, for example by adding an import or a root.
  const machine =
    written.length > 0
      ? await reportOf({ ...pass, survey: profile.survey(hostFor(context, joined)) }, [
          ...reading.names,
          ...Object.keys(edits),
        ])
      : planned.machine;
  return {
    snapshot: {
      ...afterWriting(planned, written),
      machine,
      faults: [...new Set([...pass.faults, ...problems].map(({ message }) => message))],
      hardLinked: hardLinked.length > 0 ? hardLinked : undefined,
      setAside: setAside.length > 0 ? setAside : undefined,
    },
    files: withEdits(reading.files, Object.fromEntries(written.map((file) => [file, edits[file] ?? null]))),
  };
}
