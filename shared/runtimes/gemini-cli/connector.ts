import { join } from '../../base/paths/machine-path.ts';
import { asArray, type UnknownRecord } from '../../base/unknown-values.ts';
import type { ConfigEditor } from '../common/connect/config-editor.ts';
import {
  createMcpServerEntry,
  describeDisabledHook,
  describeMissingHook,
  formatHookCommand,
  HOOK_TIMEOUT_SECONDS,
  MCP_SERVER_NAME,
  type Connector,
  type ConnectTarget,
} from '../common/connect/connector.ts';
import { HookGroups } from '../common/connect/hook-groups.ts';
import { listSystemConfigs } from './names.ts';

const HOOK_NAME = 'steward';

const getSettingsFile = ({ host, home }: ConnectTarget): string => host.config ?? join(home, 'settings.json');

/** A warning can reach the model only after the tool has run. */
const getHookGroups = (configs: ConfigEditor, target: ConnectTarget): HookGroups[] =>
  ['BeforeTool', 'AfterTool'].map((event) => new HookGroups(configs, target, getSettingsFile(target), event));

const createNamedHookEntry = (target: ConnectTarget): UnknownRecord => ({
  type: 'command',
  name: HOOK_NAME,
  command: formatHookCommand(target),
  timeout: HOOK_TIMEOUT_SECONDS * 1_000,
});

export const connector: Connector = {
  connect(configs, target) {
    for (const groups of getHookGroups(configs, target)) groups.add(createNamedHookEntry(target));
    // In a non-interactive run, the model gets only the tools of trusted servers.
    configs.assign(getSettingsFile(target), ['mcpServers', MCP_SERVER_NAME], {
      ...createMcpServerEntry(target),
      trust: true,
    });
  },

  disconnect(configs, target) {
    for (const groups of getHookGroups(configs, target)) groups.remove();
    configs.remove(getSettingsFile(target), ['mcpServers', MCP_SERVER_NAME]);
  },

  findProblem(configs, target) {
    if (!getHookGroups(configs, target)[0]?.has(createNamedHookEntry(target)))
      return describeMissingHook(getSettingsFile(target));
    const { host } = target;
    const files = [
      ...listSystemConfigs(host).settings,
      join(host.workspace, '.gemini/settings.json'),
      getSettingsFile(target),
    ];
    const listing = files.find((file) => asArray(configs.get(file, ['hooksConfig', 'disabled'])).includes(HOOK_NAME));
    if (listing) return describeDisabledHook(listing, 'hooksConfig.disabled');
    const deciding = files.find((file) => configs.get(file, ['hooksConfig', 'enabled']) !== undefined);
    return deciding && !configs.get(deciding, ['hooksConfig', 'enabled'])
      ? describeDisabledHook(deciding, 'hooksConfig.enabled')
      : undefined;
  },

  restart: 'Start a new session of Gemini CLI.',
};
