// One plugin serves all the agents of a config. The plugin's entry in that config lists the connected workspaces.
import { join } from '../../base/paths/machine-path.ts';
import { shortHash } from '../../base/text/hash.ts';
import { asArray, getNested } from '../../base/unknown-values.ts';
import {
  createMcpServerEntry,
  describeDisabledHook,
  describeMissingHook,
  MCP_SERVER_NAME,
  RECONNECT_HINT,
  type Connector,
  type ConnectTarget,
} from '../common/connect/connector.ts';
import type { JsonPath } from '../common/connect/json-text.ts';
import { formatJsonFile } from '../common/verify/model-api.ts';
import { getOpenClawConfigFile, loadConfigWithIncludes, readOpenClawConfigFile } from './detect.ts';
import { isVersionAtLeast } from './releases.ts';

const PLUGIN_ID = 'steward';
const ENTRY_PATH = ['plugins', 'entries', PLUGIN_ID];
const WORKSPACES_PATH = [...ENTRY_PATH, 'config', 'workspaces'];
const ACCESS_PATH = [...ENTRY_PATH, 'hooks', 'allowConversationAccess'];
const PLUGIN_FOLDERS_PATH = ['plugins', 'load', 'paths'];
const ALLOW_LIST_PATH = ['plugins', 'allow'];

/** Older releases show prompts to every plugin, and refuse to start with a setting that they do not know. */
const needsAccess = ({ version }: ConnectTarget): boolean => isVersionAtLeast(version, '2026.5.0');

const getPluginFolder = ({ host, stateFolder }: ConnectTarget): string =>
  join(stateFolder, 'openclaw-plugins', shortHash(getOpenClawConfigFile(host)));

function createPluginFiles(target: ConnectTarget): [file: string, text: string][] {
  const { program, stateFolder } = target;
  const workspaces = { type: 'array', items: { type: 'string' } };
  const files = {
    'package.json': formatJsonFile({
      name: PLUGIN_ID,
      version: '1.0.0',
      private: true,
      openclaw: { extensions: ['./index.cjs'] },
    }),
    'openclaw.plugin.json': formatJsonFile({
      id: PLUGIN_ID,
      name: 'Steward',
      description: 'Checks tool calls against the fleet’s constraints, and confirms what was loaded.',
      activation: { onStartup: true },
      contracts: { agentToolResultMiddleware: ['openclaw'] },
      configSchema: { type: 'object', additionalProperties: false, properties: { workspaces } },
    }),
    // The plugin loads its code from the `steward` command, so updating the command also updates the plugin.
    'index.cjs': `const setup = ${JSON.stringify({ program, stateFolder })};\nmodule.exports = require('node:module').createRequire(__filename)(setup.program[1]).openClawPlugin(setup);\n`,
  };
  return Object.entries(files).map(([name, text]) => [join(getPluginFolder(target), name), text]);
}

/** The config as OpenClaw reads it, with its includes expanded. */
const readFullConfig = ({ host }: ConnectTarget): unknown =>
  host.stat(getOpenClawConfigFile(host)) ? loadConfigWithIncludes(host, getOpenClawConfigFile(host)) : {};

// A gateway offers every server to every agent, so each server is named after its agent, and the plugin blocks the others.
// A long or unusual name is hashed, because OpenClaw would rewrite it.
const getServerPath = ({ agent }: ConnectTarget): JsonPath => [
  'mcp',
  'servers',
  `${MCP_SERVER_NAME}-${/^[a-z\d-]{1,22}$/.test(agent) ? agent : shortHash(agent)}`,
];

/** The oldest release that was seen to prefix tool names with the server's name. The plugin needs that prefix. */
export const MIN_MCP_VERSION = '2026.4.15';

function hasPromptAccess(_: unknown, target: ConnectTarget): boolean {
  const config = readFullConfig(target);
  return (
    (!needsAccess(target) || getNested(config, ACCESS_PATH) === true) &&
    getNested(config, [...ENTRY_PATH, 'hooks', 'allowPromptInjection']) !== false
  );
}

export const connector: Connector = {
  connect(configs, target) {
    const file = getOpenClawConfigFile(target.host);
    // An empty list allows every plugin, so adding one name to it would block all others.
    if (asArray(getNested(readFullConfig(target), ALLOW_LIST_PATH)).length > 0)
      configs.addToList(file, ALLOW_LIST_PATH, PLUGIN_ID);
    configs.addToList(file, PLUGIN_FOLDERS_PATH, getPluginFolder(target));
    configs.set(file, [...ENTRY_PATH, 'enabled'], true);
    if (needsAccess(target)) configs.set(file, ACCESS_PATH, true);
    configs.addToList(file, WORKSPACES_PATH, target.host.workspace);
    if (isVersionAtLeast(target.version, MIN_MCP_VERSION))
      configs.assign(file, getServerPath(target), createMcpServerEntry(target));
    for (const [name, text] of createPluginFiles(target)) configs.write(name, text);
  },

  disconnect(configs, target) {
    const file = getOpenClawConfigFile(target.host);
    configs.remove(file, getServerPath(target));
    configs.removeFromList(file, WORKSPACES_PATH, target.host.workspace);
    if (asArray(configs.get(file, WORKSPACES_PATH)).length > 0) return;
    configs.remove(file, ENTRY_PATH);
    configs.removeFromList(file, PLUGIN_FOLDERS_PATH, getPluginFolder(target));
    // An empty list would allow every plugin.
    if (asArray(configs.get(file, ALLOW_LIST_PATH)).length > 1)
      configs.removeFromList(file, ALLOW_LIST_PATH, PLUGIN_ID);
    for (const [name] of createPluginFiles(target)) configs.write(name, null);
  },

  findProblem(configs, target) {
    const [file, config] = [getOpenClawConfigFile(target.host), readFullConfig(target)];
    const lists = (path: JsonPath, item: string): boolean => asArray(getNested(config, path)).includes(item);
    if (!lists(PLUGIN_FOLDERS_PATH, getPluginFolder(target)) || !lists(WORKSPACES_PATH, target.host.workspace))
      return describeMissingHook(file);
    if (createPluginFiles(target).some(([name]) => configs.text(name) === undefined))
      return {
        kind: 'broken',
        message: `The plugin’s files are missing from ${getPluginFolder(target)}.`,
        ...RECONNECT_HINT,
      };
    // If the config names no workspace at all, an environment variable may name this one.
    if (
      JSON.stringify(getNested(config, ['agents']) ?? {}).includes('"workspace":') &&
      !readOpenClawConfigFile(target.host, file).isWorkspaceAssigned
    )
      return {
        kind: 'broken',
        message: `${file} assigns no agent to ${target.host.workspace}.`,
        next: 'Join the agent’s current workspace to the fleet, and connect it.',
      };
    if (getNested(config, ['plugins', 'enabled']) === false) return describeDisabledHook(file, 'plugins.enabled');
    if (lists(['plugins', 'deny'], PLUGIN_ID)) return describeDisabledHook(file, 'plugins.deny');
    if (getNested(config, [...ENTRY_PATH, 'enabled']) === false)
      return { ...describeDisabledHook(file, `${ENTRY_PATH.join('.')}.enabled`), ...RECONNECT_HINT };
    return asArray(getNested(config, ALLOW_LIST_PATH)).length > 0 && !lists(ALLOW_LIST_PATH, PLUGIN_ID)
      ? { kind: 'untrusted', message: `plugins.allow in ${file} does not list the plugin.`, ...RECONNECT_HINT }
      : undefined;
  },

  seesPrompts: hasPromptAccess,
  addsContext: hasPromptAccess,

  restartHint: 'Restart OpenClaw’s gateway.',
};
