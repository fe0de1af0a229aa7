// Summarizes an agent's evals. A pass at a lower rank never hides a failure at a higher one.
import { groupBy } from '../../base/collections.ts';
import { formatList, pluralize } from '../../base/text/format.ts';
import { getAgeMs, MINUTE_MS } from '../../base/text/time.ts';
import {
  EVAL_RANK_LABELS,
  EVAL_RANKS,
  findEvalResult,
  getEvalIntervalMs,
  getEvalTimeoutMs,
  getEvalVersion,
  type Eval,
  type EvalRank,
  type EvalResult,
  type EvalsReport,
} from './eval.ts';

export interface EvalStatus {
  readonly name: string;
  readonly rank: EvalRank;
  readonly state: 'fails' | 'overdue' | 'not-allowed' | 'not-deployed' | 'not-run' | 'unknown' | 'passes';
  readonly result?: EvalResult | undefined;
}

export const EVAL_STATE_LABELS: Record<EvalStatus['state'], string> = {
  fails: 'Fails',
  overdue: 'Overdue',
  'not-allowed': 'Not allowed',
  'not-deployed': 'Not deployed',
  'not-run': 'Not run yet',
  unknown: 'Unknown',
  passes: 'Passes',
};

/** Allows time for the sync round that starts an eval, the round that reports it, and the pull. */
const GRACE_MS = 30 * MINUTE_MS;

export interface DeployedEvals {
  /** The evals in the machine's current deployment. `number` is that deployment's number, and `time` is when it was sent. */
  readonly evals: readonly Eval[];
  readonly number: number;
  readonly time: string | undefined;
  /** The number of the last deployment sent, which the machine may not have yet. */
  readonly newest?: number | undefined;
}

/** Sorted from the highest rank to the lowest. */
export function getEvalStatuses(
  evals: readonly Eval[],
  deployed: DeployedEvals,
  report: EvalsReport | undefined,
  now: Date,
): EvalStatus[] {
  function getState(definition: Eval, result: EvalResult | undefined): EvalStatus['state'] {
    if (result && !result.passed) return 'fails';
    const version = getEvalVersion(definition);
    const isDeployed = deployed.evals.some((each) => each.name === definition.name && getEvalVersion(each) === version);
    if (!isDeployed) return 'not-deployed';
    if (!report?.allowed) return 'not-allowed';
    const isLate = (time: string | undefined, ms: number): boolean =>
      time !== undefined && getAgeMs(time, now) > ms + getEvalTimeoutMs(definition) + GRACE_MS;
    if (isLate(result?.time, getEvalIntervalMs(definition))) return 'overdue';
    // A pass does not count for a later deployment.
    if (result?.deployment !== deployed.number) return isLate(deployed.time, 0) ? 'overdue' : 'not-run';
    return (deployed.newest ?? 0) > deployed.number ? 'not-run' : 'passes';
  }
  return evals
    .map((definition): EvalStatus => {
      const result = findEvalResult(definition, report?.results ?? []);
      return { name: definition.name, rank: definition.rank, state: getState(definition, result), result };
    })
    .toSorted((a, b) => EVAL_RANKS.indexOf(a.rank) - EVAL_RANKS.indexOf(b.rank));
}

export interface EvalSummary {
  readonly state: EvalStatus['state'] | 'none' | 'health-only';
  readonly label: string;
  readonly note: string;
}

export function summarizeEvals(statuses: readonly EvalStatus[]): EvalSummary {
  const byRank = groupBy(statuses, ({ rank }) => rank);
  const passing = EVAL_RANKS.filter((rank) => byRank.get(rank)?.every(({ state }) => state === 'passes'));
  const note = passing.length > 0 ? `${formatList(passing)} ${passing.length > 1 ? 'pass' : 'passes'}` : '';
  const worst =
    statuses.find(({ state }) => state === 'fails') ??
    statuses.find(({ state }) => state === 'overdue') ??
    statuses.find(({ state }) => state !== 'passes');
  if (worst) {
    const { state, rank } = worst;
    const showsRank = state === 'fails' || state === 'overdue';
    return {
      state,
      label: showsRank ? `${EVAL_RANK_LABELS[rank].label} eval ${state}` : EVAL_STATE_LABELS[state],
      note,
    };
  }
  if (statuses.length === 0) return { state: 'none', label: 'None set up', note };
  // A running process does not prove that the agent works.
  return passing.join() === 'health'
    ? { state: 'health-only', label: 'Health only', note: 'its process is up' }
    : { state: 'passes', label: 'All pass', note: pluralize(statuses.length, 'eval') };
}

/** Says what changed between an eval's last pass and its first failure. */
export function describeRegression({ passed, failed }: NonNullable<EvalResult['regression']>): string {
  const deployments =
    failed.deployment - passed.deployment > 1
      ? `deployments ${passed.deployment + 1} to ${failed.deployment}`
      : `deployment ${failed.deployment}`;
  const changes = [
    ...(failed.deployment > passed.deployment ? [deployments] : []),
    ...(['model', 'runtime'] as const).flatMap((setting) =>
      passed[setting] && failed[setting] && passed[setting] !== failed[setting]
        ? `its ${setting} changed from ${passed[setting]} to ${failed[setting]}`
        : [],
    ),
  ];
  return changes.length > 0
    ? `It passed until ${formatList(changes, 'and until')}.`
    : 'There was no deployment or model change since it last passed.';
}
