// Finds Claude Code's configs, and reads the settings that affect the boot.
import { isAbsolute } from 'pathe';
import { z } from 'zod';
import { problemOf, StewardError, type Problem } from '../../base/errors.ts';
import { join, normalize, resolve } from '../../base/paths/machine-path.ts';
import { listed } from '../../base/text/wording.ts';
import type { Host, Survey } from '../common/boot/host.ts';
import { isInside } from '../common/boot/place.ts';
import { lastSet } from '../common/coding/config-file.ts';
import { AGENTS_PLUGIN, MANAGED_FOLDERS, NOT_JSON, readJson, readSettings, type SettingsFile } from './config.ts';
import { projectOf, usualMemory } from './project.ts';
import { instructionFiles, type ClaudeCodeSettings } from './settings.ts';

const HOME_VARIABLE = 'CLAUDE_CONFIG_DIR';
const MEMORY_SWITCH = 'CLAUDE_CODE_DISABLE_AUTO_MEMORY';
const MAIN_SWITCHES = ['CLAUDE_CODE_DISABLE_CLAUDE_MDS', 'CLAUDE_CODE_SIMPLE'];
export const VARIABLES = [HOME_VARIABLE, MEMORY_SWITCH, ...MAIN_SWITCHES];

const onOrOff = z.coerce
  .string()
  .trim()
  .pipe(z.stringbool({ truthy: ['1', 'true', 'yes', 'on'], falsy: ['0', 'false', 'no', 'off'] }));
const projects = z.object({ projects: z.record(z.string(), z.unknown()) });
const approval = z.object({ hasClaudeMdExternalIncludesApproved: z.coerce.boolean() });

/** A settings file's `env` overrides the real environment. Undefined for a value that means neither on nor off. */
function isOn(host: Host, layers: readonly SettingsFile[], variable: string): boolean | undefined {
  const value = lastSet(layers, ({ env }) => env?.[variable]) ?? host.env[variable];
  return onOrOff.safeParse(value).data;
}

/** Undefined for a path that the runtime refuses. */
function memoryFolder(written: string, userHome: string): string | undefined {
  if (!written.startsWith('~/'))
    return isAbsolute(written) && resolve(written).length > 2 ? resolve(written) : undefined;
  const folder = resolve(join(userHome, written.slice(2)));
  return isInside(userHome, folder) && folder !== userHome ? folder : undefined;
}

function settingsOf(host: Host, layers: readonly SettingsFile[], user: SettingsFile | undefined): ClaudeCodeSettings {
  const excludes = [...new Set(layers.flatMap((layer) => layer.claudeMdExcludes ?? []))];
  const chosen = instructionFiles.safeParse(user?.pluginConfigs?.[AGENTS_PLUGIN]?.options?.instructionFiles).data;
  const files = lastSet(layers, (layer) => layer.enabledPlugins?.[AGENTS_PLUGIN]) === false ? 'claude-md' : chosen;
  const memoryOff = isOn(host, layers, MEMORY_SWITCH) ?? lastSet(layers, (layer) => layer.autoMemoryEnabled) === false;
  const disabledBy = MAIN_SWITCHES.find((variable) => isOn(host, layers, variable));
  return {
    ...(excludes.length > 0 && { excludes }),
    ...(files && { instructionFiles: files }),
    ...(memoryOff && { memoryOff }),
    ...(disabledBy && { disabledBy }),
  };
}

function problemWith(host: Host, brokenState: string | undefined): Problem | undefined {
  if (host.config && host.stat(host.config)?.kind !== 'file')
    return problemOf(
      new StewardError('invalid', `The config ${host.config} is not a file.`, 'Give the path of settings.json itself.'),
    );
  if (brokenState === undefined) return undefined;
  return problemOf(
    new StewardError(
      'invalid',
      `The config ${brokenState} ${NOT_JSON}.`,
      'Mend it: Claude Code cannot start with it either.',
    ),
  );
}

export function surveyClaudeCode(host: Host): Survey {
  const moved = host.env[HOME_VARIABLE] ? resolve(host.cwd, normalize(host.env[HOME_VARIABLE])) : undefined;
  const home = moved ?? join(host.userHome, '.claude');
  const { root, checkoutFolders } = projectOf(host, host.cwd);

  const userFile = host.config ?? join(home, 'settings.json');
  const locals = [host.cwd, root].map((folder) => join(folder, '.claude/settings.local.json'));
  const readings = [...new Set([userFile, join(host.cwd, '.claude/settings.json'), ...locals])]
    .filter((path) => host.stat(path))
    .map((path) => ({ path, ...readSettings(host, path) }));
  const layers = readings.flatMap(({ value }) => value ?? []);
  const used = readings.flatMap(({ path, value }) => (value ? [path] : []));

  const stateFile = [join(home, '.config.json'), join(moved ?? host.userHome, '.claude.json')].find((path) =>
    host.stat(path),
  );
  const state = stateFile === undefined ? undefined : readJson(host, stateFile);
  const externalImports = approval.safeParse(projects.safeParse(state?.value).data?.projects[root]).data
    ?.hasClaudeMdExternalIncludesApproved;

  const claudeCode: ClaudeCodeSettings = {
    ...settingsOf(host, layers, readings.find(({ path }) => path === userFile)?.value),
    ...(externalImports && { externalImports }),
    ...(checkoutFolders.length > 0 && { checkoutFolders: [...checkoutFolders] }),
  };
  const written = lastSet(layers, (layer) => layer.autoMemoryDirectory);
  const memory = written === undefined ? undefined : memoryFolder(written, host.userHome);
  const managed = MANAGED_FOLDERS.find((folder) => host.stat(folder));
  const assumptions = [
    used.length > 0 && `The settings are those of ${listed(used)}`,
    ...readings.map(({ path, fault }) => fault && `${path} ${fault}, so none of it counts`),
    state?.fault && `${stateFile} ${state.fault}, so imports from outside are taken as not approved`,
    written !== undefined && !memory && 'autoMemoryDirectory is ignored: give an absolute path, or a folder under ~/',
    managed && `The managed policy in ${managed} is not shown: it may add instructions and overrule settings`,
  ].filter((text) => typeof text === 'string');

  const isConfigured = readings.length > 0 || state || Object.keys(claudeCode).length > 0;
  return {
    ...(isConfigured && { settings: { claudeCode } }),
    roots: { '@home': home, '@memory': memory ?? usualMemory(home, root) },
    assumptions,
    problem: problemWith(host, state?.fault === NOT_JSON ? stateFile : undefined),
  };
}
