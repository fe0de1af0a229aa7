// Codex silently skips a hook that the user has not trusted. So the edit that the user approves also trusts the hook.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { parse } from 'smol-toml';
import { dirname, join } from '../../base/paths/machine-path.ts';
import { dig, tableOf } from '../../base/table.ts';
import type { Configs } from '../common/connect/configs.ts';
import {
  AGAIN,
  SERVER,
  serverFor,
  switchedOff,
  takenOut,
  type Connector,
  type Site,
} from '../common/connect/connector.ts';
import { hookFor, HookGroups } from '../common/connect/hook-groups.ts';
import { withoutTable, withTable } from '../common/connect/toml-text.ts';

const configOf = ({ host, home }: Site): string => host.config ?? join(home, 'config.toml');

/** Maps each event's name in hooks.json to its name in the trust entry. */
const EVENTS = { PreToolUse: 'pre_tool_use', SessionStart: 'session_start' } as const;
type Event = keyof typeof EVENTS;
const ALL_EVENTS = Object.keys(EVENTS) as Event[];

const SERVER_PATH = ['mcp_servers', SERVER];

const groupsIn = (configs: Configs, site: Site, event: Event): HookGroups =>
  new HookGroups(configs, site, join(site.home, 'hooks.json'), event);

/** Codex hashes the hook with its defaults filled in and its keys sorted. */
function hashFor(site: Site, event: Event): string {
  const keys = ['async', 'command', 'event_name', 'hooks', 'timeout', 'type'];
  const identity = JSON.stringify({ event_name: EVENTS[event], hooks: [{ ...hookFor(site), async: false }] }, keys);
  return `sha256:${bytesToHex(sha256(utf8ToBytes(identity)))}`;
}

/** Codex resolves links in this folder's path only if CODEX_HOME is set. */
function trustPath(configs: Configs, site: Site, event: Event): string[] {
  const [{ file, place = [] }, { host }] = [groupsIn(configs, site, event), site];
  const folder = (host.env.CODEX_HOME && host.stat(dirname(file))?.real) || dirname(file);
  return ['hooks', 'state', `${folder}/hooks.json:${EVENTS[event]}:${place.join(':')}`];
}

const settingIn = (configs: Configs, file: string, ...path: string[]): unknown =>
  configs.reading(file, (text) => dig(parse(text), path));

function removeTable(configs: Configs, file: string, path: string[]): void {
  if (settingIn(configs, file, ...path)) configs.edit(file, (text) => withoutTable(text, path) || null);
}

export const connector: Connector = {
  connect(configs, site) {
    const file = configOf(site);
    const server = { ...serverFor(site), default_tools_approval_mode: 'approve' };
    const found = tableOf(settingIn(configs, file, ...SERVER_PATH));
    if (Object.entries(serverFor(site)).some(([key, value]) => JSON.stringify(found[key]) !== JSON.stringify(value)))
      configs.edit(file, (text) => withTable(text, SERVER_PATH, server));

    for (const event of ALL_EVENTS) {
      groupsIn(configs, site, event).add(hookFor(site));
      const [path, wanted] = [trustPath(configs, site, event), hashFor(site, event)];
      const { trusted_hash: hash, enabled } = tableOf(settingIn(configs, file, ...path));
      if (hash !== wanted || enabled === false)
        configs.edit(file, (text) => withTable(text, path, { trusted_hash: wanted }));
    }
  },

  disconnect(configs, site) {
    for (const event of ALL_EVENTS) {
      removeTable(configs, configOf(site), trustPath(configs, site, event));
      groupsIn(configs, site, event).remove(true);
    }
    removeTable(configs, configOf(site), SERVER_PATH);
  },

  hindrance(configs, site) {
    const [groups, file] = [groupsIn(configs, site, 'PreToolUse'), configOf(site)];
    if (!groups.holds(hookFor(site))) return takenOut(groups.file);
    for (const each of [join(site.host.workspace, '.codex/config.toml'), file]) {
      const feature = ['hooks', 'codex_hooks'].find((name) => settingIn(configs, each, 'features', name) === false);
      if (feature) return switchedOff(each, `features.${feature}`);
    }
    const { trusted_hash: hash, enabled } = tableOf(
      settingIn(configs, file, ...trustPath(configs, site, 'PreToolUse')),
    );
    if (enabled === false) return { ...switchedOff(file, 'enabled = false'), ...AGAIN };
    return hash === hashFor(site, 'PreToolUse')
      ? undefined
      : { kind: 'untrusted', message: 'Codex does not trust the hook, and so skips it.', ...AGAIN };
  },

  restart: 'Start a new session of Codex.',
};
