// The stages of a sync round that need no network, in order. Each feature supplies its own.
// Recovery after a crash depends on the order of the writes.
import { diskOf } from '../../../shared/sync/protocol/snapshot.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { writeExpected } from '../connect/expected.ts';
import { writeGate } from '../connect/gate.ts';
import { updateLedger } from '../ledger/carry.ts';
import { PassSecrets } from '../secrets/machine.ts';
import { noteDue } from '../tasks/due.ts';
import { readTaskFile, reportProgress } from '../tasks/progress.ts';
import type { RoundSetup, SyncPass } from '../workspace/round.ts';
import { diskFrom } from '../workspace/workspace.ts';
import { receiveDeployments } from './due.ts';
import { syncFiles, type LocalWork } from './local-work.ts';
import { detectLockEscapes } from './lock-escapes.ts';
import { OpenFiles } from './open-files.ts';
import { describeResult, mergeDeployments, planEdits, planFiles, readSyncedFiles } from './pass.ts';
import { reportOf } from './report.ts';
import { writeOut, writeRequests, type Writing } from './write-out.ts';

/** Runs under the workspace's lock. `tips` are the remote's branches, if they were fetched. */
export async function workLocally(setup: RoundSetup, tips?: ReadonlyMap<string, Oid>): Promise<LocalWork> {
  const round = await receiveDeployments(setup, tips);
  // This comes first, so that new rules apply even if the files cannot be written.
  writeGate(round);
  const work = await syncFiles(round, makePass);
  if (work.halt) return work;
  writeExpected(round, work.snapshot);
  noteDue(round, work.snapshot);
  return work;
}

async function makePass(given: SyncPass): Promise<Writing> {
  // Read the workspace.
  const secrets = new PassSecrets(given);
  const pass = secrets.revealFalseAlarms();
  const openFiles = new OpenFiles(pass.context, pass.membership, pass.places);
  const unmasked = detectLockEscapes(pass, readSyncedFiles(pass, openFiles));
  const reading = await secrets.maskFiles(unmasked);
  const tasks = readTaskFile(pass, reading);
  const disk = diskFrom(tasks.removeProgress(reading), diskOf(reading.before), pass.profile.blockFile);
  const machine = await reportOf(pass, reading.names);

  // Work out what it should contain.
  const merged = secrets.holdLostSecrets(mergeDeployments(pass, reading, disk, machine));
  const edits = planEdits(reading, merged, tasks.laidOver(planFiles(pass, merged)));
  const writes = secrets.restore(edits);
  const { next, events } = await reportProgress(pass, tasks, merged, writes);

  // Commit what the agent wrote, before any of it is replaced.
  secrets.save(unmasked, reading, disk, next);
  const ledger = await updateLedger(pass.membership, pass.context.now(), pass.due, events);
  const commit = await pass.state.commit(await secrets.maskSnapshot(next, reading.files), pass.context.now(), ledger);
  pass.membership.clearJournal(reading.strays);

  // Write the files.
  writeRequests(pass.membership, next, secrets.restore);
  const writing = writeOut(pass, unmasked, writes, commit, openFiles);

  // Commit what is now on disk.
  const planned = tasks.markCurrent(next, reading, edits);
  const { snapshot, files } = await describeResult(pass, reading, planned, edits, writing);
  await pass.state.commit(await secrets.maskSnapshot(snapshot, files), pass.context.now(), ledger);
  pass.membership.clearJournal(writing.leftovers);
  return writing;
}
