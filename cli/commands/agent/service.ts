import { StewardError } from '../../../shared/base/errors.ts';
import { Invocation, type CliCommand, type CommandOutput } from '../../common/command.ts';
import { createIntervalOption } from '../../common/options.ts';

interface InstallOptions {
  readonly workspace: string;
  readonly interval: number;
  readonly system?: boolean;
  readonly dryRun?: boolean;
}

async function runInstall(
  run: Invocation,
  { workspace, interval, system, dryRun }: InstallOptions,
): Promise<CommandOutput> {
  if (process.platform === 'win32')
    throw new StewardError(
      'refused',
      'Steward installs no service on Windows.',
      'Have Task Scheduler start `steward agent sync --watch --workspace DIR` at log-on.',
    );
  const manager = process.platform === 'darwin' ? 'launchd' : 'systemd';
  const result = await run.call('service.install', {
    workspace,
    program: [...(run.context.program ?? [])],
    seconds: interval,
    manager,
    system,
    dryRun,
  });
  const lines = [
    `${dryRun ? 'It would write' : 'Wrote'} ${result.file}:`,
    '',
    result.text,
    ...result.start.map((step) => `${dryRun ? 'It would run' : 'Ran'}: ${step.join(' ')}`),
    ...(manager === 'systemd' && !system
      ? ['', 'So that it also runs while you are logged out, run once: loginctl enable-linger']
      : []),
  ];
  const warnings = result.needsToken
    ? [`The service does not get STEWARD_REMOTE_TOKEN. Store the token with \`steward token ${result.remote}\`.`]
    : [];
  return { json: result, lines, warnings };
}

export function addServiceCommands(agent: CliCommand): void {
  agent
    .workspaceCommand('install')
    .description('keep `agent sync --watch` running, under systemd or launchd')
    .addOption(createIntervalOption())
    .option('--system', 'as a systemd service of the whole machine, which needs root')
    .option('--dry-run', 'only show what it would write and run')
    .example('steward agent install --workspace ~/.openclaw/workspace')
    .handle(runInstall);

  agent
    .workspaceCommand('uninstall')
    .description('stop and remove the service that `agent install` made')
    .example('steward agent uninstall --workspace ~/.openclaw/workspace')
    .handle(async (run, options: { workspace: string }) => {
      const result = await run.call('service.uninstall', { workspace: options.workspace });
      return {
        json: result,
        lines: [
          result.removed
            ? `Stopped it, and removed ${result.removed}.`
            : 'No service was installed for this workspace.',
        ],
      };
    });
}
