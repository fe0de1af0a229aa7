// Alerts about an agent's reported status and its evals.
import { formatPrice, formatShortList, pluralize } from '../../base/text/format.ts';
import { formatAgo, formatDuration, getAgeMs } from '../../base/text/time.ts';
import { EVAL_RANK_LABELS } from '../../documents/evals/eval.ts';
import { describeRegression, type EvalStatus } from '../../documents/evals/summary.ts';
import type { RecordedEvent } from '../../documents/ledger/event.ts';
import { STATUS_FILE } from '../../documents/status/status.ts';
import type { Thresholds } from '../../sync/fleet/thresholds.ts';
import { SILENT_MACHINE_HINT } from '../../sync/protocol/snapshot.ts';
import { correctForSkew, type AgentHealth } from '../status/health.ts';
import type { AlertDraft } from './alert.ts';

/** The alert is red at twice the limit or more. */
const getExcessSeverity = (figure: number, limit: number): Pick<AlertDraft, 'tone' | 'figure'> => ({
  tone: figure >= 2 * limit ? 'red' : 'amber',
  figure,
});

function getStatusAlerts(
  { lastStatus: { inbox, crons = [], cost24h = 0, latencyMs = 0 }, statusProblem }: AgentHealth,
  thresholds: Thresholds,
  agent: string,
): AlertDraft[] {
  const alerts = crons
    .filter(({ ok }) => !ok)
    .map(({ name }): AlertDraft => ({
      kind: 'cron',
      about: name,
      message: `The last run of the cron job “${name}” failed.`,
      next: 'Check the job’s log on the agent’s machine, then run the job again. This alert clears after a successful run.',
    }));
  const { pending, waitedMs = 0 } = inbox ?? {};
  if (waitedMs > thresholds.backlog)
    alerts.push({
      kind: 'backlog',
      message: `The agent has a backlog${pending ? ` of ${pluralize(pending, 'message')}` : ''}. The oldest message has been waiting for ${formatDuration(waitedMs)}.`,
      next: 'On the agent’s machine, check that the runtime is running and that no session is stuck.',
    });
  if (cost24h > thresholds.dailyCost)
    alerts.push({
      kind: 'cost',
      ...getExcessSeverity(cost24h, thresholds.dailyCost),
      message: `The agent cost ${formatPrice(cost24h)} in 24 hours. The limit is ${formatPrice(thresholds.dailyCost)}.`,
      next: `Run \`steward replay ${agent}\` to look for a loop, or a job that runs too often. If this cost is expected, raise the limit with \`steward threshold dailyCost\`.`,
    });
  if (latencyMs > thresholds.latency)
    alerts.push({
      kind: 'latency',
      ...getExcessSeverity(latencyMs, thresholds.latency),
      message: `The agent’s latency is ${formatDuration(latencyMs)}. The limit is ${formatDuration(thresholds.latency)}.`,
      next: 'Check the model provider, and the load on the agent’s machine. If this speed is acceptable, raise the limit with `steward threshold latency`.',
    });
  if (statusProblem)
    alerts.push({
      kind: 'status-broken',
      message: `${statusProblem} The agent’s status is unknown until it reports again.`,
      next: `On the agent’s machine, fix ${STATUS_FILE} or the script that reports the status.`,
    });
  return alerts;
}

function getFailedEvalAlert({ name, rank, result }: EvalStatus, { evals }: AgentHealth, agent: string): AlertDraft {
  const isUp =
    rank !== 'health' &&
    evals.some((each) => each.rank === 'health') &&
    evals.every((each) => each.rank !== 'health' || each.state === 'passes');
  const regression = result?.regression;
  const [from = 0, to = 0] = [regression?.failed.deployment, regression?.passed.deployment];
  return {
    kind: 'eval-failed',
    rank,
    about: name,
    label: rank === 'channel' ? 'Not reachable' : `${EVAL_RANK_LABELS[rank].label} eval fails`,
    message: [
      `The ${rank} eval “${name}” fails.`,
      result?.cause,
      isUp && 'The agent’s process is running.',
      regression && describeRegression(regression),
    ]
      .filter(Boolean)
      .join(' '),
    ...(from > to
      ? {
          action: { kind: 'roll-back', from, to },
          next: `To roll back, run \`steward rollback ${agent} --to ${to} --from ${from}\`.`,
        }
      : { next: 'For details, run `steward eval` in the workspace on the agent’s machine.' }),
  };
}

function getEvalAlerts(health: AgentHealth, agent: string): AlertDraft[] {
  const inState = (state: EvalStatus['state']): EvalStatus[] => health.evals.filter((each) => each.state === state);
  const alerts = inState('fails').map((each) => getFailedEvalAlert(each, health, agent));
  // A silent machine has its own alert, which explains the overdue evals.
  const [overdue, notAllowed] = [health.isSilent ? [] : inState('overdue'), inState('not-allowed')];
  if (overdue.length > 0)
    alerts.push({
      kind: 'eval-overdue',
      message: `${formatShortList(overdue.map(({ name }) => `“${name}”`))} should have run by now.`,
      next: 'Evals run as part of `steward agent sync`. Check that it is running on the agent’s machine.',
    });
  if (notAllowed.length > 0)
    alerts.push({
      kind: 'evals-not-allowed',
      message: `${pluralize(notAllowed.length, 'eval')} cannot run until the owner of the agent’s machine allows evals.`,
      next: 'On the agent’s machine, run `steward agent allow-evals` in the workspace.',
    });
  return alerts;
}

/** `loop` is the agent's last loop, if that is recent. */
export function getHealthAlerts(
  agent: string,
  health: AgentHealth,
  loop: RecordedEvent<'loop'> | undefined,
  thresholds: Thresholds,
  now: Date,
): AlertDraft[] {
  const { heardAt, isSilent, skewMs } = health;
  const alerts = [...getEvalAlerts(health, agent), ...getStatusAlerts(health, thresholds, agent)];
  if (heardAt && isSilent)
    alerts.push({
      kind: 'silent',
      message: `The agent’s machine has not synced for ${formatDuration(getAgeMs(heardAt, now))}.`,
      next: SILENT_MACHINE_HINT,
    });
  if (skewMs !== 0)
    alerts.push({
      kind: 'clock',
      message: `The clock on the agent’s machine is about ${formatDuration(Math.abs(skewMs))} ${skewMs > 0 ? 'ahead of' : 'behind'} this computer’s, so the agent’s times are estimates.`,
      next: 'Check the time on both, and correct the clock that is wrong.',
    });
  if (loop)
    alerts.push({
      kind: 'loop',
      message: `The agent made the same call ${loop.times} times in a row, ${formatAgo(correctForSkew(loop.time, skewMs), now)}: ${loop.action}`,
      next: `Run \`steward replay ${agent}\` to see what it was doing.`,
    });
  return alerts;
}
