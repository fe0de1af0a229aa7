import { join } from 'pathe';
import type { Configs } from './configs.ts';
import { switchedOff, takenOut, type Connector, type Site } from './connector.ts';
import { hookFor, HookGroups } from './hook-groups.ts';

const MANAGED = ['/etc/claude-code', '/Library/Application Support/ClaudeCode'].map(
  (folder) => `${folder}/managed-settings.json`,
);

const groupsIn = (configs: Configs, site: Site): HookGroups =>
  new HookGroups(configs, site, site.host.config ?? join(site.home, 'settings.json'), 'PreToolUse');

export const claudeCodeConnector: Connector = {
  connect: (configs, site) => groupsIn(configs, site).add(hookFor(site)),
  disconnect: (configs, site) => groupsIn(configs, site).remove(),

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
