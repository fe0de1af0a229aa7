import { join } from '../../base/paths/machine-path.ts';
import type { ConfigEditor } from '../common/connect/config-editor.ts';
import {
  createMcpServerEntry,
  describeDisabledHook,
  describeMissingHook,
  MCP_SERVER_NAME,
  type Connector,
  type ConnectTarget,
} from '../common/connect/connector.ts';
import { HookGroups } from '../common/connect/hook-groups.ts';
import { MANAGED_FOLDERS } from './config.ts';

const PROJECT_SETTINGS_FILES = ['.claude/settings.local.json', '.claude/settings.json'];
const MANAGED_SETTINGS_FILES = MANAGED_FOLDERS.map((folder) => `${folder}/managed-settings.json`);

const getSettingsFile = ({ host, home }: ConnectTarget): string => host.config ?? join(home, 'settings.json');
const getMcpServersFile = ({ host }: ConnectTarget): string =>
  join(host.env.CLAUDE_CONFIG_DIR || host.userHome, '.claude.json');

const EVENTS = ['PreToolUse', 'PostToolUseFailure', 'SessionStart'];
const ALLOW_LIST_PATH = ['permissions', 'allow'];

const getHookGroups = (configs: ConfigEditor, target: ConnectTarget, event = 'PreToolUse'): HookGroups =>
  new HookGroups(configs, target, getSettingsFile(target), event);

export const connector: Connector = {
  connect(configs, target) {
    for (const event of EVENTS) getHookGroups(configs, target, event).add();
    configs.addToList(getSettingsFile(target), ALLOW_LIST_PATH, `mcp__${MCP_SERVER_NAME}`);
    configs.assign(getMcpServersFile(target), ['mcpServers', MCP_SERVER_NAME], createMcpServerEntry(target));
  },

  disconnect(configs, target) {
    for (const event of EVENTS) getHookGroups(configs, target, event).remove();
    configs.removeFromList(getSettingsFile(target), ALLOW_LIST_PATH, `mcp__${MCP_SERVER_NAME}`);
    configs.remove(getMcpServersFile(target), ['mcpServers', MCP_SERVER_NAME]);
  },

  findProblem(configs, target) {
    const groups = getHookGroups(configs, target);
    if (!groups.isIntact()) return describeMissingHook(groups.file);
    const managedFile = MANAGED_SETTINGS_FILES.find((file) => configs.get(file, ['allowManagedHooksOnly']) === true);
    if (managedFile) return describeDisabledHook(managedFile, 'allowManagedHooksOnly');
    const projectFiles = PROJECT_SETTINGS_FILES.map((name) => join(target.host.workspace, name));
    const decidingFile = [...MANAGED_SETTINGS_FILES, ...projectFiles, groups.file].find(
      (file) => configs.get(file, ['disableAllHooks']) !== undefined,
    );
    return decidingFile && configs.get(decidingFile, ['disableAllHooks']) === true
      ? describeDisabledHook(decidingFile, 'disableAllHooks')
      : undefined;
  },

  addsContext: (configs, target) => getHookGroups(configs, target, 'SessionStart').isIntact(),

  restartHint: 'Start a new session of Claude Code.',
};
