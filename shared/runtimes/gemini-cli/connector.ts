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
const getHookGroups = (configs: ConfigEditor, site: ConnectTarget): HookGroups[] =>
  ['BeforeTool', 'AfterTool'].map((event) => new HookGroups(configs, site, getSettingsFile(site), event));

const createNamedHookEntry = (site: ConnectTarget): UnknownRecord => ({
  type: 'command',
  name: HOOK_NAME,
  command: formatHookCommand(site),
  timeout: HOOK_TIMEOUT_SECONDS * 1_000,
});

export const connector: Connector = {
  connect(configs, site) {
    for (const groups of getHookGroups(configs, site)) groups.add(createNamedHookEntry(site));
    // In a non-interactive run, the model gets only the tools of trusted servers.
    configs.assign(getSettingsFile(site), ['mcpServers', MCP_SERVER_NAME], {
      ...createMcpServerEntry(site),
      trust: true,
    });
  },

  disconnect(configs, site) {
    for (const groups of getHookGroups(configs, site)) groups.remove();
    configs.remove(getSettingsFile(site), ['mcpServers', MCP_SERVER_NAME]);
  },

  findProblem(configs, site) {
    if (!getHookGroups(configs, site)[0]?.has(createNamedHookEntry(site)))
      return describeMissingHook(getSettingsFile(site));
    const { host } = site;
    const files = [
      ...listSystemConfigs(host).settings,
      join(host.workspace, '.gemini/settings.json'),
      getSettingsFile(site),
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
