// One sync round on a machine, without the I/O: import the agent's edits, apply deployments, and plan the disk.
import { editsBetween, pathsOf, pickFiles, withEdits, type Edits, type Files } from '../../base/paths/paths.ts';
import { alike, sameLines } from '../../base/text/units.ts';
import { profileFor } from '../../runtimes/runtimes.ts';
import { withBlock } from '../boot-block/block-region.ts';
import { policyFor } from '../fleet/policies.ts';
import { holdOf, withHolds } from '../merge/holds.ts';
import { take } from '../merge/layout.ts';
import { filesOf, holdsOf, mergeFiles } from '../merge/merge-files.ts';
import { patchOf } from '../merge/patch.ts';
import { rebase } from '../merge/rebase.ts';
import { withWipes } from '../merge/wipes.ts';
import { apply, type Workspace } from './apply.ts';
import { rulesOf, type Deployment } from './deployment.ts';
import { guardedIn, owedAfter, requestLine } from './guard.ts';
import { caughtUp, type Restored } from './restored.ts';
import { diskOf, withheldIn, type Disk, type Snapshot } from './snapshot.ts';

/**
 * Imports the agent's edits since the last round. An edit to a locked file or to the boot block is held instead.
 * `origin` identifies this round. A machine that is `joining` cannot tell who made an edit, so it locks nothing.
 */
export function absorb(last: Restored, found: Disk, origin: string, joining = false): Snapshot {
  const { snapshot, disk, held } = caughtUp(last, found, origin);
  const before = diskOf(snapshot);
  const written: Record<string, string | null> = {};
  for (const [path, text] of Object.entries(editsBetween(before.files, disk.files))) {
    const now = text ?? undefined;
    // A file that format 1 withheld may have edits from before it was locked, or from before the machine joined.
    const isWithheld = withheldIn(snapshot).includes(path);
    const locked =
      snapshot.applied > 0 && !joining && !isWithheld && policyFor(path, snapshot.rules.policies) === 'locked';
    if (locked && !alike(now, before.files[path]) && !alike(now, snapshot.files[path])) {
      held.push(holdOf(origin, 'locked', { path, heading: '', before: before.files[path] ?? null, after: text }));
    } else written[path] = text;
  }
  if (
    snapshot.applied > 0 &&
    !joining &&
    !sameLines(disk.block, before.block) &&
    !sameLines(disk.block, planFor(snapshot).block)
  ) {
    const path = profileFor(snapshot.rules.runtime).blockFile;
    held.push(holdOf(origin, 'block', { path, heading: '', before: before.block, after: disk.block }));
  }

  // If a file on disk was not yet up to date, apply the agent's new edits on top of the wanted text.
  const behind = (path: string): boolean => path in snapshot.found && path in written;
  const sets = {
    base: pickFiles(before.files, behind),
    work: pickFiles(disk.files, behind),
    approved: pickFiles(snapshot.files, behind),
  };
  const merges = mergeFiles(sets, { owed: true });
  const files = { ...pickFiles(withEdits(snapshot.files, written), (path) => !behind(path)), ...filesOf(merges) };

  const holds = withHolds(snapshot.holds, [...held, ...merges.flatMap((file) => holdsOf(file, origin))]);
  const next = {
    ...snapshot,
    files,
    found: editsBetween(files, found.files),
    foundBlock: disk.block,
    holds: joining ? holds : withWipes(holds, snapshot.files, files, Object.keys(written), origin),
  };
  return { ...next, owed: owedAfter(next, (path) => snapshot.owed.includes(path) && !(path in written)) };
}

/** Applies each deployment once, in order. This changes only the wanted files, not the record of the disk. */
export function advance(snapshot: Snapshot, deployments: readonly Deployment[]): Snapshot {
  const last = deployments.at(-1);
  if (!last) return snapshot;
  const workspace = deployments.reduce<Workspace>(apply, snapshot);
  const next = {
    ...snapshot,
    ...workspace,
    rules: rulesOf(last),
    found: editsBetween(workspace.files, diskOf(snapshot).files),
  };
  return {
    ...next,
    owed: owedAfter(next, (path) => snapshot.owed.includes(path) || !alike(snapshot.files[path], next.files[path])),
  };
}

/** What the disk should contain after this round has written everything that it is allowed to. */
export function planFor(snapshot: Snapshot): Disk {
  const guarded = guardedIn(snapshot);
  const leftAlone = (path: string): boolean =>
    path in snapshot.skipped || (guarded.includes(path) && snapshot.found[path] !== null);
  const requests = snapshot.machine
    ? snapshot.owed.map((path) => requestLine(snapshot.machine?.requests ?? '', path))
    : [];
  return {
    files: withEdits(snapshot.files, pickFiles(snapshot.found, leftAlone)),
    block: [snapshot.rules.block, requests.join('\n')].filter(Boolean).join('\n\n'),
  };
}

/** The files as the runtime will read them. */
export function withBootBlock({ files, block }: Disk, blockFile: string): Files {
  return withEdits(files, { [blockFile]: withBlock(files[blockFile], block) ?? null });
}

/** The snapshot after these planned files have been written to disk. */
export function afterWriting(snapshot: Snapshot, paths: readonly string[]): Snapshot {
  const { blockFile } = profileFor(snapshot.rules.runtime);
  const done = new Set(paths);
  return {
    ...snapshot,
    found: pickFiles(snapshot.found, (path) => !done.has(path)),
    foundBlock: done.has(blockFile) ? planFor(snapshot).block : snapshot.foundBlock,
  };
}

/** A joining machine writes missing files, instead of reporting them as deleted. */
export function expectingMissing(snapshot: Snapshot, disk: Disk): Snapshot {
  const missing: Edits = Object.fromEntries(
    pathsOf(snapshot.files).flatMap((path) => (path in disk.files ? [] : [[path, null]])),
  );
  return { ...snapshot, found: { ...snapshot.found, ...missing } };
}

/** When a machine replaces an `earlier` one, holds the undecided text that only the earlier one had. */
export function inheriting(snapshot: Snapshot, earlier: Snapshot, approved: Files, origin: string): Snapshot {
  const lost = Object.entries(earlier.files).flatMap(([path, text]) => {
    const now = snapshot.files[path];
    if (text === now || text === approved[path]) return [];
    const merge = rebase(approved[path] ?? '', text, now ?? '');
    const added = new Set(merge.rows.filter((row) => row.change === 'add'));
    return added.size > 0 ? [holdOf(origin, 'rejoined', patchOf(path, now, take(merge, added).text))] : [];
  });
  return { ...snapshot, holds: withHolds(snapshot.holds, [...earlier.holds, ...lost]) };
}
