import fs from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { StewardError } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { readTextWithLimit, type CliCommand } from '../../common/command.ts';
import { collectValues } from '../../common/options.ts';

function parseDecimal(text: string): number {
  if (/^\d+(?:\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number, such as 3 or 1.25.');
}

/** The other options have the names of status fields, and are passed on as they are. */
interface ReportOptions {
  readonly workspace: string;
  readonly file?: string;
  readonly pending?: number;
  readonly oldest?: string;
  readonly cronOk?: string[];
  readonly cronFailed?: string[];
}

export function addReportCommand(agent: CliCommand): void {
  agent
    .workspaceCommand('report')
    .description('Report the agent’s status. The next sync sends it. Values that you leave out stay as they were.')
    .option('--file <file>', 'read the status from a JSON file, or from stdin with -')
    .option('--working-on <text>', 'what it is working on')
    .option('--pending <number>', 'how many messages are waiting for it', parseDecimal)
    .option('--oldest <time>', 'when the oldest of those messages arrived, or its age, such as 13h')
    .option('--cron-ok <name>', 'a job whose last run succeeded; list all jobs in one report', collectValues)
    .option('--cron-failed <name>', 'a job whose last run failed', collectValues)
    .option('--cost24h <amount>', 'its cost in the last 24 hours', parseDecimal)
    .option('--latency-ms <number>', 'how long it takes to reply', parseDecimal)
    .option('--subagents <number>', 'how many subagents are running', parseDecimal)
    .option('--model <name>', 'the model that it runs on')
    .example('steward agent report --working-on "The weekly refund report" --cost24h 1.20')
    .handle(async (run, options: ReportOptions) => {
      const { workspace, file, pending, oldest, cronOk = [], cronFailed = [], ...statusFields } = options;
      const crons = [...cronOk.map((name) => ({ name, ok: true })), ...cronFailed.map((name) => ({ name, ok: false }))];
      const fields = {
        ...statusFields,
        ...((pending ?? oldest) !== undefined && { inbox: { pending, oldest } }),
        ...(crons.length > 0 && { crons }),
      };
      if (file === undefined && Object.keys(fields).length === 0)
        throw new StewardError(
          'invalid',
          'There is nothing to report.',
          'Give --file, or a flag such as --working-on.',
        );
      const stream = file === undefined ? undefined : file === '-' ? process.stdin : fs.createReadStream(file);
      const text = stream && (await readTextWithLimit(stream, LIMITS.reportCharacters));
      const result = await run.call('status.report', { workspace, text, fields });
      return { json: result, lines: 'Saved the status. The next sync sends it.' };
    });
}
