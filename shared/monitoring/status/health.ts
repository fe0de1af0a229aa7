// Computes an agent's health from its machine's last report. Data that is too old counts as unknown.
import { ageOf, DAY_MS, MINUTE_MS } from '../../base/text/time.ts';
import type { Eval } from '../../documents/evals/eval.ts';
import { checkedOf, summaryOf, type Checked, type Summary } from '../../documents/evals/verdict.ts';
import { freshIn, NO_STATUS, type Status, type Values } from '../../documents/status/status.ts';
import type { Attempt } from '../../review/memory/work.ts';
import { isSameTask } from '../../review/search/terms.ts';
import type { Thresholds } from '../../sync/fleet/thresholds.ts';
import { SIGN_OF_LIFE_MS, type Snapshot } from '../../sync/protocol/snapshot.ts';

export const CLOCK_SLACK_MS = 15 * MINUTE_MS;

/**
 * Returns the minimum time by which a machine's clock is ahead (or behind, if negative), based on a snapshot that was
 * pushed between two pulls. A machine never pushes an old signature: it signs again after `SIGN_OF_LIFE_MS`.
 */
export function skewOf(signed: string, lastPull: string | undefined, now: Date): number {
  if (-ageOf(signed, now) > CLOCK_SLACK_MS) return -ageOf(signed, now);
  const behind = lastPull ? Date.parse(lastPull) - Date.parse(signed) : 0;
  return behind > SIGN_OF_LIFE_MS + CLOCK_SLACK_MS ? -behind : 0;
}

export interface Health {
  /** The time of the last report, on this computer's clock. */
  readonly heardAt?: string | undefined;
  readonly isSilent: boolean;
  readonly skewMs: number;
  /** Only the recent values. */
  readonly status: Values;
  /** Also includes last week's values. A report that gets old or breaks has fixed nothing, so its alerts must stay. */
  readonly lastStatus: Values;
  readonly hasOldStatus: boolean;
  readonly statusProblem?: string | undefined;
  readonly days: Status['days'];
  readonly evals: readonly Checked[];
  readonly checks: Summary;
}

/** Converts a time on the machine's clock to this computer's clock. */
export const corrected = (time: string, skewMs: number): string => new Date(Date.parse(time) - skewMs).toISOString();

export interface Heard {
  readonly snapshot: Snapshot;
  readonly time: string;
  readonly skewMs: number;
  /** True if the report was made before the key or the remote changed. */
  readonly isOutdated?: boolean;
  /** When the machine's current deployment was sent, if that is still known. */
  readonly sentAt: string | undefined;
  /** The number of the last deployment that was sent to the machine. */
  readonly newest?: number | undefined;
}

export function healthOf(heard: Heard | undefined, evals: readonly Eval[], thresholds: Thresholds, now: Date): Health {
  const { snapshot, skewMs = 0 } = heard ?? {};
  const there = new Date(now.getTime() + skewMs);
  const isSilent = heard !== undefined && ageOf(heard.time, there) > thresholds.silent;
  const isUnknown = isSilent || Boolean(heard?.isOutdated);
  const reported = snapshot?.machine?.status ?? NO_STATUS;
  const status = freshIn(
    reported,
    (time) =>
      !isUnknown && !reported.problem && ageOf(time, there) <= thresholds.stale && -ageOf(time, there) < CLOCK_SLACK_MS,
  );
  const deployed = {
    evals: snapshot?.rules.evals ?? [],
    number: snapshot?.applied ?? 0,
    time: heard?.sentAt && corrected(heard.sentAt, -skewMs),
    newest: heard?.newest,
  };
  const checked = checkedOf(evals, deployed, snapshot?.machine?.evals, there).map((each): Checked =>
    isUnknown && each.state === 'passes' ? { ...each, state: 'unknown' } : each,
  );
  return {
    heardAt: heard && corrected(heard.time, skewMs),
    isSilent,
    skewMs,
    status,
    lastStatus: freshIn(reported, (time) => Math.abs(ageOf(time, there)) <= Math.max(7 * DAY_MS, thresholds.stale)),
    hasOldStatus: Object.keys(reported.parts).length > Object.keys(status).length,
    statusProblem: reported.problem,
    days: reported.days,
    evals: checked,
    checks: summaryOf(checked),
  };
}

/** Counts the tasks with recorded attempts, and those that succeeded at the first attempt. An attempt after a success starts a new task. */
export function firstTries(attempts: readonly Attempt[]): { tasks: number; succeeded: number } {
  let open: string[] = [];
  const tally = { tasks: 0, succeeded: 0 };
  for (const { task, result } of attempts.filter((attempt) => attempt.task !== '')) {
    const others = open.filter((each) => !isSameTask(each, task));
    if (others.length === open.length) {
      tally.tasks++;
      if (result === 'succeeded') tally.succeeded++;
    }
    open = result === 'failed' ? [...others, task] : others;
  }
  return tally;
}
