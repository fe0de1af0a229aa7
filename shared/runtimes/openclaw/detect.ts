// Finds and reads OpenClaw's config.
import JSON5 from 'json5';
import { getErrorMessage, StewardError, toProblem } from '../../base/errors.ts';
import { dirname, join, normalize, resolve } from '../../base/paths/machine-path.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { isRecord } from '../../base/unknown-values.ts';
import type { DetectedConfig, Host } from '../common/boot/host.ts';
import { createConfigError, readConfigText } from '../common/coding/config-file.ts';
import { parseOpenClawConfig, type OpenClawConfig } from './config.ts';

export const CONFIG_NAME = 'openclaw.json';
const MAX_INCLUDE_DEPTH = 10;

const createError = (file: string, cause: string): StewardError => createConfigError('OpenClaw', file, cause);

function mergeConfigs(base: unknown, override: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(override)) return [base, override].flat();
  if (!isRecord(base) || !isRecord(override)) return override;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(override).map(([key, value]) => [key, mergeConfigs(base[key], value)])),
  };
}

function parseConfigFile(host: Host, file: string): unknown {
  const text = readConfigText(host, 'OpenClaw', file);
  if (text === undefined) throw createError(file, 'does not exist');
  if (text.includes('\0')) throw createError(file, 'is not saved as UTF-8');
  try {
    return JSON5.parse(replaceRawBytes(text));
  } catch (error) {
    const cause = getErrorMessage(error).replace(/^JSON5: (.*) at (\d+):(\d+)$/, '$1 on line $2, column $3');
    throw createError(file, `does not parse: ${cause}`);
  }
}

export function loadConfigWithIncludes(host: Host, file: string, includedFrom: readonly string[] = []): unknown {
  if (includedFrom.includes(file) || includedFrom.length > MAX_INCLUDE_DEPTH)
    throw createError(file, 'includes itself, or is nested too deeply');
  const expand = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(expand);
    if (!isRecord(value)) return value;
    const { $include, ...own } = value;
    const included = [$include ?? []].flat().map((name: unknown) => {
      if (typeof name !== 'string') throw createError(file, 'has an $include that is not a path');
      return loadConfigWithIncludes(host, resolve(dirname(file), name), [...includedFrom, file]);
    });
    const rest = Object.fromEntries(Object.entries(own).map(([key, inner]) => [key, expand(inner)]));
    return [...included, ...(included.length > 0 && Object.keys(rest).length === 0 ? [] : [rest])].reduce(mergeConfigs);
  };
  return expand(parseConfigFile(host, file));
}

export function readOpenClawConfigFile(host: Host, file: string): OpenClawConfig {
  const config = loadConfigWithIncludes(host, file);
  if (!isRecord(config)) throw createError(file, 'is not a JSON object');
  const workspace = normalize(host.workspace);
  return parseOpenClawConfig(config, workspace, (configuredPath) => {
    if (configuredPath.startsWith('~/') && workspace !== host.local) return workspace.endsWith(configuredPath.slice(1));
    const expanded = configuredPath.replace(/^~(?=$|[/\\])/, () => host.userHome);
    const absolute = resolve(dirname(file), expanded);
    return [workspace, host.local].includes(host.stat(absolute)?.real ?? absolute);
  });
}

export function getDefaultOpenClawConfig({ env, userHome }: Pick<Host, 'env' | 'userHome'>): string {
  return env.OPENCLAW_CONFIG_PATH ?? join(env.OPENCLAW_STATE_DIR ?? join(userHome, '.openclaw'), CONFIG_NAME);
}

export const getSiblingConfigFile = (host: Host): string => join(dirname(host.local), CONFIG_NAME);

/** The config to edit. It may not exist yet. */
export function getOpenClawConfigFile(host: Host): string {
  const siblingFile = getSiblingConfigFile(host);
  return host.config ?? (host.stat(siblingFile) ? siblingFile : getDefaultOpenClawConfig(host));
}

/** Looks beside the workspace, which is the usual place. The user's default config is used only if it names the workspace. */
export function detectOpenClawConfig(host: Host): DetectedConfig {
  // Releases from March to 2026.6.1 create this file, and the newest release refuses to run if it exists.
  const hasOldStateFile = host.stat(join(host.local, '.openclaw/workspace-state.json'));
  const version = hasOldStateFile && { value: '2026.3.22', evidence: 'a guess from .openclaw/workspace-state.json' };
  const siblingFile = getSiblingConfigFile(host);
  const configFiles = host.config
    ? [host.config]
    : [siblingFile, getDefaultOpenClawConfig(host)].filter((each) => host.stat(each));
  for (const file of configFiles) {
    const isWorkspaceConfig = file === host.config || file === siblingFile;
    try {
      const config = readOpenClawConfigFile(host, file);
      if (!isWorkspaceConfig && !config.isWorkspaceAssigned) continue;
      return {
        settings: config.settings,
        guardRecord: join(host.env.OPENCLAW_STATE_DIR ?? dirname(file), 'state/openclaw.sqlite'),
        version: config.version ? { value: config.version, evidence: 'which last wrote the config' } : version,
        assumptions: [`The limits come from ${file}`, ...config.assumptions],
      };
    } catch (error) {
      const problem = toProblem(error);
      const assumptions = [`The default limits are used, because of this error: ${problem.message}`];
      return { version, problem: isWorkspaceConfig ? problem : undefined, assumptions };
    }
  }
  return { version, assumptions: [] };
}
