// Alerts about an agent's reported status and its evals.
import { ageOf, ago, durationWords } from '../../base/text/time.ts';
import { amount, count, named } from '../../base/text/wording.ts';
import { RANK_WORDS } from '../../documents/evals/eval.ts';
import { regressionNote, type Checked } from '../../documents/evals/verdict.ts';
import type { Recorded } from '../../documents/ledger/event.ts';
import { STATUS_FILE } from '../../documents/status/status.ts';
import type { Thresholds } from '../../sync/fleet/thresholds.ts';
import { SILENT_CURE } from '../../sync/protocol/snapshot.ts';
import { corrected, type Health } from '../status/health.ts';
import type { Raised } from './alert.ts';

const action = { kind: 'agent' } as const;

/** The alert is red at twice the limit or more. */
const overBy = (figure: number, limit: number): Pick<Raised, 'tone' | 'figure'> => ({
  tone: figure >= 2 * limit ? 'red' : 'amber',
  figure,
});

function statusAlerts(
  { lastStatus: { inbox, crons = [], cost24h = 0, latencyMs = 0 }, statusProblem }: Health,
  thresholds: Thresholds,
  agent: string,
): Raised[] {
  const alerts = crons
    .filter(({ ok }) => !ok)
    .map(({ name }): Raised => ({
      kind: 'cron',
      about: name,
      tone: 'red',
      label: 'Cron failed',
      message: `The last run of its job “${name}” failed.`,
      next: 'Read that job’s log on its machine, and run it again. This clears when it reports a good run.',
      action,
    }));
  const { pending, waitedMs = 0 } = inbox ?? {};
  if (waitedMs > thresholds.backlog)
    alerts.push({
      kind: 'backlog',
      tone: 'amber',
      label: 'Backlog',
      message: `It has a backlog${pending ? ` of ${count(pending, 'message')}` : ''}, and the oldest has waited for ${durationWords(waitedMs)}.`,
      next: 'Check on its machine that the runtime is up, and that no session is stuck.',
      action,
    });
  if (cost24h > thresholds.dailyCost)
    alerts.push({
      kind: 'cost',
      ...overBy(cost24h, thresholds.dailyCost),
      label: 'High cost',
      message: `It cost ${amount(cost24h)} in 24 hours, and the limit is ${amount(thresholds.dailyCost)}.`,
      next: `Look for a loop or a job that runs too often, with \`steward replay ${agent}\`. If the cost is right, raise the limit with \`steward threshold dailyCost\`.`,
      action,
    });
  if (latencyMs > thresholds.latency)
    alerts.push({
      kind: 'latency',
      ...overBy(latencyMs, thresholds.latency),
      label: 'Slow replies',
      message: `Its latency is ${durationWords(latencyMs)}, and the limit is ${durationWords(thresholds.latency)}.`,
      next: 'Check its model’s provider, and the load on its machine. If that speed will do, raise the limit with `steward threshold latency`.',
      action,
    });
  if (statusProblem)
    alerts.push({
      kind: 'status-broken',
      tone: 'amber',
      label: 'Broken status',
      message: `${statusProblem} Its status is unknown until it reports again.`,
      next: `On its machine, mend ${STATUS_FILE} or the script that reports.`,
      action,
    });
  return alerts;
}

function failure({ name, rank, result }: Checked, { evals }: Health, agent: string): Raised {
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
    tone: 'red',
    label: rank === 'channel' ? 'Not reachable' : `${RANK_WORDS[rank].label} eval fails`,
    message: [
      `The ${rank} eval “${name}” fails.`,
      result?.cause,
      isUp && 'Its process is up.',
      regression && regressionNote(regression),
    ]
      .filter(Boolean)
      .join(' '),
    ...(from > to
      ? {
          action: { kind: 'roll-back', from, to },
          next: `\`steward rollback ${agent} --to ${to} --from ${from}\` takes that back.`,
        }
      : { action, next: 'Run `steward eval` in its workspace, on its machine, to see it fail.' }),
  };
}

function evalAlerts(health: Health, agent: string): Raised[] {
  const inState = (state: Checked['state']): Checked[] => health.evals.filter((each) => each.state === state);
  const alerts = inState('fails').map((each) => failure(each, health, agent));
  // A silent machine has its own alert, which explains the overdue evals.
  const [overdue, barred] = [health.isSilent ? [] : inState('overdue'), inState('not-allowed')];
  if (overdue.length > 0)
    alerts.push({
      kind: 'eval-overdue',
      tone: 'amber',
      label: 'Eval overdue',
      message: `${named(overdue.map(({ name }) => `“${name}”`))} should have run by now.`,
      next: 'Evals run with `steward agent sync`. Check on its machine that this is running.',
      action,
    });
  if (barred.length > 0)
    alerts.push({
      kind: 'evals-not-allowed',
      tone: 'amber',
      label: 'Evals not allowed',
      message: `${count(barred.length, 'eval waits', 'evals wait')} for its machine’s owner to allow them.`,
      next: 'Run `steward agent allow-evals` in its workspace.',
      action: { kind: 'allow-evals' },
    });
  return alerts;
}

/** `loop` is the agent's last loop, if that is recent. */
export function healthAlerts(
  agent: string,
  health: Health,
  loop: Recorded<'loop'> | undefined,
  thresholds: Thresholds,
  now: Date,
): Raised[] {
  const { heardAt, isSilent, skewMs } = health;
  const alerts = [...evalAlerts(health, agent), ...statusAlerts(health, thresholds, agent)];
  if (heardAt && isSilent)
    alerts.push({
      kind: 'silent',
      tone: 'red',
      label: 'Silent',
      message: `Its machine has given no sign of life for ${durationWords(ageOf(heardAt, now))}.`,
      next: SILENT_CURE,
      action: { kind: 'doctor' },
    });
  if (skewMs !== 0)
    alerts.push({
      kind: 'clock',
      tone: 'amber',
      label: 'Wrong clock',
      message: `Its machine’s clock is about ${durationWords(Math.abs(skewMs))} ${skewMs > 0 ? 'ahead of' : 'behind'} this computer’s, so its times are estimates.`,
      next: 'Set both clocks.',
      action,
    });
  if (loop)
    alerts.push({
      kind: 'loop',
      tone: 'amber',
      label: 'Loop',
      message: `It made one call ${loop.times} times in a row, ${ago(corrected(loop.time, skewMs), now)}: ${loop.action}`,
      next: `See \`steward replay ${agent}\`.`,
      action: { kind: 'replay' },
    });
  return alerts;
}
