import type { ResultOf } from '../../../core/api/commands/table.ts';
import { amount, clipped, count, percent } from '../../../shared/base/text/wording.ts';
import { CHECK_WORDS, regressionNote } from '../../../shared/documents/evals/verdict.ts';
import { HOOK_WORDS } from '../../../shared/documents/preflight/enforcement.ts';
import { statusRows } from '../../../shared/documents/status/words.ts';
import { DELIVERY_WORDS } from '../../../shared/preview/deploy/delivery.ts';
import type { CliCommand } from '../../common/command.ts';
import { alertText } from '../../common/format.ts';
import { localTime, table } from '../../output.ts';

function fleetLines({ agents, alerts, snoozed }: ResultOf<'status.read'>): string[] {
  const rows = agents.map(({ name, state, deployment, hook, heardAt, checks, status }) => [
    name,
    DELIVERY_WORDS[state] + (deployment === 0 ? '' : `, ${deployment}`),
    HOOK_WORDS[hook],
    checks.label,
    status.cost24h === undefined ? 'unknown' : amount(status.cost24h),
    heardAt ? localTime(heardAt) : 'never',
    clipped(status.workingOn ?? 'unknown', 60),
  ]);
  return [
    ...table([['Agent', 'Deployment', 'Constraints', 'Evals', 'Cost', 'Last report', 'Working on'], ...rows]),
    '',
    ...(alerts.length > 0 ? alerts.map((alert) => `${alert.id}  ${alertText(alert)}`) : ['Nothing needs you.']),
    ...snoozed.map(
      ({ id, agent, label, snoozedUntil = '' }) =>
        `${id}  ${agent ?? 'fleet'}: ${label}, snoozed until ${localTime(snoozedUntil)}`,
    ),
  ];
}

function agentLines({ status, evals, firstTries: { tasks, succeeded }, days }: ResultOf<'status.trends'>): string[] {
  const cell = (value: number | undefined): string => (value === undefined ? '' : String(value));
  return [
    ...table([
      ...statusRows(status).map(([label, value = 'unknown']) => [label, value]),
      ['First try', tasks > 0 ? `${percent(succeeded / tasks)} of ${count(tasks, 'task')}` : 'unknown'],
    ]),
    '',
    ...table(
      evals.map(({ name, rank, state, result }) => [
        rank,
        name,
        CHECK_WORDS[state],
        [result?.cause, result?.regression && regressionNote(result.regression)].filter(Boolean).join(' '),
      ]),
    ),
    ...(days.length > 0
      ? [
          '',
          ...table([
            ['Day', 'Cost', 'Latency, ms', 'Backlog'],
            ...days.map(({ day, cost24h, latencyMs, pending }) => [day, ...[cost24h, latencyMs, pending].map(cell)]),
          ]),
        ]
      : []),
  ];
}

export function addStatus(program: CliCommand): void {
  program
    .fleetCommand('status')
    .description('each agent’s delivery and health, and what needs you, as of the last pull')
    .argument('[agent]', 'only this one, with its evals and trends')
    .example('steward status')
    .handle(async (run, agent: string | undefined) => {
      if (agent !== undefined) {
        const trends = await run.call('status.trends', { root: run.root, agent });
        return { json: trends, lines: agentLines(trends) };
      }
      const result = await run.call('status.read', { root: run.root });
      return { json: result, lines: fleetLines(result) };
    });
}
