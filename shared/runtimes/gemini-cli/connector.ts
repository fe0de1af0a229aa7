import { join } from '../../base/paths/machine-path.ts';
import { asArray } from '../../base/unknown-values.ts';
import type { ConfigEditor } from '../common/connect/config-editor.ts';
import {
  createMcpServerEntry,
  describeDisabledHook,
  describeMissingHook,
  HOOK_TIMEOUT_SECONDS,
  MCP_SERVER_NAME,
  type Connector,
  type ConnectTarget,
} from '../common/connect/connector.ts';
import { createHookEntry, HookGroups } from '../common/connect/hook-groups.ts';
import { listSystemConfigs } from './names.ts';

const HOOK_NAME = 'steward';

const getSettingsFile = ({ host, home }: ConnectTarget): string => host.config ?? join(home, 'settings.json');

/** Includes AfterTool, because a warning can reach the model only after the tool has run. */
function getHookGroups(configs: ConfigEditor, target: ConnectTarget): HookGroups[] {
  const { type, command } = createHookEntry(target);
  const hook = { type, name: HOOK_NAME, command, timeout: HOOK_TIMEOUT_SECONDS * 1_000 };
  return ['BeforeTool', 'AfterTool'].map(
    (event) => new HookGroups(configs, target, getSettingsFile(target), event, hook),
  );
}

export const connector: Connector = {
  connect(configs, target) {
    for (const groups of getHookGroups(configs, target)) groups.add();
    // In a non-interactive run, the model gets only the tools of trusted servers.
    const server = { ...createMcpServerEntry(target), trust: true };
    configs.assign(getSettingsFile(target), ['mcpServers', MCP_SERVER_NAME], server);
  },

  disconnect(configs, target) {
    for (const groups of getHookGroups(configs, target)) groups.remove();
    configs.remove(getSettingsFile(target), ['mcpServers', MCP_SERVER_NAME]);
  },

  findProblem(configs, target) {
    const [{ host }, userFile] = [target, getSettingsFile(target)];
    if (!getHookGroups(configs, target)[0]?.isIntact()) return describeMissingHook(userFile);
    const files = [...listSystemConfigs(host).settings, join(host.workspace, '.gemini/settings.json'), userFile];
    const disablingFile = files.find((file) =>
      asArray(configs.get(file, ['hooksConfig', 'disabled'])).includes(HOOK_NAME),
    );
    if (disablingFile) return describeDisabledHook(disablingFile, 'hooksConfig.disabled');
    const decidingFile = files.find((file) => configs.get(file, ['hooksConfig', 'enabled']) !== undefined);
    return decidingFile && !configs.get(decidingFile, ['hooksConfig', 'enabled'])
      ? describeDisabledHook(decidingFile, 'hooksConfig.enabled')
      : undefined;
  },

  restartHint: 'Start a new session of Gemini CLI.',
};
