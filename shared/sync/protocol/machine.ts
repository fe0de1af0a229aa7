// One sync round on a machine, without the I/O: import the agent's edits, apply deployments, and plan the disk.
import { diffFiles, listAllPaths, pickByKey, withEdits, type Files } from '../../base/paths/files.ts';
import { hasSameLines, isSameContent } from '../../base/text/units.ts';
import { getProfile } from '../../runtimes/runtimes.ts';
import { withBlock } from '../boot-block/block-region.ts';
import { formatReasonLine } from '../boot-block/reason-message.ts';
import { isLocked } from '../fleet/policies.ts';
import { addHeldChanges, createHeldChange, holdEdit } from '../merge/held-changes.ts';
import { holdNewWipes } from '../merge/held-wipes.ts';
import { collectHeldChanges, getMergedFiles, mergeFiles } from '../merge/merge-files.ts';
import { rebase } from '../merge/rebase.ts';
import { renderAccepted } from '../merge/render-rows.ts';
import { applyDeployment, type SyncedWorkspace } from './apply.ts';
import { getDeploymentSettings, type Deployment } from './deployment.ts';
import { findRequestedEdits, formatRequestLine, getGuardedFiles, getRequestFilePath } from './guard.ts';
import { applyReasonUpdate, planReasonFile } from './reasons.ts';
import { replayMissedSnapshots, type RestoredSnapshot } from './restored.ts';
import { getDiskState, getWithheldFiles, type DiskState, type Snapshot } from './snapshot.ts';

/**
 * Imports the agent's edits since the last round. An edit to a locked file or to the boot block is held instead.
 * `origin` identifies this round. A machine that is joining cannot tell who made an edit, so it locks nothing.
 */
export function importAgentEdits(last: RestoredSnapshot, real: DiskState, origin: string, isJoining = false): Snapshot {
  const { snapshot, disk, held } = replayMissedSnapshots(last, real, origin);
  const before = getDiskState(snapshot);
  const edits: Record<string, string | null> = {};
  const enforcesLocks = snapshot.applied > 0 && !isJoining;
  for (const [path, text] of Object.entries(diffFiles(before.files, disk.files))) {
    const now = text ?? undefined;
    // A file that format 1 withheld may have edits from before it was locked, or from before the machine joined.
    const isWithheld = getWithheldFiles(snapshot).includes(path);
    const isEnforced = enforcesLocks && !isWithheld && isLocked(path, snapshot.rules.policies);
    if (isEnforced && !isSameContent(now, before.files[path]) && !isSameContent(now, snapshot.files[path])) {
      const patch = { path, heading: '', before: before.files[path] ?? null, after: text };
      held.push(createHeldChange(origin, 'locked', patch));
    } else edits[path] = text;
  }
  if (enforcesLocks && !hasSameLines(disk.block, before.block) && !hasSameLines(disk.block, planDisk(snapshot).block)) {
    const path = getProfile(snapshot.rules.runtime).blockFile;
    held.push(createHeldChange(origin, 'block', { path, heading: '', before: before.block, after: disk.block }));
  }

  // If a file on disk was not yet up to date, apply the agent's new edits on top of the wanted text.
  const isOutdated = (path: string): boolean => path in snapshot.found && path in edits;
  const sets = {
    base: pickByKey(before.files, isOutdated),
    work: pickByKey(disk.files, isOutdated),
    approved: pickByKey(snapshot.files, isOutdated),
  };
  const merges = mergeFiles(sets, { isRequested: true });
  const upToDate = pickByKey(withEdits(snapshot.files, edits), (path) => !isOutdated(path));
  const files = { ...upToDate, ...getMergedFiles(merges) };

  const conflicts = merges.flatMap((file) => collectHeldChanges(file, origin));
  const holds = addHeldChanges(snapshot.holds, [...held, ...conflicts]);
  const next = {
    ...snapshot,
    files,
    found: diffFiles(files, real.files),
    foundBlock: disk.block,
    holds: isJoining ? holds : holdNewWipes(holds, snapshot.files, files, Object.keys(edits), origin),
  };
  return { ...next, owed: findRequestedEdits(next, (path) => snapshot.owed.includes(path) && !(path in edits)) };
}

/** Applies each deployment once, in order. This changes only the wanted files, not the record of the disk. */
export function applyDeployments(snapshot: Snapshot, deployments: readonly Deployment[]): Snapshot {
  const last = deployments.at(-1);
  if (!last) return snapshot;
  const workspace = deployments.reduce<SyncedWorkspace>(applyDeployment, snapshot);
  const next = {
    ...snapshot,
    ...workspace,
    rules: getDeploymentSettings(last),
    reasons: deployments.map(({ reasons }) => reasons).reduce(applyReasonUpdate, snapshot.reasons),
    found: diffFiles(workspace.files, getDiskState(snapshot).files),
  };
  const isRequested = (path: string): boolean =>
    snapshot.owed.includes(path) || !isSameContent(snapshot.files[path], next.files[path]);
  return { ...next, owed: findRequestedEdits(next, isRequested) };
}

/** What the disk should contain after this round has written everything that it is allowed to. */
export function planDisk(snapshot: Snapshot): DiskState {
  const guarded = getGuardedFiles(snapshot);
  const isLeftAlone = (path: string): boolean =>
    path in snapshot.skipped || (guarded.includes(path) && snapshot.found[path] !== null);
  const { machine } = snapshot;
  const requests = machine ? snapshot.owed.map((path) => formatRequestLine(machine.requests, path)) : [];
  const reasonFile = planReasonFile(snapshot);
  if (machine && reasonFile) requests.push(formatReasonLine(getRequestFilePath(machine.requests, reasonFile.name)));
  return {
    files: withEdits(snapshot.files, pickByKey(snapshot.found, isLeftAlone)),
    block: [snapshot.rules.block, requests.join('\n')].filter(Boolean).join('\n\n'),
  };
}

/** The files as the runtime will read them. */
export function withBootBlock({ files, block }: DiskState, blockFile: string): Files {
  return withEdits(files, { [blockFile]: withBlock(files[blockFile], block) ?? null });
}

/** The snapshot after these planned files have been written to disk. */
export function markWritten(snapshot: Snapshot, paths: readonly string[]): Snapshot {
  const { blockFile } = getProfile(snapshot.rules.runtime);
  const done = new Set(paths);
  return {
    ...snapshot,
    found: pickByKey(snapshot.found, (path) => !done.has(path)),
    foundBlock: done.has(blockFile) ? planDisk(snapshot).block : snapshot.foundBlock,
  };
}

/** A joining machine writes missing files, instead of reporting them as deleted. */
export function markMissingFiles(snapshot: Snapshot, disk: DiskState): Snapshot {
  const missing = listAllPaths(snapshot.files).filter((path) => !(path in disk.files));
  return { ...snapshot, found: { ...snapshot.found, ...Object.fromEntries(missing.map((path) => [path, null])) } };
}

/** When a machine replaces an `earlier` one, holds the undecided text that only the earlier one had. */
export function inheritUndecidedChanges(
  snapshot: Snapshot,
  earlier: Snapshot,
  approved: Files,
  origin: string,
): Snapshot {
  const lost = Object.entries(earlier.files).flatMap(([path, text]) => {
    const now = snapshot.files[path];
    if (text === now || text === approved[path]) return [];
    const merge = rebase(approved[path] ?? '', text, now ?? '');
    const added = new Set(merge.rows.filter((row) => row.change === 'add'));
    return added.size > 0 ? [holdEdit(origin, 'rejoined', path, now, renderAccepted(merge, added).text)] : [];
  });
  return { ...snapshot, holds: addHeldChanges(snapshot.holds, [...earlier.holds, ...lost]) };
}
