// The stages of a sync round that need no network, in order. Each feature supplies its own stages.
// Recovery after a crash depends on the order of the writes.
import { getDiskState } from '../../../shared/sync/protocol/snapshot.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { writeExpectedPrompt } from '../connect/expected-prompt.ts';
import { writeHookRules } from '../connect/hook-exchange.ts';
import { storeLedger } from '../ledger/store.ts';
import { PassSecrets } from '../secrets/pass-secrets.ts';
import { readTaskFile, reportProgress, writeDueTasks } from '../tasks/progress.ts';
import { toDiskState } from '../workspace/read.ts';
import type { RoundSetup, SyncPass } from '../workspace/round.ts';
import { receiveDeployments } from './deployments.ts';
import { detectLockEscapes } from './lock-escapes.ts';
import { OpenFileTracker } from './open-files.ts';
import { describeResult, mergeDeployments, planEdits, planFiles, readSyncedFiles } from './pass.ts';
import { collectReasonResults, offerReasons } from './reasons.ts';
import { buildMachineReport } from './report.ts';
import { syncFiles, type LocalWork } from './sync-files.ts';
import { writeRequestedEdits, writeWorkspaceFiles, type WriteResult } from './write-files.ts';

/** Runs under the workspace's lock. `tips` are the remote's branches, if they were fetched. */
export async function runLocalStages(setup: RoundSetup, tips?: ReadonlyMap<string, Oid>): Promise<LocalWork> {
  const round = await receiveDeployments(setup, tips);
  // This comes first, so that new constraints apply even if the files cannot be written.
  writeHookRules(round);
  const work = await syncFiles(round, runPass);
  if (work.halt) return work;
  writeExpectedPrompt(round, work.snapshot);
  writeDueTasks(round, work.snapshot);
  return work;
}

async function runPass(input: SyncPass): Promise<WriteResult> {
  // Read the workspace.
  const secrets = new PassSecrets(input);
  const pass = secrets.revealFalseAlarms();
  const openFiles = new OpenFileTracker(pass);
  const unmasked = detectLockEscapes(pass, readSyncedFiles(pass, openFiles));
  const reading = await secrets.maskFiles(unmasked);
  const tasks = readTaskFile(pass, reading);
  const disk = toDiskState(tasks.removeProgress(reading), getDiskState(reading.before), pass.profile.blockFile);
  const machine = await buildMachineReport(pass, reading.names);

  // Work out what it should contain.
  const reasons = collectReasonResults(pass, reading, disk);
  const merged = secrets.holdLostSecrets(mergeDeployments(pass, reasons.reading, disk, machine));
  const edits = planEdits(reading, merged, tasks.restoreProgress(planFiles(pass, merged)));
  const writes = secrets.restore(edits);
  const { next, events } = await reportProgress(pass, tasks, merged, writes);

  // Commit what the agent wrote, before any of it is replaced.
  secrets.save(unmasked, reading, disk, next);
  const deployed = pass.due.map(({ number }) => ({ kind: 'deployment', number }) as const);
  await pass.workspaceState.ledger.append(pass.context.now(), ...reasons.events, ...deployed, ...events);
  const ledger = await storeLedger(pass.workspaceState.ledger, pass.workspaceState.store);
  const commit = await pass.state.commit(await secrets.maskSnapshot(next, reading.files), pass.context.now(), ledger);
  pass.workspaceState.clearJournal(reading.temporaryFiles);

  // Write the files.
  writeRequestedEdits(pass.workspaceState, next, secrets.restore);
  offerReasons(pass, next);
  const result = writeWorkspaceFiles(pass, unmasked, writes, commit, openFiles);

  // Commit what is now on disk.
  const planned = tasks.markCurrent(next, reading, edits);
  const { snapshot, files } = await describeResult(pass, reading, planned, edits, result);
  await pass.state.commit(await secrets.maskSnapshot(snapshot, files), pass.context.now(), ledger);
  pass.workspaceState.clearJournal(result.unusedStagedFiles);
  return result;
}
