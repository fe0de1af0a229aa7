import { Document, isCollection, isMap, isScalar, parseDocument, YAMLMap } from 'yaml';
import { join } from '../../base/paths/machine-path.ts';
import { detectLineEnding } from '../../base/text/lines.ts';
import { asArray, asRecord, getNested } from '../../base/unknown-values.ts';
import type { ConfigEditor } from '../common/connect/config-editor.ts';
import {
  createMcpServerEntry,
  describeMissingHook,
  formatHookCommand,
  HOOK_TIMEOUT_SECONDS,
  isStewardHookCommand,
  MCP_SERVER_NAME,
  RECONNECT_HINT,
  type Connector,
  type ConnectTarget,
} from '../common/connect/connector.ts';
import type { JsonPath } from '../common/connect/json-text.ts';

const EVENT = 'pre_tool_call';
const HOOKS_PATH = ['hooks', EVENT] as const;
const SERVER_PATH = ['mcp_servers', MCP_SERVER_NAME] as const;

const getConfigFile = ({ host, home }: ConnectTarget): string => host.config ?? join(home, 'config.yaml');
/** When it runs without a terminal, Hermes skips any hook that is not listed in this file. */
const getAllowlistFile = ({ home }: ConnectTarget): string => join(home, 'shell-hooks-allowlist.json');

function parseYaml(text: string): Document.Parsed {
  const document = parseDocument(text, { version: '1.1', uniqueKeys: false });
  const [error] = document.errors;
  if (error) throw Object.assign(new Error(error.code), { line: error.linePos?.[0].line });
  return document;
}

const readSetting = (configs: ConfigEditor, target: ConnectTarget, path: JsonPath): unknown =>
  configs.parse(getConfigFile(target), (text) => getNested(parseYaml(text).toJS(), path));

/** Reprints only this one setting, because a YAML printer would reformat the rest of the file. */
function withSetting(text: string, name: string, edit: (setting: Document) => void): string {
  const { contents } = parseYaml(text);
  if (contents !== null && !(isMap(contents) && !contents.flow) && !(isScalar(contents) && contents.value === null))
    throw new Error('its top-level settings are not each on their own line');
  const pair = isMap(contents) ? contents.items.findLast(({ key }) => isScalar(key) && key.value === name) : undefined;
  const from = pair?.key.range[0] ?? text.length;
  const valueEnd = (pair?.value ?? pair?.key)?.range[1] ?? from;
  const lineEnd = text.indexOf('\n', valueEnd);
  const to = !pair || text[valueEnd - 1] === '\n' ? valueEnd : lineEnd === -1 ? text.length : lineEnd + 1;

  const setting: Document = pair ? parseYaml(text.slice(from, to)) : new Document(new YAMLMap());
  edit(setting);
  const ending = detectLineEnding(text);
  const settingText = setting.has(name)
    ? setting.toString({ lineWidth: 0, indentSeq: !/^( *)\S.*:\r?\n\1- /m.test(text) }).replace(/\r?\n/g, ending)
    : '';
  const edited =
    text.slice(0, from) + (pair || text === '' || text.endsWith('\n') ? '' : ending) + settingText + text.slice(to);
  parseYaml(edited);
  return edited;
}

const findStewardEntry = (entries: unknown, target: ConnectTarget): number =>
  asArray(entries).findIndex((entry) => isStewardHookCommand(asRecord(entry).command, target));

function hasHook(configs: ConfigEditor, target: ConnectTarget): boolean {
  const hooks = asArray(readSetting(configs, target, HOOKS_PATH));
  const { command, matcher } = asRecord(hooks[findStewardEntry(hooks, target)]);
  return command === formatHookCommand(target) && !matcher;
}

const hasConsent = (configs: ConfigEditor, target: ConnectTarget): boolean =>
  asArray(configs.get(getAllowlistFile(target), ['approvals']))
    .map(asRecord)
    .some(({ event, command }) => event === EVENT && command === formatHookCommand(target));

const getEmptyKey = (target: ConnectTarget, name: string): string => `${getConfigFile(target)} ${name}`;

type YamlPath = readonly [string, ...(string | number)[]];

function setSetting(configs: ConfigEditor, target: ConnectTarget, path: YamlPath, value: unknown): void {
  const [name] = path;
  if (JSON.stringify(readSetting(configs, target, [name])) === '{}') configs.wereEmpty.add(getEmptyKey(target, name));
  configs.edit(getConfigFile(target), (text) =>
    withSetting(text, name, (setting) => {
      for (let depth = 1; depth < path.length; depth++) {
        const node = setting.getIn(path.slice(0, depth), true);
        if (!isCollection(node) || node.items.length === 0)
          setting.setIn(path.slice(0, depth), setting.createNode(typeof path[depth] === 'number' ? [] : {}));
      }
      setting.setIn(path, setting.createNode(value));
    }),
  );
}

/** Also removes every parent that becomes empty, unless the user had left it empty. */
function removeSetting(configs: ConfigEditor, target: ConnectTarget, path: YamlPath): void {
  const [name] = path;
  if (readSetting(configs, target, path) === undefined) return;
  const edit = (setting: Document): void => {
    setting.deleteIn(path);
    for (let depth = path.length - 1; depth > 0; depth--) {
      const node = setting.getIn(path.slice(0, depth), true);
      if (isCollection(node) && node.items.length === 0) setting.deleteIn(path.slice(0, depth));
    }
    if (!setting.has(name) && configs.wereEmpty.has(getEmptyKey(target, name)))
      setting.set(name, setting.createNode({}));
  };
  configs.edit(getConfigFile(target), (text) => withSetting(text, name, edit) || null);
}

export const connector: Connector = {
  connect(configs, target) {
    const command = formatHookCommand(target);
    if (!hasHook(configs, target)) {
      const hooks = asArray(readSetting(configs, target, HOOKS_PATH));
      const at = findStewardEntry(hooks, target);
      const hook = { command, timeout: HOOK_TIMEOUT_SECONDS };
      setSetting(configs, target, [...HOOKS_PATH, at === -1 ? hooks.length : at], hook);
    }
    for (const [key, value] of Object.entries(createMcpServerEntry(target)))
      if (JSON.stringify(readSetting(configs, target, [...SERVER_PATH, key])) !== JSON.stringify(value))
        setSetting(configs, target, [...SERVER_PATH, key], value);

    if (hasConsent(configs, target)) return;
    const approvals = asArray(configs.get(getAllowlistFile(target), ['approvals']));
    const at = findStewardEntry(approvals, target);
    configs.set(getAllowlistFile(target), ['approvals', at === -1 ? approvals.length : at], { event: EVENT, command });
  },

  disconnect(configs, target) {
    const consent = findStewardEntry(configs.get(getAllowlistFile(target), ['approvals']), target);
    if (consent !== -1) configs.remove(getAllowlistFile(target), ['approvals', consent]);
    const at = findStewardEntry(readSetting(configs, target, HOOKS_PATH), target);
    if (at !== -1) removeSetting(configs, target, [...HOOKS_PATH, at]);
    removeSetting(configs, target, SERVER_PATH);
  },

  findProblem(configs, target) {
    if (!hasHook(configs, target)) return describeMissingHook(getConfigFile(target));
    if (hasConsent(configs, target) || readSetting(configs, target, ['hooks_auto_accept']) === true) return undefined;
    const message = 'Hermes skips the hook, because it is not on its allowlist.';
    return { kind: 'untrusted', message, ...RECONNECT_HINT };
  },

  restartHint: 'Restart Hermes. This hook is based on Hermes’s source code, and has not been tested with Hermes.',
};
