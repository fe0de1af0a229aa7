import { join } from '../../base/paths/machine-path.ts';
import { listOf, type Table } from '../../base/table.ts';
import type { Configs } from '../common/connect/configs.ts';
import {
  HOOK_SECONDS,
  hookLine,
  SERVER,
  serverFor,
  switchedOff,
  takenOut,
  type Connector,
  type Site,
} from '../common/connect/connector.ts';
import { HookGroups } from '../common/connect/hook-groups.ts';
import { systemFilesOf } from './names.ts';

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

export const connector: Connector = {
  connect(configs, site) {
    for (const groups of groupsIn(configs, site)) groups.add(hookFor(site));
    // In a non-interactive run, the model gets only the tools of trusted servers.
    configs.assign(fileOf(site), ['mcpServers', SERVER], { ...serverFor(site), trust: true });
  },

  disconnect(configs, site) {
    for (const groups of groupsIn(configs, site)) groups.remove();
    configs.remove(fileOf(site), ['mcpServers', SERVER]);
  },

  hindrance(configs, site) {
    if (!groupsIn(configs, site)[0]?.holds(hookFor(site))) return takenOut(fileOf(site));
    const { host } = site;
    const files = [...systemFilesOf(host).settings, join(host.workspace, '.gemini/settings.json'), fileOf(site)];
    const listing = files.find((file) => listOf(configs.get(file, ['hooksConfig', 'disabled'])).includes(NAME));
    if (listing) return switchedOff(listing, 'hooksConfig.disabled');
    const deciding = files.find((file) => configs.get(file, ['hooksConfig', 'enabled']) !== undefined);
    return deciding && !configs.get(deciding, ['hooksConfig', 'enabled'])
      ? switchedOff(deciding, 'hooksConfig.enabled')
      : undefined;
  },

  restart: 'Start a new session of Gemini CLI.',
};
