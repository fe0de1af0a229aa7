import { join } from 'pathe';
import { listOf, type Table } from '../verify/data.ts';
import type { Configs } from './configs.ts';
import { HOOK_SECONDS, hookLine, switchedOff, takenOut, type Connector, type Site } from './connector.ts';
import { HookGroups } from './hook-groups.ts';

const NAME = 'steward';

const fileOf = ({ host, home }: Site): string => host.config ?? join(home, 'settings.json');

/** A warning can reach the model only after the tool has run. */
const groupsIn = (configs: Configs, site: Site): HookGroups[] =>
  ['BeforeTool', 'AfterTool'].map((event) => new HookGroups(configs, site, fileOf(site), event));

const hookFor = (site: Site): Table => ({
  type: 'command',
  name: NAME,
  command: hookLine(site),
  timeout: HOOK_SECONDS * 1_000,
});

export const geminiCliConnector: Connector = {
  connect: (configs, site) => groupsIn(configs, site).forEach((groups) => groups.add(hookFor(site))),
  disconnect: (configs, site) => groupsIn(configs, site).forEach((groups) => groups.remove()),

  hindrance(configs, site) {
    if (!groupsIn(configs, site)[0]?.holds(hookFor(site))) return takenOut(fileOf(site));
    const { env, workspace } = site.host;
    const files = [
      env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? '/etc/gemini-cli/settings.json',
      join(workspace, '.gemini/settings.json'),
      fileOf(site),
    ];
    const listing = files.find((file) => listOf(configs.get(file, ['hooksConfig', 'disabled'])).includes(NAME));
    if (listing) return switchedOff(listing, 'hooksConfig.disabled');
    const deciding = files.find((file) => configs.get(file, ['hooksConfig', 'enabled']) !== undefined);
    return deciding && !configs.get(deciding, ['hooksConfig', 'enabled'])
      ? switchedOff(deciding, 'hooksConfig.enabled')
      : undefined;
  },

  restart: 'Start a new session of Gemini CLI.',
};
