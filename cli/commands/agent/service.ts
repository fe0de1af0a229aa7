import type { CommandInput } from '../../../core/api/commands/table.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { Invocation, type CliCommand, type CommandOutput } from '../../common/command.ts';
import { createIntervalOption } from '../../common/options.ts';

type InstallOptions = Pick<CommandInput<'service.install'>, 'workspace' | 'system' | 'dryRun'> & { interval: number };

async function runInstall(run: Invocation, { interval: seconds, ...options }: InstallOptions): Promise<CommandOutput> {
  if (process.platform === 'win32')
    throw new StewardError(
      'refused',
      'Steward cannot install a service on Windows.',
      'Use Task Scheduler to start `steward agent sync --watch --workspace DIR` at log-on.',
    );
  const manager = process.platform === 'darwin' ? 'launchd' : 'systemd';
  const program = [...(run.context.program ?? [])];
  const result = await run.call('service.install', { ...options, program, seconds, manager });
  const isUserUnit = manager === 'systemd' && !options.system;
  const lines = [
    `${options.dryRun ? 'Would write' : 'Wrote'} ${result.file}:`,
    '',
    result.text,
    result.start.map((step) => `${options.dryRun ? 'Would run' : 'Ran'}: ${step.join(' ')}`),
    isUserUnit && ['', 'To keep it running while you are logged out, run this once: loginctl enable-linger'],
  ];
  const warnings =
    result.needsToken &&
    `The service does not get STEWARD_REMOTE_TOKEN. Store the token with \`steward token ${result.remote}\`.`;
  return { json: result, lines, warnings };
}

export function addServiceCommands(agent: CliCommand): void {
  agent
    .workspaceCommand('install')
    .description('Install a systemd or launchd service that keeps syncing.')
    .addOption(createIntervalOption())
    .option('--system', 'install a system-wide systemd service, which needs root')
    .option('--dry-run', 'only show what it would write and run')
    .example('steward agent install --workspace ~/.openclaw/workspace')
    .handle(runInstall);

  agent
    .workspaceCommand('uninstall')
    .description('Stop and remove the service that `agent install` made.')
    .example('steward agent uninstall --workspace ~/.openclaw/workspace')
    .handle(async (run, { workspace }: { workspace: string }) => {
      const result = await run.call('service.uninstall', { workspace });
      const lines = result.removed !== null && `Stopped the service, and removed ${result.removed}.`;
      return { json: result, lines, ifEmpty: 'No service is installed for this workspace.' };
    });
}
