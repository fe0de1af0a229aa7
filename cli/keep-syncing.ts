// `agent sync --watch`: rounds for as long as it is left running, and a log that holds only news.
import type { ResultOf } from '../core/api/commands/table.ts';
import { explain } from '../core/platform/disk/errors.ts';
import type { Problem } from '../shared/base/errors.ts';
import { pauseAfter } from '../shared/sync/protocol/back-off.ts';

type Round = ResultOf<'machine.sync'>;

export interface Watch {
  readonly intervalMs: number;
  /** It lets the round in hand finish. */
  readonly stop: AbortSignal;
  round(isLocal: boolean): Promise<Round>;
  sleep(ms: number): Promise<unknown>;
  tell(round: Round | undefined, problems: readonly Problem[]): void;
}

/** While the remote fails it is tried ever less often. Rounds go on without it, so that locked files are still put back. */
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
