// Finds Claude Code's configs, and reads the settings that affect the boot.
import { isAbsolute } from 'pathe';
import { z } from 'zod';
import type { Problem } from '../../base/errors.ts';
import { join, normalize, resolve } from '../../base/paths/machine-path.ts';
import { formatList } from '../../base/text/format.ts';
import { getNested } from '../../base/unknown-values.ts';
import type { DetectedConfig, Host } from '../common/boot/host.ts';
import { isInsideFolder } from '../common/boot/location.ts';
import { getSetting } from '../common/coding/config-file.ts';
import {
  AGENTS_PLUGIN,
  MANAGED_FOLDERS,
  NOT_JSON,
  readClaudeJson,
  readClaudeSettings,
  type ClaudeSettingsFile,
} from './config.ts';
import { findClaudeProject, getClaudeMemoryFolder } from './project.ts';
import { instructionFilesSchema, type ClaudeCodeSettings } from './settings.ts';

const HOME_VARIABLE = 'CLAUDE_CONFIG_DIR';
const MEMORY_SWITCH = 'CLAUDE_CODE_DISABLE_AUTO_MEMORY';
const ALL_FILES_SWITCHES = ['CLAUDE_CODE_DISABLE_CLAUDE_MDS', 'CLAUDE_CODE_SIMPLE'];
export const VARIABLES = [HOME_VARIABLE, MEMORY_SWITCH, ...ALL_FILES_SWITCHES];

const switchSchema = z.coerce
  .string()
  .trim()
  .pipe(z.stringbool({ truthy: ['1', 'true', 'yes', 'on'], falsy: ['0', 'false', 'no', 'off'] }));

/** A settings file's `env` overrides the real environment. Undefined for a value that means neither on nor off. */
function readSwitch(host: Host, layers: readonly ClaudeSettingsFile[], variable: string): boolean | undefined {
  const value = getSetting(layers, ({ env }) => env?.[variable]) ?? host.env[variable];
  return switchSchema.safeParse(value).data;
}

/** Undefined for a path that Claude Code rejects. */
function resolveMemoryFolder(configuredPath: string, userHome: string): string | undefined {
  if (!configuredPath.startsWith('~/'))
    return isAbsolute(configuredPath) && resolve(configuredPath).length > 2 ? resolve(configuredPath) : undefined;
  const folder = resolve(join(userHome, configuredPath.slice(2)));
  return isInsideFolder(userHome, folder) && folder !== userHome ? folder : undefined;
}

function mergeSettings(
  host: Host,
  layers: readonly ClaudeSettingsFile[],
  user: ClaudeSettingsFile | undefined,
): ClaudeCodeSettings {
  const excludes = [...new Set(layers.flatMap((layer) => layer.claudeMdExcludes ?? []))];
  const choice = instructionFilesSchema.safeParse(user?.pluginConfigs?.[AGENTS_PLUGIN]?.options?.instructionFiles).data;
  const files = getSetting(layers, (layer) => layer.enabledPlugins?.[AGENTS_PLUGIN]) === false ? 'claude-md' : choice;
  const memoryOff =
    readSwitch(host, layers, MEMORY_SWITCH) ?? getSetting(layers, (layer) => layer.autoMemoryEnabled) === false;
  const disabledBy = ALL_FILES_SWITCHES.find((variable) => readSwitch(host, layers, variable));
  return {
    ...(excludes.length > 0 && { excludes }),
    ...(files && { instructionFiles: files }),
    ...(memoryOff && { memoryOff }),
    ...(disabledBy && { disabledBy }),
  };
}

function findConfigProblem(host: Host, brokenStateFile: string | undefined): Problem | undefined {
  const invalid = (why: string, next: string): Problem => ({ kind: 'invalid', message: `The config ${why}.`, next });
  if (host.config && host.stat(host.config)?.kind !== 'file')
    return invalid(`${host.config} is not a file`, 'Give the path of the settings.json file.');
  if (brokenStateFile === undefined) return undefined;
  return invalid(`${brokenStateFile} ${NOT_JSON}`, 'Fix the file. Claude Code cannot start with it either.');
}

export function detectClaudeCodeConfig(host: Host): DetectedConfig {
  const customHome = host.env[HOME_VARIABLE] ? resolve(host.cwd, normalize(host.env[HOME_VARIABLE])) : undefined;
  const home = customHome ?? join(host.userHome, '.claude');
  const { root, checkoutFolders } = findClaudeProject(host, host.cwd);

  const userFile = host.config ?? join(home, 'settings.json');
  const localFiles = [host.cwd, root].map((folder) => join(folder, '.claude/settings.local.json'));
  const settingsFiles = [...new Set([userFile, join(host.cwd, '.claude/settings.json'), ...localFiles])]
    .filter((path) => host.stat(path))
    .map((path) => ({ path, ...readClaudeSettings(host, path) }));
  const layers = settingsFiles.flatMap(({ value }) => value ?? []);
  const usedFiles = settingsFiles.flatMap(({ path, value }) => (value ? [path] : []));

  const stateFiles = [join(home, '.config.json'), join(customHome ?? host.userHome, '.claude.json')];
  const stateFile = stateFiles.find((path) => host.stat(path));
  const state = stateFile === undefined ? undefined : readClaudeJson(host, stateFile);
  const externalImports = Boolean(getNested(state?.value, ['projects', root, 'hasClaudeMdExternalIncludesApproved']));

  const claudeCode: ClaudeCodeSettings = {
    ...mergeSettings(host, layers, settingsFiles.find(({ path }) => path === userFile)?.value),
    ...(externalImports && { externalImports }),
    ...(checkoutFolders.length > 0 && { checkoutFolders: [...checkoutFolders] }),
  };
  const configuredMemory = getSetting(layers, (layer) => layer.autoMemoryDirectory);
  const memory = configuredMemory === undefined ? undefined : resolveMemoryFolder(configuredMemory, host.userHome);
  const policyFolder = MANAGED_FOLDERS.find((folder) => host.stat(folder));
  const assumptions = [
    usedFiles.length > 0 && `The settings come from ${formatList(usedFiles)}`,
    ...settingsFiles.map(({ path, problem }) => problem && `${path} ${problem}, so the whole file is ignored`),
    state?.problem && `${stateFile} ${state.problem}, so Steward assumes that external imports are not approved`,
    configuredMemory !== undefined &&
      !memory &&
      'autoMemoryDirectory is ignored, because it must be an absolute path or a folder under ~/',
    policyFolder && `The managed policy in ${policyFolder} is not shown: it may add instructions and override settings`,
  ].filter((text) => typeof text === 'string');

  const isConfigured = settingsFiles.length > 0 || state || Object.keys(claudeCode).length > 0;
  return {
    ...(isConfigured && { settings: { claudeCode } }),
    roots: { '@home': home, '@memory': memory ?? getClaudeMemoryFolder(home, root) },
    assumptions,
    problem: findConfigProblem(host, state?.problem === NOT_JSON ? stateFile : undefined),
  };
}
