import { join } from '../../base/paths/machine-path.ts';
import type { Configs } from '../common/connect/configs.ts';
import { SERVER, serverFor, switchedOff, takenOut, type Connector, type Site } from '../common/connect/connector.ts';
import { hookFor, HookGroups } from '../common/connect/hook-groups.ts';
import { MANAGED_FOLDERS } from './config.ts';

const MANAGED = MANAGED_FOLDERS.map((folder) => `${folder}/managed-settings.json`);

const settingsOf = ({ host, home }: Site): string => host.config ?? join(home, 'settings.json');
const serversOf = ({ host }: Site): string => join(host.env.CLAUDE_CONFIG_DIR || host.userHome, '.claude.json');

const EVENTS = ['PreToolUse', 'PostToolUseFailure', 'SessionStart'];
const ALLOWED = ['permissions', 'allow'];

const groupsIn = (configs: Configs, site: Site, event = 'PreToolUse'): HookGroups =>
  new HookGroups(configs, site, settingsOf(site), event);

export const connector: Connector = {
  connect(configs, site) {
    for (const event of EVENTS) groupsIn(configs, site, event).add(hookFor(site));
    configs.include(settingsOf(site), ALLOWED, `mcp__${SERVER}`);
    configs.assign(serversOf(site), ['mcpServers', SERVER], serverFor(site));
  },

  disconnect(configs, site) {
    for (const event of EVENTS) groupsIn(configs, site, event).remove();
    configs.exclude(settingsOf(site), ALLOWED, `mcp__${SERVER}`);
    configs.remove(serversOf(site), ['mcpServers', SERVER]);
  },

  hindrance(configs, site) {
    const groups = groupsIn(configs, site);
    if (!groups.holds(hookFor(site))) return takenOut(groups.file);
    const managed = MANAGED.find((file) => configs.get(file, ['allowManagedHooksOnly']) === true);
    if (managed) return switchedOff(managed, 'allowManagedHooksOnly');
    const project = ['settings.local.json', 'settings.json'].map((name) => join(site.host.workspace, '.claude', name));
    const deciding = [...MANAGED, ...project, groups.file].find(
      (file) => configs.get(file, ['disableAllHooks']) !== undefined,
    );
    return deciding && configs.get(deciding, ['disableAllHooks']) === true
      ? switchedOff(deciding, 'disableAllHooks')
      : undefined;
  },

  restart: 'Start a new session of Claude Code.',
};
