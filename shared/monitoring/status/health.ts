// How one agent is doing, as far as its machine's last report can still be believed.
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
 * By how much a machine's clock is at least ahead, or if negative behind, going by a snapshot that came between two
 * pulls. A machine signs anew before it pushes one that is older than a sign of life.
 */
export function skewOf(signed: string, lastPull: string | undefined, now: Date): number {
  if (-ageOf(signed, now) > CLOCK_SLACK_MS) return -ageOf(signed, now);
  const behind = lastPull ? Date.parse(lastPull) - Date.parse(signed) : 0;
  return behind > SIGN_OF_LIFE_MS + CLOCK_SLACK_MS ? -behind : 0;
}

export interface Health {
  /** By this computer's clock. */
  readonly heardAt?: string | undefined;
  readonly isSilent: boolean;
  readonly skewMs: number;
  /** Only what is recent. */
  readonly status: Values;
  /** With the last week's too: a report that grows old or breaks has mended nothing, so its alerts stay. */
  readonly lastStatus: Values;
  readonly hasOldStatus: boolean;
  readonly statusProblem?: string | undefined;
  readonly days: Status['days'];
  readonly evals: readonly Checked[];
  readonly checks: Summary;
}

/** A machine's time by this computer's clock. */
export const corrected = (time: string, skewMs: number): string => new Date(Date.parse(time) - skewMs).toISOString();

export interface Heard {
  readonly snapshot: Snapshot;
  readonly time: string;
  readonly skewMs: number;
  /** It is from before a change of key or remote. */
  readonly isOutdated?: boolean;
  /** When the deployment that it is at was sent, if that is still known. */
  readonly sentAt: string | undefined;
  /** The number of the last deployment that was sent to it. */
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

/** Of the tasks that the agent recorded attempts on, how many worked at the first. A success ends a task, so the next attempt starts another. */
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
