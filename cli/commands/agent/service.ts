import type { Command } from 'commander';
import { StewardError } from '../../../shared/base/errors.ts';
import { intervalOption } from '../../common/options.ts';
import { define, Invocation, type Outcome } from '../../common/run.ts';

interface InstallOptions {
  readonly workspace: string;
  readonly interval: number;
  readonly system?: boolean;
  readonly dryRun?: boolean;
}

async function install(run: Invocation, { workspace, interval, system, dryRun }: InstallOptions): Promise<Outcome> {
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

export function addServiceCommands(inWorkspace: (name: string) => Command): void {
  define(
    inWorkspace('install')
      .description('keep `agent sync --watch` running, under systemd or launchd')
      .addOption(intervalOption())
      .option('--system', 'as a systemd service of the whole machine, which needs root')
      .option('--dry-run', 'only show what it would write and run'),
    'steward agent install --workspace ~/.openclaw/workspace',
    install,
  );

  define(
    inWorkspace('uninstall').description('stop and remove the service that `agent install` made'),
    'steward agent uninstall --workspace ~/.openclaw/workspace',
    async (run, options: { workspace: string }) => {
      const result = await run.call('service.uninstall', { workspace: options.workspace });
      return {
        json: result,
        lines: [
          result.removed
            ? `Stopped it, and removed ${result.removed}.`
            : 'No service was installed for this workspace.',
        ],
      };
    },
  );
}
