import { baseName } from '../../base/paths/paths.ts';
import { dig, isTable } from '../../base/table.ts';
import type { BootSettings } from '../common/boot/settings.ts';
import { VERSION } from './releases.ts';

export interface ConfigReading {
  readonly settings: BootSettings;
  /** The version that last wrote the config. */
  readonly version: string | undefined;
  /** Whether the config assigns this workspace to one of its agents. */
  readonly namesWorkspace: boolean;
  readonly assumptions: readonly string[];
}

const settingIn = (value: unknown, dotted: string): unknown => dig(value, dotted.split('.'));

/** Machines report their assumptions, and a value may be a secret. So only a value that looks like a number is quoted. */
const quoted = (value: unknown): string =>
  /^"?[\d .,_-]{1,12}"?$/.test(JSON.stringify(value)) ? `${JSON.stringify(value)}, ` : '';

const strings = (value: unknown): string[] | undefined =>
  Array.isArray(value)
    ? value.filter((item): item is string => typeof item === 'string' && item.trim() !== '')
    : undefined;

/** Older releases list agents in an array, newer ones in a map. */
function agentsIn(config: unknown): [id: string, entry: unknown][] {
  const entries = settingIn(config, 'agents.entries');
  const list = settingIn(config, 'agents.list');
  if (isTable(entries)) return Object.entries(entries);
  return Array.isArray(list) ? list.map((entry: unknown) => [String(settingIn(entry, 'id')), entry]) : [];
}

function extraFilesIn(config: unknown): string[] | undefined {
  const hook = settingIn(config, 'hooks.internal.entries.bootstrap-extra-files');
  if (!isTable(hook) || hook.enabled === false || settingIn(config, 'hooks.internal.enabled') === false)
    return undefined;
  return [hook.paths, hook.patterns, hook.files].map(strings).find((globs) => globs?.length);
}

/** The heartbeat setting affects only the default agent's prompt. It is also off if only other agents have a heartbeat. */
function isHeartbeatOff(config: unknown, agent: unknown): boolean {
  const entries = agentsIn(config).map(([, entry]) => entry);
  if (agent !== (entries.find((entry) => settingIn(entry, 'default') === true) ?? entries[0])) return false;
  if (!settingIn(agent, 'heartbeat') && entries.some((entry) => settingIn(entry, 'heartbeat'))) return true;
  const setting = (key: string): unknown =>
    settingIn(agent, `heartbeat.${key}`) ?? settingIn(config, `agents.defaults.heartbeat.${key}`);
  const every = setting('every');
  return setting('includeSystemPromptSection') === false || (typeof every === 'string' && !/[1-9]/.test(every));
}

/**
 * Takes the boot's settings from a parsed openclaw.json.
 * `isWorkspace` says whether a path, written as the config writes them, is the workspace in question.
 */
export function readOpenClawConfig(config: unknown, at: string, isWorkspace: (path: string) => boolean): ConfigReading {
  const assumptions: string[] = [];
  const limit = (owner: unknown, key: string): number | undefined => {
    const value = settingIn(owner, key);
    if (typeof value === 'number' && Number.isFinite(value) && value >= 1) return Math.floor(value);
    if (value !== undefined)
      assumptions.push(`${key} in the config is ${quoted(value)}not a positive number: it is ignored`);
    return undefined;
  };
  const limits = (owner: unknown): Pick<BootSettings, 'fileLimit' | 'totalLimit'> => ({
    fileLimit: limit(owner, 'bootstrapMaxChars'),
    totalLimit: limit(owner, 'bootstrapTotalMaxChars'),
  });

  const defaults = settingIn(config, 'agents.defaults');
  const defaultWorkspace = settingIn(defaults, 'workspace');
  const agents = agentsIn(config);
  const placed = agents.find(([id, entry]) => {
    const workspace = settingIn(entry, 'workspace');
    if (typeof workspace === 'string') return isWorkspace(workspace);
    return (
      baseName(at.replaceAll('\\', '/')) === `workspace-${id}` ||
      (typeof defaultWorkspace === 'string' && isWorkspace(`${defaultWorkspace}/${id}`))
    );
  });
  const isDefault = isWorkspace(typeof defaultWorkspace === 'string' ? defaultWorkspace : '~/.openclaw/workspace');
  const [id, agent] = placed ?? agents.find(([, entry]) => settingIn(entry, 'default') === true) ?? agents[0] ?? [];
  if (id && !placed && !isDefault)
    assumptions.push(`The config places no agent in this folder: it is taken to be that of "${id}"`);

  const injection = settingIn(agent, 'contextInjection') ?? settingIn(defaults, 'contextInjection');
  const version = settingIn(config, 'meta.lastTouchedVersion');
  const compactionLimit = 'contextLimits.postCompactionMaxChars';
  return {
    settings: {
      ...limits(defaults),
      own: limits(agent),
      skipSetup: settingIn(defaults, 'skipBootstrap') === true,
      heartbeatOff: isHeartbeatOff(config, agent) || undefined,
      injection: typeof injection === 'string' ? injection : undefined,
      extraFiles: extraFilesIn(config),
      compactionSections: strings(settingIn(defaults, 'compaction.postCompactionSections')),
      compactionLimit: limit(agent, compactionLimit) ?? limit(defaults, compactionLimit),
    },
    version: typeof version === 'string' && VERSION.test(version) ? version : undefined,
    namesWorkspace: Boolean(placed) || isDefault,
    assumptions,
  };
}
