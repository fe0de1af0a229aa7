import type { CommandInput, CommandResult } from '../../../core/api/commands/table.ts';
import type { CliCommand } from '../../common/command.ts';
import { collectValues, toAbsolutePath } from '../../common/options.ts';
import { indent, type Lines } from '../../common/output.ts';

type PreflightOptions = Partial<CommandInput<'preflight.check'>> & { path?: string[] };

const VERDICT_LINES = {
  allow: 'allow: no constraint matches.',
  warn: 'warn: go ahead, with care.',
  ask: 'ask: get a person’s approval first.',
  block: 'block: do not do this.',
};

const formatPreflight = (
  { verdict, constraints, failure }: CommandResult<'preflight.check'>,
  onStderr: boolean,
): Lines => [
  failure ? `${verdict}: the action was not checked.` : VERDICT_LINES[verdict],
  constraints.map(({ title, reason, severity, matched }, at) => [
    '',
    `${title} (${severity})`,
    indent([
      reason !== '' && !(at === 0 && onStderr) && reason,
      matched.length > 0 && `It matched: ${matched.join('; ')}`,
    ]),
  ]),
];

export function addPreflightCommand(program: CliCommand): void {
  program
    .fleetCommand('preflight')
    .description('Check an action against the constraints. Exits with 2 if the verdict is ask or block.')
    .option('--command <text>', 'a shell command')
    .option('--path <path>', 'a file that would be written (repeatable)', collectValues)
    .option('--tool <call>', 'a tool’s name, optionally followed by its arguments as JSON')
    .option('--action <text>', 'the action in words; only the matchers "mentions" and "pattern" apply')
    .option('--constraints <file>', 'use this file instead of the workspace’s or the fleet’s', toAbsolutePath)
    .option('--workspace <dir>', 'the agent’s workspace (default: here)', toAbsolutePath)
    .option('--agent <name>', 'in a fleet, or with --constraints: use only this agent’s constraints')
    .option('--cwd <dir>', 'where relative paths start (default: the workspace)', toAbsolutePath)
    .example('steward preflight --command "sudo dropdb -h orders-live shop"')
    .handle(async (run, { path: paths, workspace = run.root, ...options }: PreflightOptions) => {
      const result = await run.call('preflight.check', { ...options, workspace, paths });
      const { verdict, failure } = result;
      const [strongest] = result.constraints;
      const isStopped = verdict === 'ask' || verdict === 'block';
      // A runtime that runs this command as its hook shows the model only stderr, so the reason goes there instead.
      const reason =
        isStopped && !process.stderr.isTTY && strongest && `steward: ${strongest.title}. ${strongest.reason}`.trim();
      return {
        json: result,
        lines: formatPreflight(result, !failure && Boolean(reason)),
        warnings: failure ?? reason,
        isStopped,
      };
    });
}
