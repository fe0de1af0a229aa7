// One pass over a workspace: read it, commit that, write what is due, and commit again.
import fs from 'node:fs';
import type { Profile } from '../../shared/boot/boot.ts';
import type { Survey } from '../../shared/boot/host.ts';
import type { Problem } from '../../shared/errors.ts';
import { editsBetween, pathsOf, pickFiles, type Files } from '../../shared/files/paths.ts';
import type { Deployment } from '../../shared/sync/deployment.ts';
import {
  absorb,
  advance,
  afterWriting,
  expectingMissing,
  inheriting,
  planFor,
  withBootBlock,
} from '../../shared/sync/machine.ts';
import { diskOf, firstSnapshot, type Disk, type Snapshot } from '../../shared/sync/snapshot.ts';
import { lastClean, toldOf } from '../../shared/sync/withhold.ts';
import { taskFileOf } from '../../shared/tasks/task.ts';
import type { Context } from '../context.ts';
import type { Oid } from '../git/formats.ts';
import { storeLedger } from '../ledger/carry.ts';
import { maskedHolds, maskedReport, sieveOn, withheldIn } from '../secrets/machine.ts';
import { TaskSheet } from '../tasks/progress.ts';
import { MachineState } from './machine-state.ts';
import type { Joined, Membership } from './membership.ts';
import { placesOf } from './places.ts';
import { hostFor, reportOf } from './report.ts';
import { checkPresent, diskFrom, readWorkspace, removeStrays } from './workspace.ts';
import { writeOut, writeRequests } from './write-out.ts';

export interface Pass {
  readonly joining: boolean;
  readonly due: readonly Deployment[];
  readonly joined: Joined;
  readonly profile: Profile;
  readonly survey: Survey;
  readonly faults: readonly Problem[];
  /** The machine that this one replaces, as it would be by now. Holds never reach the disk, so its key need not be trusted. */
  readonly earlier?: { readonly snapshot: Snapshot; readonly approved: Files } | undefined;
}

/** Commits what the agent wrote before anything on disk is touched, then writes, then commits what is on disk. */
export async function makePass(
  context: Context,
  membership: Membership,
  state: MachineState,
  pass: Pass,
): Promise<ReturnType<typeof writeOut>> {
  const { joining, due, joined, profile, survey } = pass;
  const before = state.snapshot ?? firstSnapshot({}, due[0]?.runtime ?? joined.runtime);
  const rules = due.at(-1) ?? before.rules;
  const { blockFile } = profile;
  const places = placesOf(profile, membership.workspace, joined.setting?.roots);
  const reading = readWorkspace(places, {
    globs: [...rules.paths, ...profile.syncs, ...(survey.settings?.extraFiles ?? [])],
    tracked: pathsOf(before.files, before.found, ...due.flatMap(({ base, approved }) => [base, approved])),
  });
  // A machine that joins has only the deployment to tell the agent's progress by.
  const sheet = new TaskSheet(membership, joined, profile, reading.files[taskFileOf(profile)], {
    ...due.at(-1)?.approved,
    ...diskOf(before).files,
  });
  const disk = diskFrom({ ...reading, files: sheet.takenOutOf(reading.files) }, diskOf(before), blockFile);
  if (!joining) checkPresent(places, reading, before);

  const machine = await reportOf(context, membership, joined, profile, survey, (name) => name in reading.files);
  const origin = `after ${state.tip}`;
  const resultFor = (seen: Disk): Snapshot => {
    const known = { ...(joining ? expectingMissing(before, seen) : before), skipped: reading.skipped, machine };
    const merged = advance(absorb(known, seen, origin, joining), due);
    return pass.earlier ? inheriting(merged, pass.earlier.snapshot, pass.earlier.approved, origin) : merged;
  };
  const next = resultFor(disk);

  const sieve = sieveOn(membership, before, due);
  const withheld = await withheldIn(sieve, before, disk);
  const clean =
    withheld.size > 0 ? toldOf(resultFor(lastClean(disk, diskOf(before), [...withheld.keys()])), next) : next;
  const { progress, events } = await sheet.report(next.files[sheet.name], rules, before.progress, context.now());
  const told = {
    ...clean,
    progress: progress.length > 0 ? progress : undefined,
    holds: await maskedHolds(context, membership, sieve, before, clean.holds),
    // A locked file's is being taken off the disk, and is told as a masked hold.
    secrets: [...withheld].flatMap(([file, found]) => (next.files[file] === clean.files[file] ? [] : found)),
  };

  const edits = pickFiles(
    editsBetween(reading.files, sheet.laidOver(withBootBlock(planFor(next), blockFile))),
    (file) => !(file in reading.skipped),
  );
  await membership.ledger.append(
    context.now(),
    ...due.map(({ number }) => ({ kind: 'deployment', number }) as const),
    ...events,
  );
  const ledger = await storeLedger(membership.ledger, membership.store);
  const commit = async (snapshot: Snapshot): Promise<Oid> =>
    state.commit(await maskedReport(sieve, snapshot), context.now(), ledger);
  const committed = await commit(told);
  // The commit has taken in the last journal. Were that kept, its staged files would pass for applied once they are cleared away.
  membership.clearJournal();
  removeStrays(reading.strays);

  writeRequests(membership, next);
  const writing = writeOut(membership, places, committed, reading.files, edits);
  const faults = [...new Set([...pass.faults, ...writing.problems].map((problem) => problem.message))];
  // What was written can change what the boot reads, as a new import or a new root does.
  const isSynced = (name: string): boolean => name in reading.files || name in edits;
  const after =
    writing.written.length > 0
      ? await reportOf(context, membership, joined, profile, profile.survey(hostFor(context, joined)), isSynced)
      : machine;
  // The steward may have typed just what the agent's progress had put there already.
  const isLevel = !(sheet.name in edits) && !(sheet.name in reading.skipped);
  await commit({
    ...afterWriting(told, [...writing.written, ...(isLevel ? [sheet.name] : [])]),
    machine: after,
    faults,
  });
  membership.clearJournal();
  for (const file of writing.leftovers) fs.rmSync(file, { force: true });
  return writing;
}
