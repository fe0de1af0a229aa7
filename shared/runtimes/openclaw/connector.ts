// One plugin serves all the agents of a config. Its entry there lists the workspaces that are connected.
import { join } from '../../base/paths/machine-path.ts';
import { dig, listOf } from '../../base/table.ts';
import { shortHash } from '../../base/text/hash.ts';
import {
  AGAIN,
  SERVER,
  serverFor,
  switchedOff,
  takenOut,
  type Connector,
  type Site,
} from '../common/connect/connector.ts';
import type { JsonPath } from '../common/connect/json-text.ts';
import { asJson } from '../common/verify/data.ts';
import { isAtLeast } from './releases.ts';
import { configFileOf, loadConfig, readConfig } from './survey.ts';

const ID = 'steward';
const ENTRY = ['plugins', 'entries', ID];
const WORKSPACES = [...ENTRY, 'config', 'workspaces'];
const ACCESS = [...ENTRY, 'hooks', 'allowConversationAccess'];
const PATHS = ['plugins', 'load', 'paths'];
const ALLOWED = ['plugins', 'allow'];

/** Older releases show prompts to every plugin, and refuse to start with a setting that they do not know. */
const needsAccess = ({ version }: Site): boolean => isAtLeast(version, '2026.5.0');

const folderOf = ({ host, stateFolder }: Site): string =>
  join(stateFolder, 'openclaw-plugins', shortHash(configFileOf(host)));

function pluginFiles(site: Site): [file: string, text: string][] {
  const { program, stateFolder } = site;
  const workspaces = { type: 'array', items: { type: 'string' } };
  const files = {
    'package.json': asJson({ name: ID, version: '1.0.0', private: true, openclaw: { extensions: ['./index.cjs'] } }),
    'openclaw.plugin.json': asJson({
      id: ID,
      name: 'Steward',
      description: 'Checks tool calls against the fleet’s constraints, and confirms what was loaded.',
      activation: { onStartup: true },
      contracts: { agentToolResultMiddleware: ['openclaw'] },
      configSchema: { type: 'object', additionalProperties: false, properties: { workspaces } },
    }),
    // The plugin's code is in the command, so that updating one updates both.
    'index.cjs': `const setup = ${JSON.stringify({ program, stateFolder })};\nmodule.exports = require('node:module').createRequire(__filename)(setup.program[1]).openClawPlugin(setup);\n`,
  };
  return Object.entries(files).map(([name, text]) => [join(folderOf(site), name), text]);
}

/** The config as OpenClaw reads it, with its includes expanded. */
const wholeConfig = ({ host }: Site): unknown =>
  host.stat(configFileOf(host)) ? loadConfig(host, configFileOf(host)) : {};

/** Every agent of a gateway is offered every server, so the plugin limits each to its own. OpenClaw would rewrite a long or unusual name. */
const serverPath = ({ agent }: Site): JsonPath => [
  'mcp',
  'servers',
  `${SERVER}-${/^[a-z\d-]{1,22}$/.test(agent) ? agent : shortHash(agent)}`,
];

/** The oldest release that was seen to prefix tool names with the server's name, which shows whose tools they are. */
export const MCP_FROM = '2026.4.15';

export const connector: Connector = {
  connect(configs, site) {
    const file = configFileOf(site.host);
    // An empty list allows every plugin, so adding one name to it would block all others.
    if (listOf(dig(wholeConfig(site), ALLOWED)).length > 0) configs.include(file, ALLOWED, ID);
    configs.include(file, PATHS, folderOf(site));
    configs.set(file, [...ENTRY, 'enabled'], true);
    if (needsAccess(site)) configs.set(file, ACCESS, true);
    configs.include(file, WORKSPACES, site.host.workspace);
    if (isAtLeast(site.version, MCP_FROM)) configs.assign(file, serverPath(site), serverFor(site));
    for (const [name, text] of pluginFiles(site)) configs.write(name, text);
  },

  disconnect(configs, site) {
    const file = configFileOf(site.host);
    configs.remove(file, serverPath(site));
    configs.exclude(file, WORKSPACES, site.host.workspace);
    if (listOf(configs.get(file, WORKSPACES)).length > 0) return;
    configs.remove(file, ENTRY);
    configs.exclude(file, PATHS, folderOf(site));
    // An empty list would allow every plugin.
    if (listOf(configs.get(file, ALLOWED)).length > 1) configs.exclude(file, ALLOWED, ID);
    for (const [name] of pluginFiles(site)) configs.write(name, null);
  },

  hindrance(configs, site) {
    const [file, config] = [configFileOf(site.host), wholeConfig(site)];
    const lists = (path: JsonPath, item: string): boolean => listOf(dig(config, path)).includes(item);
    if (!lists(PATHS, folderOf(site)) || !lists(WORKSPACES, site.host.workspace)) return takenOut(file);
    if (pluginFiles(site).some(([name]) => configs.text(name) === undefined))
      return { kind: 'broken', message: `The plugin’s files are gone from ${folderOf(site)}.`, ...AGAIN };
    // If the config names no workspace at all, the environment may name this one.
    if (
      JSON.stringify(dig(config, ['agents']) ?? {}).includes('"workspace":') &&
      !readConfig(site.host, file).namesWorkspace
    )
      return {
        kind: 'broken',
        message: `${file} places no agent in ${site.host.workspace}.`,
        next: 'Join the workspace that the agent now has, and connect that.',
      };
    if (dig(config, ['plugins', 'enabled']) === false) return switchedOff(file, 'plugins.enabled');
    if (lists(['plugins', 'deny'], ID)) return switchedOff(file, 'plugins.deny');
    if (dig(config, [...ENTRY, 'enabled']) === false)
      return { ...switchedOff(file, `${ENTRY.join('.')}.enabled`), ...AGAIN };
    return listOf(dig(config, ALLOWED)).length > 0 && !lists(ALLOWED, ID)
      ? { kind: 'untrusted', message: `plugins.allow in ${file} leaves the plugin out.`, ...AGAIN }
      : undefined;
  },

  seesPrompts(_, site) {
    const config = wholeConfig(site);
    return (
      (!needsAccess(site) || dig(config, ACCESS) === true) &&
      dig(config, [...ENTRY, 'hooks', 'allowPromptInjection']) !== false
    );
  },

  restart: 'Restart OpenClaw’s gateway.',
};
