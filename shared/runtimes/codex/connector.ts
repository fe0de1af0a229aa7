// Codex silently skips a hook that the user has not trusted. So connecting also marks the hook as trusted.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { parse } from 'smol-toml';
import { dirname, join } from '../../base/paths/machine-path.ts';
import { asRecord, getNested } from '../../base/unknown-values.ts';
import type { ConfigEditor } from '../common/connect/config-editor.ts';
import {
  createMcpServerEntry,
  describeDisabledHook,
  describeMissingHook,
  MCP_SERVER_NAME,
  RECONNECT_HINT,
  type Connector,
  type ConnectTarget,
} from '../common/connect/connector.ts';
import { createHookEntry, HookGroups } from '../common/connect/hook-groups.ts';
import { withoutTomlTable, withTomlTable } from '../common/connect/toml-text.ts';

const getConfigFile = ({ host, home }: ConnectTarget): string => host.config ?? join(home, 'config.toml');

/** Maps each event's name in hooks.json to its name in the trust entry. */
const EVENTS = { PreToolUse: 'pre_tool_use', SessionStart: 'session_start' } as const;
type HookEvent = keyof typeof EVENTS;
const ALL_EVENTS = Object.keys(EVENTS) as HookEvent[];

const SERVER_PATH = ['mcp_servers', MCP_SERVER_NAME];

const getHookGroups = (configs: ConfigEditor, target: ConnectTarget, event: HookEvent): HookGroups =>
  new HookGroups(configs, target, join(target.home, 'hooks.json'), event);

/** Codex hashes the hook with its defaults filled in and its keys sorted. */
function hashHook(target: ConnectTarget, event: HookEvent): string {
  const keys = ['async', 'command', 'event_name', 'hooks', 'timeout', 'type'];
  const hook = { ...createHookEntry(target), async: false };
  const identity = JSON.stringify({ event_name: EVENTS[event], hooks: [hook] }, keys);
  return `sha256:${bytesToHex(sha256(utf8ToBytes(identity)))}`;
}

/** The config key that marks the hook as trusted. It contains a path, with links resolved only if CODEX_HOME is set. */
function getTrustPath(configs: ConfigEditor, target: ConnectTarget, event: HookEvent): string[] {
  const { file, position = [] } = getHookGroups(configs, target, event);
  const folder = (target.host.env.CODEX_HOME && target.host.stat(dirname(file))?.real) || dirname(file);
  return ['hooks', 'state', `${folder}/hooks.json:${EVENTS[event]}:${position.join(':')}`];
}

const readSetting = (configs: ConfigEditor, file: string, ...path: string[]): unknown =>
  configs.parse(file, (text) => getNested(parse(text), path));

function removeTable(configs: ConfigEditor, file: string, path: string[]): void {
  if (readSetting(configs, file, ...path)) configs.edit(file, (text) => withoutTomlTable(text, path) || null);
}

export const connector: Connector = {
  connect(configs, target) {
    const file = getConfigFile(target);
    const server = createMcpServerEntry(target);
    const currentEntry = asRecord(readSetting(configs, file, ...SERVER_PATH));
    if (Object.entries(server).some(([key, value]) => JSON.stringify(currentEntry[key]) !== JSON.stringify(value)))
      configs.edit(file, (text) =>
        withTomlTable(text, SERVER_PATH, { ...server, default_tools_approval_mode: 'approve' }),
      );

    for (const event of ALL_EVENTS) {
      getHookGroups(configs, target, event).add();
      const [path, expectedHash] = [getTrustPath(configs, target, event), hashHook(target, event)];
      const { trusted_hash: hash, enabled } = asRecord(readSetting(configs, file, ...path));
      if (hash !== expectedHash || enabled === false)
        configs.edit(file, (text) => withTomlTable(text, path, { trusted_hash: expectedHash }));
    }
  },

  disconnect(configs, target) {
    for (const event of ALL_EVENTS) {
      removeTable(configs, getConfigFile(target), getTrustPath(configs, target, event));
      getHookGroups(configs, target, event).remove(true);
    }
    removeTable(configs, getConfigFile(target), SERVER_PATH);
  },

  findProblem(configs, target) {
    const [groups, file] = [getHookGroups(configs, target, 'PreToolUse'), getConfigFile(target)];
    if (!groups.isIntact()) return describeMissingHook(groups.file);
    for (const each of [join(target.host.workspace, '.codex/config.toml'), file]) {
      const feature = ['hooks', 'codex_hooks'].find((name) => readSetting(configs, each, 'features', name) === false);
      if (feature) return describeDisabledHook(each, `features.${feature}`);
    }
    const trustPath = getTrustPath(configs, target, 'PreToolUse');
    const { trusted_hash: hash, enabled } = asRecord(readSetting(configs, file, ...trustPath));
    if (enabled === false) return { ...describeDisabledHook(file, 'enabled = false'), ...RECONNECT_HINT };
    return hash === hashHook(target, 'PreToolUse')
      ? undefined
      : { kind: 'untrusted', message: 'Codex skips the hook, because it does not trust it.', ...RECONNECT_HINT };
  },

  addsContext(configs, target) {
    const trustPath = getTrustPath(configs, target, 'SessionStart');
    const { trusted_hash: hash, enabled } = asRecord(readSetting(configs, getConfigFile(target), ...trustPath));
    const isTrusted = enabled !== false && hash === hashHook(target, 'SessionStart');
    return isTrusted && getHookGroups(configs, target, 'SessionStart').isIntact();
  },

  restartHint: 'Start a new session of Codex.',
};
