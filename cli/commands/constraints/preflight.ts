import type { CommandResult } from '../../../core/api/commands/table.ts';
import type { CliCommand } from '../../common/command.ts';
import { collectValues, toAbsolutePath } from '../../common/options.ts';

interface PreflightOptions {
  readonly command?: string;
  readonly path?: string[];
  readonly tool?: string;
  readonly action?: string;
  readonly constraints?: string;
  readonly workspace?: string;
  readonly agent?: string;
  readonly cwd?: string;
}

const VERDICT_LINES = {
  allow: 'allow: no constraint matches.',
  warn: 'warn: go ahead, with care.',
  ask: 'ask: get a person’s approval first.',
  block: 'block: do not do this.',
};

const formatPreflight = ({ verdict, constraints, failure }: CommandResult<'preflight.check'>): string[] => [
  failure ? `${verdict}: the action was not checked.` : VERDICT_LINES[verdict],
  ...constraints.flatMap(({ title, reason, severity, matched }) => [
    '',
    `${title} (${severity})`,
    ...(reason ? [`  ${reason}`] : []),
    ...(matched.length > 0 ? [`  It matched: ${matched.join('; ')}`] : []),
  ]),
];

export function addPreflightCommand(program: CliCommand): void {
  program
    .fleetCommand('preflight')
    .description('check an action against the constraints; exit 2 for ask and block')
    .option('--command <text>', 'a shell command')
    .option('--path <path>', 'a file that is to be written; repeat it for several', collectValues)
    .option('--tool <call>', 'a tool’s name, and perhaps its arguments as JSON')
    .option('--action <text>', 'the action in words, matched by mentions and pattern alone')
    .option(
      '--constraints <file>',
      'in place of those deployed to the workspace, or in a fleet, of its own',
      toAbsolutePath,
    )
    .option('--workspace <dir>', 'the agent’s workspace (default: here)', toAbsolutePath)
    .option('--agent <name>', 'with a file or a fleet: only this agent’s constraints')
    .option('--cwd <dir>', 'where relative paths start (default: the workspace)', toAbsolutePath)
    .example('steward preflight --command "sudo dropdb -h orders-live shop"')
    .handle(async (run, { path: paths, workspace = run.root, ...options }: PreflightOptions) => {
      const result = await run.call('preflight.check', { ...options, workspace, paths });
      const { verdict, failure } = result;
      const [strongest] = result.constraints;
      const isStopped = verdict === 'ask' || verdict === 'block';
      // A runtime that runs this as its hook passes on only stderr.
      const told =
        isStopped && strongest && !process.stderr.isTTY
          ? [`steward: ${strongest.title}. ${strongest.reason}`.trim()]
          : [];
      return { json: result, lines: formatPreflight(result), warnings: failure ? [failure] : told, isStopped };
    });
}
