import { baseName } from '../../base/paths/files.ts';
import { getNested, isRecord } from '../../base/unknown-values.ts';
import type { BootSettings } from '../common/boot/settings.ts';
import { VERSION_PATTERN } from './releases.ts';

export interface OpenClawConfig {
  readonly settings: BootSettings;
  /** The version that last wrote the config. */
  readonly version: string | undefined;
  /** Whether the config assigns this workspace to one of its agents. */
  readonly isWorkspaceAssigned: boolean;
  readonly assumptions: readonly string[];
}

const getSetting = (value: unknown, dotted: string): unknown => getNested(value, dotted.split('.'));

/** Assumptions leave the machine, and a config value may be a secret. So only a value that looks like a number is quoted. */
const quoteIfNumeric = (value: unknown): string =>
  /^"?[\d .,_-]{1,12}"?$/.test(JSON.stringify(value)) ? `${JSON.stringify(value)}, ` : '';

const toStringList = (value: unknown): string[] | undefined =>
  Array.isArray(value)
    ? value.filter((item): item is string => typeof item === 'string' && item.trim() !== '')
    : undefined;

/** Older releases list agents in an array, newer ones in a map. */
function listAgents(config: unknown): [id: string, entry: unknown][] {
  const entries = getSetting(config, 'agents.entries');
  const list = getSetting(config, 'agents.list');
  if (isRecord(entries)) return Object.entries(entries);
  return Array.isArray(list) ? list.map((entry: unknown) => [String(getSetting(entry, 'id')), entry]) : [];
}

function getExtraFiles(config: unknown): string[] | undefined {
  const hook = getSetting(config, 'hooks.internal.entries.bootstrap-extra-files');
  if (!isRecord(hook) || hook.enabled === false || getSetting(config, 'hooks.internal.enabled') === false)
    return undefined;
  return [hook.paths, hook.patterns, hook.files].map(toStringList).find((globs) => globs?.length);
}

/** Only the default agent's prompt depends on the heartbeat, which also counts as off if only other agents have one. */
function isHeartbeatOff(config: unknown, agent: unknown): boolean {
  const entries = listAgents(config).map(([, entry]) => entry);
  if (agent !== (entries.find((entry) => getSetting(entry, 'default') === true) ?? entries[0])) return false;
  if (!getSetting(agent, 'heartbeat') && entries.some((entry) => getSetting(entry, 'heartbeat'))) return true;
  const getOption = (key: string): unknown =>
    getSetting(agent, `heartbeat.${key}`) ?? getSetting(config, `agents.defaults.heartbeat.${key}`);
  const every = getOption('every');
  return getOption('includeSystemPromptSection') === false || (typeof every === 'string' && !/[1-9]/.test(every));
}

/** Reads the boot settings from a parsed openclaw.json. `isWorkspace` tests whether a path in it names this workspace. */
export function parseOpenClawConfig(
  config: unknown,
  workspacePath: string,
  isWorkspace: (path: string) => boolean,
): OpenClawConfig {
  const assumptions: string[] = [];
  const readLimit = (section: unknown, key: string): number | undefined => {
    const value = getSetting(section, key);
    if (typeof value === 'number' && Number.isFinite(value) && value >= 1) return Math.floor(value);
    if (value !== undefined)
      assumptions.push(`${key} in the config is ${quoteIfNumeric(value)}not a positive number: it is ignored`);
    return undefined;
  };
  const readLimits = (section: unknown): Pick<BootSettings, 'fileLimit' | 'totalLimit'> => ({
    fileLimit: readLimit(section, 'bootstrapMaxChars'),
    totalLimit: readLimit(section, 'bootstrapTotalMaxChars'),
  });

  const defaults = getSetting(config, 'agents.defaults');
  const defaultWorkspace = getSetting(defaults, 'workspace');
  const agents = listAgents(config);
  const owner = agents.find(([id, entry]) => {
    const workspace = getSetting(entry, 'workspace');
    if (typeof workspace === 'string') return isWorkspace(workspace);
    return (
      baseName(workspacePath.replaceAll('\\', '/')) === `workspace-${id}` ||
      (typeof defaultWorkspace === 'string' && isWorkspace(`${defaultWorkspace}/${id}`))
    );
  });
  const isDefault = isWorkspace(typeof defaultWorkspace === 'string' ? defaultWorkspace : '~/.openclaw/workspace');
  const [id, agent] = owner ?? agents.find(([, entry]) => getSetting(entry, 'default') === true) ?? agents[0] ?? [];
  if (id && !owner && !isDefault)
    assumptions.push(`The config assigns this folder to no agent, so Steward assumes that it belongs to "${id}"`);

  const injection = getSetting(agent, 'contextInjection') ?? getSetting(defaults, 'contextInjection');
  const version = getSetting(config, 'meta.lastTouchedVersion');
  const compactionLimit = 'contextLimits.postCompactionMaxChars';
  return {
    settings: {
      ...readLimits(defaults),
      own: readLimits(agent),
      skipSetup: getSetting(defaults, 'skipBootstrap') === true,
      heartbeatOff: isHeartbeatOff(config, agent) || undefined,
      injection: typeof injection === 'string' ? injection : undefined,
      extraFiles: getExtraFiles(config),
      compactionSections: toStringList(getSetting(defaults, 'compaction.postCompactionSections')),
      compactionLimit: readLimit(agent, compactionLimit) ?? readLimit(defaults, compactionLimit),
    },
    version: typeof version === 'string' && VERSION_PATTERN.test(version) ? version : undefined,
    isWorkspaceAssigned: Boolean(owner) || isDefault,
    assumptions,
  };
}
