import type { CommandResult } from '../../../core/api/commands/table.ts';
import { groupBy } from '../../../shared/base/collections.ts';
import { formatPercent, formatPrice, pluralize, truncate } from '../../../shared/base/text/format.ts';
import { describeRegression, EVAL_STATE_LABELS } from '../../../shared/documents/evals/summary.ts';
import { HOOK_STATE_LABELS } from '../../../shared/documents/preflight/hook-report.ts';
import { formatStatusRows } from '../../../shared/documents/status/describe.ts';
import type { Alert } from '../../../shared/monitoring/alerts/alert.ts';
import { DELIVERY_LABELS } from '../../../shared/preview/deploy/delivery.ts';
import type { CliCommand } from '../../common/command.ts';
import { FALSE_ALARM_HINT, formatAlertWithAgent, formatWithAdviceOnce } from '../../common/format.ts';
import { formatLocalTime, formatTable, type Lines } from '../../common/output.ts';

/** Alerts about secrets are listed together, so that their advice is printed once. */
const formatAlerts = (alerts: readonly Alert[]): Lines =>
  [...groupBy(alerts, ({ id, action }) => (action?.kind === 'false-alarm' ? 'secrets' : id)).values()].map((group) => {
    const sharedStep = group.length > 1 && { next: FALSE_ALARM_HINT };
    return formatWithAdviceOnce(
      group.map((alert) => formatAlertWithAgent({ ...alert, ...sharedStep })),
      group.map(({ id }) => ` (id ${id})`),
    );
  });

function formatFleetStatus({ agents, alerts, snoozed }: CommandResult<'status.read'>): Lines {
  const rows = agents.map(({ name, state, deployment, hook, heardAt, evalSummary, status }) => [
    name,
    DELIVERY_LABELS[state] + (deployment === 0 ? '' : ` (#${deployment})`),
    HOOK_STATE_LABELS[hook],
    evalSummary.label,
    status.cost24h === undefined ? 'unknown' : formatPrice(status.cost24h),
    heardAt ? formatLocalTime(heardAt) : 'never',
    truncate(status.workingOn ?? 'unknown', 60),
  ]);
  return [
    formatTable([['Agent', 'Deployment', 'Constraints', 'Evals', 'Cost, 24 h', 'Last report', 'Working on'], ...rows]),
    '',
    alerts.length > 0 ? formatAlerts(alerts) : 'There are no alerts.',
    snoozed.map(
      ({ id, agent, label, snoozedUntil = '' }) =>
        `${agent ?? 'fleet'}: ${label}, snoozed until ${formatLocalTime(snoozedUntil)} (id ${id})`,
    ),
  ];
}

function formatAgentStatus({ status, evals, firstTries, days }: CommandResult<'status.trends'>): Lines {
  const { tasks, succeeded } = firstTries;
  const firstTry = tasks > 0 ? `${formatPercent(succeeded / tasks)} of ${pluralize(tasks, 'task')}` : 'unknown';
  const statusRows = formatStatusRows(status).map(([label, value = 'unknown']) => [label, value]);
  const evalRows = evals.map(({ name, rank, state, result }) => [
    rank,
    name,
    EVAL_STATE_LABELS[state],
    [result?.cause, result?.regression && describeRegression(result.regression)].filter(Boolean).join(' '),
  ]);
  const dayRows = days.map(({ day, cost24h, latencyMs, pending }) =>
    [day, cost24h, latencyMs, pending].map((cell) => String(cell ?? '')),
  );
  return [
    formatTable([...statusRows, ['Done at first try', firstTry]]),
    '',
    formatTable(evalRows),
    days.length > 0 && ['', formatTable([['Day', 'Cost', 'Latency, ms', 'Backlog'], ...dayRows])],
  ];
}

export function addStatusCommand(program: CliCommand): void {
  program
    .fleetCommand('status')
    .description('Show each agent’s health, and the alerts. The data is from the last pull.')
    .argument('[agent]', 'show only this agent, with its evals and trends')
    .example('steward status')
    .handle(async (run, agent: string | undefined) => {
      if (agent !== undefined) {
        const trends = await run.call('status.trends', { root: run.root, agent });
        return { json: trends, lines: formatAgentStatus(trends) };
      }
      const result = await run.call('status.read', { root: run.root });
      return { json: result, lines: formatFleetStatus(result) };
    });
}
