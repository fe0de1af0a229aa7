import fs from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { StewardError } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { readTextWithLimit, type CliCommand } from '../../common/command.ts';
import { collectValues } from '../../common/options.ts';

function parseDecimal(typed: string): number {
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

export function addReportCommand(agent: CliCommand): void {
  agent
    .workspaceCommand('report')
    .description('report the agent’s status, which travels with the next sync; what is left out stays as it was')
    .option('--file <file>', 'as JSON; - is stdin')
    .option('--working-on <text>', 'what it is working on')
    .option('--pending <number>', 'how many messages wait for it', parseDecimal)
    .option('--oldest <time>', 'when the oldest of them came, or its age, such as 13h')
    .option('--cron-ok <name>', 'a job whose last run worked; name all jobs in one report', collectValues)
    .option('--cron-failed <name>', 'a job whose last run failed', collectValues)
    .option('--cost24h <amount>', 'its cost in the last 24 hours', parseDecimal)
    .option('--latency-ms <number>', 'how long a reply takes it', parseDecimal)
    .option('--subagents <number>', 'how many it has running', parseDecimal)
    .option('--model <name>', 'the model that it runs on')
    .example('steward agent report --working-on "The weekly refund report" --cost24h 1.20')
    .handle(
      async (run, { workspace, file, pending, oldest, cronOk = [], cronFailed = [], ...reported }: ReportOptions) => {
        const crons = [
          ...cronOk.map((name) => ({ name, ok: true })),
          ...cronFailed.map((name) => ({ name, ok: false })),
        ];
        const fields = {
          ...reported,
          ...((pending ?? oldest) !== undefined && { inbox: { pending, oldest } }),
          ...(crons.length > 0 && { crons }),
        };
        if (file === undefined && Object.keys(fields).length === 0)
          throw new StewardError(
            'invalid',
            'There is nothing to report.',
            'Give --file, or a flag such as --working-on.',
          );
        const json =
          file === undefined
            ? undefined
            : await readTextWithLimit(
                file === '-' ? process.stdin : fs.createReadStream(file),
                LIMITS.reportCharacters,
              );
        const result = await run.call('status.report', { workspace, text: json, fields });
        return { json: result, lines: ['Reported. It travels with the next sync.'] };
      },
    );
}
