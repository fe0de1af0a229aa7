// One pass over a workspace: read it, commit that, write what is due, and commit again.
import fs from 'node:fs';
import type { Problem } from '../../../shared/base/errors.ts';
import { editsBetween, pathsOf, pickFiles, withEdits, type Files } from '../../../shared/base/paths/paths.ts';
import { taskFileOf } from '../../../shared/documents/tasks/task.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Survey } from '../../../shared/runtimes/common/boot/host.ts';
import { holdingClashes } from '../../../shared/sync/protocol/clashes.ts';
import type { Deployment } from '../../../shared/sync/protocol/deployment.ts';
import {
  absorb,
  advance,
  afterWriting,
  expectingMissing,
  inheriting,
  planFor,
  withBootBlock,
} from '../../../shared/sync/protocol/machine.ts';
import { holdingLostSecrets, losingSecrets } from '../../../shared/sync/protocol/masks.ts';
import { stillTold } from '../../../shared/sync/protocol/set-aside.ts';
import { diskOf, firstSnapshot, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import { keepReplaced } from '../../platform/disk/replaced.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { mapStrings } from '../../platform/secrets/scan.ts';
import { storeLedger } from '../ledger/carry.ts';
import { maskedFiles, maskedReport, sieveOn } from '../secrets/machine.ts';
import { Vault } from '../secrets/vault.ts';
import { TaskSheet } from '../tasks/progress.ts';
import { MachineState } from '../workspace/machine-state.ts';
import type { Joined, Membership } from '../workspace/membership.ts';
import { placesOf, type Place } from '../workspace/places.ts';
import { checkPresent, diskFrom, readWorkspace, removeStrays, type WorkspaceReading } from '../workspace/workspace.ts';
import { hardLinkedLocks, withoutEscapes } from './lock-escapes.ts';
import { OpenFiles } from './open-files.ts';
import { hostFor, reportOf } from './report.ts';
import { writeOut, writeRequests, type Writing } from './write-out.ts';

export interface Pass {
  readonly joining: boolean;
  readonly due: readonly Deployment[];
  readonly joined: Joined;
  readonly profile: Profile;
  readonly survey: Survey;
  readonly faults: readonly Problem[];
  readonly isLastTry?: boolean;
  /** The machine that this one replaces, as it would be by now. Holds never reach the disk, so its key need not be trusted. */
  readonly earlier?: { readonly snapshot: Snapshot; readonly approved: Files } | undefined;
}

/** The workspace, with what the agent has since written to files that earlier passes replaced. */
function readAll(
  { joining, due, profile, survey }: Pass,
  places: readonly Place[],
  last: Snapshot,
  openFiles: OpenFiles,
): WorkspaceReading & { problems: Problem[] } {
  const reach = {
    globs: [...(due.at(-1) ?? last.rules).paths, ...profile.syncs, ...(survey.settings?.extraFiles ?? [])],
    tracked: pathsOf(last.files, last.found, ...due.flatMap(({ base, approved }) => [base, approved])),
  };
  const first = readWorkspace(places, reach);
  if (!joining) checkPresent(places, first, last);
  const { hasChanged, problems } = openFiles.collect();
  const reading = hasChanged ? readWorkspace(places, reach) : first;
  return { ...reading, strays: reading.strays.filter((file) => !openFiles.uses(file)), problems };
}

const heldIn = ({ holds }: Snapshot): string[] => holds.map(({ path }) => path);

/** Commits what the agent wrote before anything on disk is touched, then writes, then commits what is on disk. */
export async function makePass(
  context: Context,
  membership: Membership,
  state: MachineState,
  pass: Pass,
): Promise<Writing> {
  const { joining, joined, profile, survey } = pass;
  const last = state.snapshot ?? firstSnapshot({}, pass.due[0]?.runtime ?? joined.runtime);
  const [vault, sieve] = [new Vault(membership), sieveOn(membership, last, pass.due)];
  const { cleared, due } = vault.withoutFalseAlarms({ cleared: last, due: pass.due }, sieve);
  const rules = due.at(-1) ?? last.rules;
  const { blockFile } = profile;
  const places = placesOf(profile, membership.workspace, joined.setting?.roots);
  const openFiles = new OpenFiles(context, membership, places);
  const { problems, ...found } = readAll(pass, places, last, openFiles);
  const {
    reading: unmasked,
    before,
    escapes,
  } = joining ? { reading: found, before: cleared, escapes: {} } : withoutEscapes(places, found, cleared);
  const { files, inNames } = await maskedFiles(vault, sieve, unmasked.files, before, pass.earlier?.snapshot.files);
  const reading = { ...unmasked, files };
  // A machine that joins has only the deployment to tell the agent's progress by.
  const sheet = new TaskSheet(membership, joined, profile, reading.files[taskFileOf(profile)], {
    ...due.at(-1)?.approved,
    ...diskOf(before).files,
  });
  const disk = diskFrom({ ...reading, files: sheet.takenOutOf(reading.files) }, diskOf(before), blockFile);

  const machine = await reportOf(context, membership, joined, profile, survey, (name) => name in unmasked.files);
  const origin = `after ${state.tip}`;
  const known = { ...(joining ? expectingMissing(before, disk) : before), skipped: reading.skipped, machine };
  const merged = holdingClashes(advance(absorb(known, disk, origin, joining), due), origin);
  const isLost = (mask: string): boolean =>
    !vault.has(mask) && !Object.values(due.at(-1)?.approved ?? {}).some((text) => text.includes(mask));
  const next = holdingLostSecrets(
    pass.earlier ? inheriting(merged, pass.earlier.snapshot, pass.earlier.approved, origin) : merged,
    isLost,
    origin,
  );
  const edits = pickFiles(
    {
      ...hardLinkedLocks(reading, next),
      ...editsBetween(reading.files, sheet.laidOver(withBootBlock(planFor(next), blockFile))),
    },
    (file) => !(file in reading.skipped),
  );
  const writes = mapStrings(edits, vault.restore);
  const { progress, events } = await sheet.report(
    next.files[sheet.name],
    rules,
    before.progress,
    context.now(),
    writes,
  );
  const stillAside = stillTold(before.setAside ?? [], {
    held: [heldIn(before), heldIn(next)],
    isDeployment: due.length > 0,
    now: context.now(),
  });
  const told = { ...next, progress: progress.length > 0 ? progress : undefined };

  vault.forgetUnused([last, next, files], sieve);
  vault.save();
  for (const file of losingSecrets(before, next, blockFile))
    keepReplaced(context, membership.workspace, file, unmasked.files[file] ?? vault.restore(disk.files[file] ?? ''));
  await membership.ledger.append(
    context.now(),
    ...due.map(({ number }) => ({ kind: 'deployment', number }) as const),
    ...events,
  );
  const ledger = await storeLedger(membership.ledger, membership.store);
  const commit = async (snapshot: Snapshot, onDisk: Files): Promise<Oid> => {
    const secrets = [...inNames, ...vault.secretsIn(onDisk, sieve)];
    return state.commit(await maskedReport(sieve, { ...snapshot, secrets }), context.now(), ledger);
  };
  const committed = await commit(told, files);
  // The commit replaces the last journal. If that stayed, its staged files would count as applied once they are deleted.
  membership.clearJournal();
  removeStrays(reading.strays);

  writeRequests(membership, next, vault.restore);
  const done = writeOut(context, membership, {
    places,
    snapshot: committed,
    read: unmasked.files,
    edits: writes,
    escapes,
    openFiles,
    isLastTry: pass.isLastTry ?? false,
  });
  const writing = { ...done, problems: [...problems, ...done.problems] };
  const setAside = [...new Map([...stillAside, ...writing.setAside].map((each) => [each.path, each])).values()];
  const faults = [...new Set([...pass.faults, ...writing.problems].map((problem) => problem.message))];
  // What was written can change what the boot reads, as a new import or a new root does.
  const isSynced = (name: string): boolean => name in unmasked.files || name in edits;
  const after =
    writing.written.length > 0
      ? await reportOf(context, membership, joined, profile, profile.survey(hostFor(context, joined)), isSynced)
      : machine;
  const hardLinked = reading.hardLinked.filter(
    (name) => name in files && profile.mayLoad(name, survey.settings ?? {}) && !writing.written.includes(name),
  );
  // The task file may need no write: the steward's edit can equal the progress that is on disk already.
  const isTaskFileCurrent = !(sheet.name in edits) && !(sheet.name in reading.skipped);
  await commit(
    {
      ...afterWriting(told, [...writing.written, ...(isTaskFileCurrent ? [sheet.name] : [])]),
      machine: after,
      faults,
      hardLinked: hardLinked.length > 0 ? hardLinked : undefined,
      setAside: setAside.length > 0 ? setAside : undefined,
    },
    withEdits(files, Object.fromEntries(writing.written.map((file) => [file, edits[file] ?? null]))),
  );
  membership.clearJournal();
  for (const file of writing.leftovers) fs.rmSync(file, { force: true });
  return writing;
}
