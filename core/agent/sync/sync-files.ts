// Makes passes over a workspace until its files are in sync, and reports any problem that prevents this.
import { uniqueBy } from '../../../shared/base/collections.ts';
import type { Problem } from '../../../shared/base/errors.ts';
import { createFirstSnapshot, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { explainError } from '../../platform/disk/errors.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { maskSecrets } from '../../platform/secrets/scan.ts';
import type { SyncPass, SyncRound } from '../workspace/round.ts';
import { locateRuntime } from '../workspace/runtime-setup.ts';
import type { WriteResult } from './write-files.ts';

/** A round starts another pass when the agent writes to a file just as it is being replaced. */
const MAX_PASSES = 3;

/** The result of the stages that need no network. */
export interface LocalWork {
  readonly tip: Oid | undefined;
  readonly snapshot: Snapshot;
  readonly applied: readonly number[];
  readonly writtenFiles: readonly string[];
  readonly problems: readonly Problem[];
  /** Why the workspace could not be synced at all, and whether the snapshot says so. */
  readonly halt?: { readonly problem: Problem; readonly isReported: boolean };
}

type SyncOutcome = Pick<LocalWork, 'writtenFiles' | 'problems' | 'halt'>;
type RunPass = (pass: SyncPass) => Promise<WriteResult>;

async function runPasses(round: SyncRound, runPass: RunPass): Promise<SyncOutcome> {
  const { state, due } = round;
  const runtime = locateRuntime(round);
  const writtenFiles = new Set<string>();
  for (let count = 1; ; count++) {
    const result = await runPass({
      ...round,
      ...runtime,
      isJoining: count === 1 && (round.isJoining || !state.snapshot),
      ...(count > 1 && { due: [], predecessor: undefined }),
      last: state.snapshot ?? createFirstSnapshot({}, due[0]?.runtime ?? round.enrollment.runtime),
      origin: `after ${state.tip}`,
      isLastTry: count === MAX_PASSES,
    });
    for (const file of result.writtenFiles) writtenFiles.add(file);
    if (result.racedFiles.length > 0 && count < MAX_PASSES) continue;
    const problems = uniqueBy(result.problems, ({ message }) => message);
    return { writtenFiles: [...writtenFiles], problems: [...runtime.faults, ...problems] };
  }
}

/** Puts a lasting problem in a snapshot, so that the steward sees it. After any other failure, the next round finishes the work. */
async function reportHalt({ context, state, isJoining }: SyncRound, problem: Problem): Promise<SyncOutcome> {
  const last = ['missing', 'refused', 'limit'].includes(problem.kind) && !isJoining && state.snapshot;
  if (last)
    await state.commit({ ...last, faults: [await maskSecrets(`${problem.message} ${problem.next}`)] }, context.now());
  return { writtenFiles: [], problems: [], halt: { problem, isReported: Boolean(last) } };
}

export async function syncFiles(round: SyncRound, runPass: RunPass): Promise<LocalWork> {
  const { state, due } = round;
  const outcome =
    state.snapshot?.rules.retired && due.length === 0
      ? { writtenFiles: [], problems: [] }
      : await runPasses(round, runPass).catch((error: unknown) => reportHalt(round, explainError(error)));
  const { tip, snapshot = createFirstSnapshot() } = state;
  return { ...outcome, tip, snapshot, applied: due.map(({ number }) => number) };
}
