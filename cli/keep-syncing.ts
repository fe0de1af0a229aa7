// The loop of `agent sync --watch`. It logs a round only if something has changed.
import type { ResultOf } from '../core/api/commands/table.ts';
import { explain } from '../core/platform/disk/errors.ts';
import type { Problem } from '../shared/base/errors.ts';
import { pauseAfter } from '../shared/base/text/time.ts';

type Round = ResultOf<'machine.sync'>;

export interface Watch {
  readonly intervalMs: number;
  /** Ends the loop after the current round. */
  readonly stop: AbortSignal;
  round(isLocal: boolean): Promise<Round>;
  sleep(ms: number): Promise<unknown>;
  tell(round: Round | undefined, problems: readonly Problem[]): void;
}

/** A failing remote is retried with backoff. Rounds continue without it, so that edits to locked files are still reverted. */
export async function watch(it: Watch): Promise<void> {
  let [failures, waitMs, said] = [0, 0, ''];
  let down: readonly Problem[] = [];
  for (; !it.stop.aborted; await it.sleep(it.intervalMs), waitMs -= it.intervalMs) {
    const isLocal = waitMs > 0;
    let round: Round | undefined;
    let problems: readonly Problem[];
    try {
      round = await it.round(isLocal);
      ({ problems } = round);
    } catch (error) {
      problems = [explain(error)];
    }
    if (!isLocal) {
      down = problems.filter(({ kind }) => kind === 'remote');
      failures = down.length > 0 || !round ? failures + 1 : 0;
      waitMs = pauseAfter(failures, it.intervalMs, Math.random());
    }
    const all = isLocal ? [...problems, ...down] : problems;
    const state = JSON.stringify([round && { ...round, applied: [], written: [], pushed: false, problems: [] }, all]);
    if (state !== said || (round?.written.length ?? 0) > 0) it.tell(round, all);
    said = state;
  }
}
