// The stages of a sync pass that belong to no feature: the I/O around shared/sync/protocol/machine.ts.
import { uniqueBy } from '../../../shared/base/collections.ts';
import {
  diffFiles,
  listAllPaths,
  pickByKey,
  withEdits,
  type Edits,
  type Files,
} from '../../../shared/base/paths/files.ts';
import {
  applyDeployments,
  importAgentEdits,
  inheritUndecidedChanges,
  markMissingFiles,
  markWritten,
  planDisk,
  withBootBlock,
} from '../../../shared/sync/protocol/machine.ts';
import { holdClashingFiles } from '../../../shared/sync/protocol/path-clashes.ts';
import { markReceived } from '../../../shared/sync/protocol/reasons.ts';
import type { MachineReport } from '../../../shared/sync/protocol/report.ts';
import { dropResolvedSetAside } from '../../../shared/sync/protocol/set-aside.ts';
import type { DiskState, Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { checkWorkspaceNotEmpty, readWorkspace } from '../workspace/read.ts';
import type { PassReading, SyncPass } from '../workspace/round.ts';
import { getEnrolledHost } from '../workspace/runtime-setup.ts';
import { findHardLinkedLockedFiles } from './lock-escapes.ts';
import type { OpenFileTracker } from './open-files.ts';
import { buildMachineReport } from './report.ts';
import type { WriteResult } from './write-files.ts';

/** Reads the workspace, with what the agent has since written to files that earlier passes replaced. */
export function readSyncedFiles(
  { isJoining, due, profile, detected, syncedFolders, last }: SyncPass,
  openFiles: OpenFileTracker,
): PassReading {
  const scope = {
    globs: [...(due.at(-1) ?? last.rules).paths, ...profile.syncs, ...(detected.settings?.extraFiles ?? [])],
    tracked: listAllPaths(last.files, last.found, ...due.flatMap(({ base, approved }) => [base, approved])),
  };
  const first = readWorkspace(syncedFolders, scope);
  if (!isJoining) checkWorkspaceNotEmpty(syncedFolders, first, last);
  const { hasChanged, problems } = openFiles.collect();
  const reading = hasChanged ? readWorkspace(syncedFolders, scope) : first;
  const temporaryFiles = reading.temporaryFiles.filter((file) => !openFiles.uses(file));
  return { ...reading, temporaryFiles, names: Object.keys(reading.files), before: last, escapes: {}, problems };
}

/** Adds the agent's changes to the last snapshot, and then applies the due deployments. */
export function mergeDeployments(
  { context, isJoining, due, predecessor, origin }: SyncPass,
  { before, skipped }: PassReading,
  disk: DiskState,
  machine: MachineReport,
): Snapshot {
  const start = { ...(isJoining ? markMissingFiles(before, disk) : before), skipped, machine };
  const applied = applyDeployments(importAgentEdits(start, disk, origin, isJoining), due);
  const merged = holdClashingFiles({ ...applied, reasons: markReceived(applied.reasons, context.now()) }, origin);
  return predecessor ? inheritUndecidedChanges(merged, predecessor.snapshot, predecessor.approved, origin) : merged;
}

export const planFiles = ({ profile }: SyncPass, snapshot: Snapshot): Files =>
  withBootBlock(planDisk(snapshot), profile.blockFile);

export const planEdits = (reading: PassReading, snapshot: Snapshot, wantedFiles: Files): Edits =>
  pickByKey(
    { ...findHardLinkedLockedFiles(reading, snapshot), ...diffFiles(reading.files, wantedFiles) },
    (file) => !(file in reading.skipped),
  );

const listHeldFiles = ({ holds }: Snapshot): string[] => holds.map(({ path }) => path);

/** The snapshot, and the masked files on disk, after the `edits` were attempted. */
export async function describeResult(
  pass: SyncPass,
  reading: PassReading,
  planned: Snapshot,
  edits: Edits,
  { writtenFiles, problems, setAside: newSetAside }: WriteResult,
): Promise<{ snapshot: Snapshot; files: Files }> {
  const { context, enrollment, profile, detected } = pass;
  const oldSetAside = dropResolvedSetAside(reading.before.setAside ?? [], {
    held: [listHeldFiles(reading.before), listHeldFiles(planned)],
    isDeployment: pass.due.length > 0,
    now: context.now(),
  });
  const setAside = uniqueBy([...oldSetAside, ...newSetAside], ({ path }) => path);
  const hardLinked = reading.hardLinked.filter(
    (name) => name in reading.files && profile.mayLoad(name, detected.settings ?? {}) && !writtenFiles.includes(name),
  );
  // A write can change what the boot reads, for example by adding an import or moving one of the runtime's folders.
  let { machine } = planned;
  if (writtenFiles.length > 0) {
    const current = { ...pass, detected: profile.detectConfig(getEnrolledHost(context, enrollment)) };
    machine = await buildMachineReport(current, [...reading.names, ...Object.keys(edits)]);
  }
  return {
    snapshot: {
      ...markWritten(planned, writtenFiles),
      machine,
      faults: [...new Set([...pass.faults, ...problems].map(({ message }) => message))],
      hardLinked: hardLinked.length > 0 ? hardLinked : undefined,
      setAside: setAside.length > 0 ? setAside : undefined,
    },
    files: withEdits(reading.files, Object.fromEntries(writtenFiles.map((file) => [file, edits[file] ?? null]))),
  };
}
