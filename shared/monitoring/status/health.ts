// Computes an agent's health from its machine's last report. Data that is too old counts as unknown.
import { DAY_MS, getAgeMs, MINUTE_MS } from '../../base/text/time.ts';
import type { Eval } from '../../documents/evals/eval.ts';
import { getEvalStatuses, summarizeEvals, type EvalStatus, type EvalSummary } from '../../documents/evals/summary.ts';
import { EMPTY_STATUS, getFreshValues, type ReportedStatus, type StatusValues } from '../../documents/status/status.ts';
import type { Attempt } from '../../review/memory/work-log.ts';
import { isSameTask } from '../../review/search/terms.ts';
import type { Thresholds } from '../../sync/fleet/thresholds.ts';
import { HEARTBEAT_INTERVAL_MS, type Snapshot } from '../../sync/protocol/snapshot.ts';

export const CLOCK_TOLERANCE_MS = 15 * MINUTE_MS;

/**
 * Returns the minimum time by which a machine's clock is ahead (or behind, if negative), based on a snapshot that was
 * pushed between two pulls. A machine never pushes an old signature: it signs again after `HEARTBEAT_INTERVAL_MS`.
 */
export function estimateClockSkew(signedAt: string, lastPull: string | undefined, now: Date): number {
  if (-getAgeMs(signedAt, now) > CLOCK_TOLERANCE_MS) return -getAgeMs(signedAt, now);
  const behind = lastPull ? Date.parse(lastPull) - Date.parse(signedAt) : 0;
  return behind > HEARTBEAT_INTERVAL_MS + CLOCK_TOLERANCE_MS ? -behind : 0;
}

export interface AgentHealth {
  /** The time of the last report, on this computer's clock. */
  readonly heardAt?: string | undefined;
  readonly isSilent: boolean;
  readonly skewMs: number;
  /** Only the recent values. */
  readonly status: StatusValues;
  /** Also includes last week's values, because an alert must not clear only because the report is old or unreadable. */
  readonly lastStatus: StatusValues;
  readonly hasOldStatus: boolean;
  readonly statusProblem?: string | undefined;
  readonly days: ReportedStatus['days'];
  readonly evals: readonly EvalStatus[];
  readonly evalSummary: EvalSummary;
}

/** Converts a time on the machine's clock to this computer's clock. */
export const correctForSkew = (time: string, skewMs: number): string =>
  new Date(Date.parse(time) - skewMs).toISOString();

export interface LatestReport {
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

export function getAgentHealth(
  report: LatestReport | undefined,
  evals: readonly Eval[],
  thresholds: Thresholds,
  now: Date,
): AgentHealth {
  const { snapshot, skewMs = 0 } = report ?? {};
  const machineNow = new Date(now.getTime() + skewMs);
  const isSilent = report !== undefined && getAgeMs(report.time, machineNow) > thresholds.silent;
  const isUnknown = isSilent || Boolean(report?.isOutdated);
  const reported = snapshot?.machine?.status ?? EMPTY_STATUS;
  const status = getFreshValues(
    reported,
    (time) =>
      !isUnknown &&
      !reported.problem &&
      getAgeMs(time, machineNow) <= thresholds.stale &&
      -getAgeMs(time, machineNow) < CLOCK_TOLERANCE_MS,
  );
  const deployed = {
    evals: snapshot?.rules.evals ?? [],
    number: snapshot?.applied ?? 0,
    time: report?.sentAt && correctForSkew(report.sentAt, -skewMs),
    newest: report?.newest,
  };
  const statuses = getEvalStatuses(evals, deployed, snapshot?.machine?.evals, machineNow).map((each): EvalStatus =>
    isUnknown && each.state === 'passes' ? { ...each, state: 'unknown' } : each,
  );
  return {
    heardAt: report && correctForSkew(report.time, skewMs),
    isSilent,
    skewMs,
    status,
    lastStatus: getFreshValues(
      reported,
      (time) => Math.abs(getAgeMs(time, machineNow)) <= Math.max(7 * DAY_MS, thresholds.stale),
    ),
    hasOldStatus: Object.keys(reported.parts).length > Object.keys(status).length,
    statusProblem: reported.problem,
    days: reported.days,
    evals: statuses,
    evalSummary: summarizeEvals(statuses),
  };
}

/** Counts the tasks with recorded attempts, and those that succeeded at the first attempt. An attempt after a success starts a new task. */
export function countFirstTries(attempts: readonly Attempt[]): { tasks: number; succeeded: number } {
  let failedTasks: string[] = [];
  const tally = { tasks: 0, succeeded: 0 };
  for (const { task, result } of attempts.filter((attempt) => attempt.task !== '')) {
    const others = failedTasks.filter((each) => !isSameTask(each, task));
    if (others.length === failedTasks.length) {
      tally.tasks++;
      if (result === 'succeeded') tally.succeeded++;
    }
    failedTasks = result === 'failed' ? [...others, task] : others;
  }
  return tally;
}
