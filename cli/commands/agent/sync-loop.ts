// The loop of `agent sync --watch`. It logs a round only if something has changed.
import type { CommandResult } from '../../../core/api/commands/table.ts';
import { explainError } from '../../../core/platform/disk/errors.ts';
import type { Problem } from '../../../shared/base/errors.ts';
import { getBackoffDelay } from '../../../shared/base/text/time.ts';

type SyncRoundResult = CommandResult<'machine.sync'>;

export interface SyncLoopOptions {
  readonly intervalMs: number;
  /** Ends the loop after the current round. */
  readonly stop: AbortSignal;
  /** A local round does not contact the remote. */
  round(isLocal: boolean): Promise<SyncRoundResult>;
  sleep(ms: number): Promise<unknown>;
  log(round: SyncRoundResult | undefined, problems: readonly Problem[]): void;
}

/** A failing remote is retried with backoff. Rounds continue without it, so that edits to locked files are still reverted. */
export async function runSyncLoop(loop: SyncLoopOptions): Promise<void> {
  let [failures, waitMs, lastState] = [0, 0, ''];
  let remoteProblems: readonly Problem[] = [];
  for (; !loop.stop.aborted; await loop.sleep(loop.intervalMs), waitMs -= loop.intervalMs) {
    const isLocal = waitMs > 0;
    let round: SyncRoundResult | undefined;
    let problems: readonly Problem[];
    try {
      round = await loop.round(isLocal);
      ({ problems } = round);
    } catch (error) {
      problems = [explainError(error)];
    }
    if (!isLocal) {
      remoteProblems = problems.filter(({ kind }) => kind === 'remote');
      failures = remoteProblems.length > 0 || !round ? failures + 1 : 0;
      waitMs = getBackoffDelay(failures, loop.intervalMs, Math.random());
    }
    const all = isLocal ? [...problems, ...remoteProblems] : problems;
    const state = JSON.stringify([round && { ...round, applied: [], written: [], pushed: false, problems: [] }, all]);
    if (state !== lastState || (round?.written.length ?? 0) > 0) loop.log(round, all);
    lastState = state;
  }
}
