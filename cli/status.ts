import fs from 'node:fs';
import path from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import type { ResultOf } from '../core/api/commands/table.ts';
import { StewardError } from '../shared/base/errors.ts';
import { LIMITS } from '../shared/base/limits.ts';
import { amount, clipped, count, percent } from '../shared/base/text/wording.ts';
import { CHECK_WORDS, regressionNote } from '../shared/documents/evals/verdict.ts';
import { HOOK_WORDS } from '../shared/documents/preflight/enforcement.ts';
import { statusRows } from '../shared/documents/status/words.ts';
import { DELIVERY_WORDS } from '../shared/preview/deploy/delivery.ts';
import { alertText } from './alerts.ts';
import { textUpTo } from './input.ts';
import { localTime, table } from './output.ts';
import { define, inFleet, repeated } from './run.ts';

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

export function addStatus(program: Command): void {
  define(
    inFleet(program.command('status'))
      .description('each agent’s delivery and health, and what needs you, as of the last pull')
      .argument('[agent]', 'only this one, with its evals and trends'),
    'steward status',
    async (run, agent: string | undefined) => {
      if (agent !== undefined) {
        const trends = await run.call('status.trends', { root: run.root, agent });
        return { json: trends, lines: agentLines(trends) };
      }
      const result = await run.call('status.read', { root: run.root });
      return { json: result, lines: fleetLines(result) };
    },
  );
}

function figure(typed: string): number {
  if (/^\d+(?:\.\d+)?$/.test(typed)) return Number(typed);
  throw new InvalidArgumentError('Give a number, such as 3 or 1.25.');
}

interface ReportOptions {
  readonly workspace: string;
  readonly file?: string;
  readonly workingOn?: string;
  readonly pending?: number;
  readonly oldest?: string;
  readonly cronOk?: string[];
  readonly cronFailed?: string[];
  readonly cost24h?: number;
  readonly latencyMs?: number;
  readonly subagents?: number;
  readonly model?: string;
}

export function addReport(command: Command): void {
  define(
    command
      .description('report the agent’s status, which travels with the next sync; what is left out stays as it was')
      .option('--file <file>', 'as JSON; - is stdin')
      .option('--working-on <text>', 'what it is working on')
      .option('--pending <number>', 'how many messages wait for it', figure)
      .option('--oldest <time>', 'when the oldest of them came, or its age, such as 13h')
      .option('--cron-ok <name>', 'a job whose last run worked; name all jobs in one report', repeated)
      .option('--cron-failed <name>', 'a job whose last run failed', repeated)
      .option('--cost24h <amount>', 'its cost in the last 24 hours', figure)
      .option('--latency-ms <number>', 'how long a reply takes it', figure)
      .option('--subagents <number>', 'how many it has running', figure)
      .option('--model <name>', 'the model that it runs on'),
    'steward agent report --working-on "The weekly refund report" --cost24h 1.20',
    async (
      run,
      {
        workspace,
        file,
        pending,
        oldest,
        cronOk = [],
        cronFailed = [],
        workingOn,
        cost24h,
        latencyMs,
        subagents,
        model,
      }: ReportOptions,
    ) => {
      const crons = [...cronOk.map((name) => ({ name, ok: true })), ...cronFailed.map((name) => ({ name, ok: false }))];
      const all = {
        workingOn,
        cost24h,
        latencyMs,
        subagents,
        model,
        inbox: (pending ?? oldest) === undefined ? undefined : { pending, oldest },
        crons: crons.length > 0 ? crons : undefined,
      };
      const fields = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
      if (file === undefined && Object.keys(fields).length === 0)
        throw new StewardError(
          'invalid',
          'There is nothing to report.',
          'Give --file, or a flag such as --working-on.',
        );
      const json =
        file === undefined
          ? undefined
          : await textUpTo(file === '-' ? process.stdin : fs.createReadStream(file), LIMITS.reportCharacters);
      const result = await run.call('status.report', { workspace: path.resolve(workspace), text: json, fields });
      return { json: result, lines: ['Reported. It travels with the next sync.'] };
    },
  );
}
