// Installs a systemd or launchd service that keeps a workspace syncing while nobody is logged in.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { pickVariables, type Context } from '../../platform/context.ts';
import { writeAtomically } from '../../platform/disk/atomic.ts';
import { formatSchema, readRecord, writeRecord } from '../../platform/disk/json.ts';
import { openJoinedWorkspace, type WorkspaceState } from '../workspace/workspace-state.ts';
import { renderLaunchdPlist, renderSystemdUnit, type ServiceDefinition } from './units.ts';

/** The variables that git, ssh and TLS need. Tokens are never included, because other users can read unit files. */
const INHERITED_VARIABLES = ['HOME', 'PATH', 'NODE_EXTRA_CA_CERTS', 'GIT_SSH_COMMAND'];

const installedSchema = z.object({
  format: formatSchema,
  file: z.string(),
  command: z.array(z.string()),
  stop: z.array(z.array(z.string())),
});
const getRecordFile = (workspaceState: WorkspaceState): string => workspaceState.file('service.json');

export const readInstalledService = (workspaceState: WorkspaceState): z.infer<typeof installedSchema> | undefined =>
  readRecord(installedSchema, getRecordFile(workspaceState));

interface ServicePlan {
  readonly file: string;
  readonly text: string;
  readonly start: string[][];
  readonly stop: string[][];
}

function planService(
  { userHome, environment }: Context,
  service: ServiceDefinition,
  manager: 'systemd' | 'launchd',
  isSystemWide: boolean,
): ServicePlan {
  if (manager === 'launchd') {
    if (isSystemWide)
      throw new StewardError(
        'invalid',
        'With launchd, Steward can install only a per-user service.',
        'Leave out --system.',
      );
    const file = path.join(userHome, 'Library/LaunchAgents', `${service.name}.plist`);
    const domain = `gui/${process.getuid?.()}`;
    return {
      file,
      text: renderLaunchdPlist(service),
      start: [['launchctl', 'bootstrap', domain, file]],
      stop: [['launchctl', 'bootout', `${domain}/${service.name}`]],
    };
  }
  const [unit, systemctl] = [`${service.name}.service`, ['systemctl', ...(isSystemWide ? [] : ['--user'])]];
  const folder = isSystemWide
    ? '/etc/systemd/system'
    : path.join(environment?.XDG_CONFIG_HOME || path.join(userHome, '.config'), 'systemd/user');
  return {
    file: path.join(folder, unit),
    text: renderSystemdUnit(service, isSystemWide),
    start: [
      [...systemctl, 'daemon-reload'],
      [...systemctl, 'enable', '--now', unit],
    ],
    stop: [[...systemctl, 'disable', '--now', unit]],
  };
}

/** Returns the reason if the command failed. */
function runStep({ environment }: Context, [program = '', ...args]: readonly string[]): string | undefined {
  const { status, stderr, error } = spawnSync(program, args, { env: environment, encoding: 'utf8', timeout: 60_000 });
  return status === 0
    ? undefined
    : `\`${[program, ...args].join(' ')}\` failed: ${error ? 'it is not installed, or did not answer' : stderr.trim().split('\n')[0]}`;
}

export function uninstallService(context: Context, workspaceState: WorkspaceState): string | undefined {
  const installed = readInstalledService(workspaceState);
  // Stopping fails if the service is not running, which is fine.
  for (const step of installed?.stop ?? []) runStep(context, step);
  for (const file of installed ? [installed.file, getRecordFile(workspaceState)] : []) fs.rmSync(file, { force: true });
  return installed?.file;
}

export const serviceOptionsSchema = z.object({
  workspace: z.string(),
  /** `program` is Node and the script that it runs. */
  program: z.array(z.string()).min(1),
  seconds: z.number(),
  manager: z.enum(['systemd', 'launchd']),
  system: z.boolean().optional(),
  dryRun: z.boolean().optional(),
});

export function installService(
  context: Context,
  input: z.infer<typeof serviceOptionsSchema>,
): Omit<ServicePlan, 'stop'> & { needsToken: boolean; remote: string } {
  const { workspaceState, enrollment } = openJoinedWorkspace(context, input.workspace);
  const options = ['--watch', '--interval', String(input.seconds), '--workspace', workspaceState.workspace];
  const service: ServiceDefinition = {
    name: `steward-${enrollment.agent}-${path.basename(workspaceState.folder)}`,
    command: [...input.program, 'agent', 'sync', ...options],
    variables: { ...pickVariables(context, INHERITED_VARIABLES), STEWARD_HOME: context.stateFolder },
    log: path.join(workspaceState.folder, 'sync.log'),
  };
  const { file, text, start, stop } = planService(context, service, input.manager, input.system ?? false);
  const needsToken = context.remoteToken !== undefined && enrollment.remote.startsWith('http');
  const result = { file, text, start, needsToken, remote: enrollment.remote };
  if (input.dryRun) return result;

  uninstallService(context, workspaceState);
  writeAtomically(file, text);
  writeRecord(getRecordFile(workspaceState), { file, command: service.command, stop });
  for (const step of start) {
    const failure = runStep(context, step);
    if (!failure) continue;
    uninstallService(context, workspaceState);
    throw new StewardError(
      'refused',
      `The service was not installed. ${failure}.`,
      `${input.manager === 'systemd' ? 'As root, add --system. ' : ''}If there is no service manager, run \`steward agent sync --workspace DIR\` every minute from cron.`,
    );
  }
  return result;
}
