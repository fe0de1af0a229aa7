import fs from 'node:fs';
import path from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import type { CommandInput } from '../../../core/api/commands/table.ts';
import type { PreviewTargetInput } from '../../../core/fleet/preview/target.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { AGENT_NAME_PATTERN, CONFIG_FILE, getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { SESSION_KINDS, type SessionKind } from '../../../shared/base/sessions.ts';
import { Invocation, type CliCommand } from '../../common/command.ts';
import { toAbsolutePath } from '../../common/options.ts';

export interface TargetOptions extends Omit<PreviewTargetInput, 'root' | 'agent' | 'folder'> {
  readonly session: SessionKind;
}

export const createSessionOption = (): Option =>
  new Option('--session <kind>', 'the session kind').choices(SESSION_KINDS).default('main');

/** Accepts thousands separators, because people copy numbers from the output. */
export function parseNumber(value: string): number {
  const number = Number(value.replace(/[,_](?=\d{3})/g, ''));
  if (value.trim() === '' || !Number.isFinite(number) || number < 0)
    throw new InvalidArgumentError('It must be a number, 0 or more.');
  return number;
}

/** The argument and options that choose which boot to preview. */
export const withTargetOptions = (command: CliCommand): CliCommand =>
  command
    .argument(
      '<folder|agent>',
      'a workspace, which is not changed, or an agent as it will be after the next deployment',
    )
    .option('--runtime <name[@version]>', 'the runtime (default: detected)')
    .addOption(createSessionOption())
    .option('--config <file>', 'the runtime’s config (default: found automatically)', toAbsolutePath)
    .option('--home <dir>', 'the agent’s home folder', toAbsolutePath)
    .option('--cwd <subdir>', 'the subfolder of the workspace in which the runtime starts')
    .option('--at <path>', 'the workspace’s absolute path on the agent’s machine');

export function resolveTarget(run: Invocation, target: string, options: TargetOptions): CommandInput<'boot.preview'> {
  const { runtime, session, at, cwd, home, config } = options;
  const isInFleet = run.hasFleetOption || fs.existsSync(path.join(run.root, CONFIG_FILE));
  const targetOptions = { runtime, session, at, cwd, home, config };
  const isAgent =
    isInFleet &&
    AGENT_NAME_PATTERN.test(target) &&
    (!fs.existsSync(target) || fs.existsSync(path.join(run.root, getAgentFolder(target))));
  if (isAgent) return { root: run.root, agent: target, ...targetOptions };
  if (fs.existsSync(path.join(target, CONFIG_FILE))) {
    throw new StewardError(
      'invalid',
      `${path.resolve(target)} is a fleet, not an agent’s workspace.`,
      'Name one of its agents: `steward preview NAME --fleet FOLDER`.',
    );
  }
  return { root: isInFleet ? run.root : undefined, folder: path.resolve(target), ...targetOptions };
}

export function parseLimit(value: string): number {
  if (!Number.isInteger(parseNumber(value)) || parseNumber(value) < 1)
    throw new InvalidArgumentError('It must be a whole number above 0.');
  return parseNumber(value);
}
