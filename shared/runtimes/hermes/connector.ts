import { Document, isCollection, isMap, isScalar, parseDocument, YAMLMap } from 'yaml';
import { join } from '../../base/paths/machine-path.ts';
import { dig, listOf, tableOf } from '../../base/table.ts';
import { usualEnding } from '../../base/text/lines.ts';
import type { Configs } from '../common/connect/configs.ts';
import {
  AGAIN,
  HOOK_SECONDS,
  hookLine,
  isHookLine,
  SERVER,
  serverFor,
  takenOut,
  type Connector,
  type Site,
} from '../common/connect/connector.ts';
import type { JsonPath } from '../common/connect/json-text.ts';

const EVENT = 'pre_tool_call';
const PATH = ['hooks', EVENT] as const;
const SERVER_PATH = ['mcp_servers', SERVER] as const;

const configOf = ({ host, home }: Site): string => host.config ?? join(home, 'config.yaml');
/** With no terminal, Hermes skips a hook that is not listed here. */
const consentsOf = ({ home }: Site): string => join(home, 'shell-hooks-allowlist.json');

function read(text: string): Document.Parsed {
  const document = parseDocument(text, { version: '1.1', uniqueKeys: false });
  const [error] = document.errors;
  if (error) throw Object.assign(new Error(error.code), { line: error.linePos?.[0].line });
  return document;
}

const settingIn = (configs: Configs, site: Site, path: JsonPath): unknown =>
  configs.reading(configOf(site), (text) => dig(read(text).toJS(), path));

/** Reprints only this one setting, because a YAML printer would reformat the rest of the file. */
function withSetting(text: string, name: string, edit: (setting: Document) => void): string {
  const { contents } = read(text);
  if (contents !== null && !(isMap(contents) && !contents.flow) && !(isScalar(contents) && contents.value === null))
    throw new Error('its settings do not stand each on a line of its own');
  const pair = isMap(contents) ? contents.items.findLast(({ key }) => isScalar(key) && key.value === name) : undefined;
  const from = pair?.key.range[0] ?? text.length;
  const valueEnd = (pair?.value ?? pair?.key)?.range[1] ?? from;
  const lineEnd = text.indexOf('\n', valueEnd);
  const to = !pair || text[valueEnd - 1] === '\n' ? valueEnd : lineEnd === -1 ? text.length : lineEnd + 1;

  const setting: Document = pair ? read(text.slice(from, to)) : new Document(new YAMLMap());
  edit(setting);
  const ending = usualEnding(text);
  const written = setting.has(name)
    ? setting.toString({ lineWidth: 0, indentSeq: !/^( *)\S.*:\r?\n\1- /m.test(text) }).replace(/\r?\n/g, ending)
    : '';
  const edited =
    text.slice(0, from) + (pair || text === '' || text.endsWith('\n') ? '' : ending) + written + text.slice(to);
  read(edited);
  return edited;
}

const indexIn = (entries: unknown, site: Site): number =>
  listOf(entries).findIndex((entry) => isHookLine(tableOf(entry).command, site));

function isHooked(configs: Configs, site: Site): boolean {
  const hooks = listOf(settingIn(configs, site, PATH));
  const { command, matcher } = tableOf(hooks[indexIn(hooks, site)]);
  return command === hookLine(site) && !matcher;
}

const hasConsent = (configs: Configs, site: Site): boolean =>
  listOf(configs.get(consentsOf(site), ['approvals']))
    .map(tableOf)
    .some(({ event, command }) => event === EVENT && command === hookLine(site));

const emptyMark = (site: Site, name: string): string => `${configOf(site)} ${name}`;

type YamlPath = readonly [string, ...(string | number)[]];

function set(configs: Configs, site: Site, path: YamlPath, value: unknown): void {
  const [name] = path;
  if (JSON.stringify(settingIn(configs, site, [name])) === '{}') configs.wereEmpty.add(emptyMark(site, name));
  configs.edit(configOf(site), (text) =>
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
function remove(configs: Configs, site: Site, path: YamlPath): void {
  const [name] = path;
  if (settingIn(configs, site, path) === undefined) return;
  const edit = (setting: Document): void => {
    setting.deleteIn(path);
    for (let depth = path.length - 1; depth > 0; depth--) {
      const node = setting.getIn(path.slice(0, depth), true);
      if (isCollection(node) && node.items.length === 0) setting.deleteIn(path.slice(0, depth));
    }
    if (!setting.has(name) && configs.wereEmpty.has(emptyMark(site, name))) setting.set(name, setting.createNode({}));
  };
  configs.edit(configOf(site), (text) => withSetting(text, name, edit) || null);
}

export const connector: Connector = {
  connect(configs, site) {
    if (!isHooked(configs, site)) {
      const hooks = listOf(settingIn(configs, site, PATH));
      const at = indexIn(hooks, site);
      set(configs, site, [...PATH, at === -1 ? hooks.length : at], { command: hookLine(site), timeout: HOOK_SECONDS });
    }
    for (const [key, value] of Object.entries(serverFor(site)))
      if (JSON.stringify(settingIn(configs, site, [...SERVER_PATH, key])) !== JSON.stringify(value))
        set(configs, site, [...SERVER_PATH, key], value);

    if (hasConsent(configs, site)) return;
    const approvals = listOf(configs.get(consentsOf(site), ['approvals']));
    const at = indexIn(approvals, site);
    configs.set(consentsOf(site), ['approvals', at === -1 ? approvals.length : at], {
      event: EVENT,
      command: hookLine(site),
    });
  },

  disconnect(configs, site) {
    const consent = indexIn(configs.get(consentsOf(site), ['approvals']), site);
    if (consent !== -1) configs.remove(consentsOf(site), ['approvals', consent]);
    const at = indexIn(settingIn(configs, site, PATH), site);
    if (at !== -1) remove(configs, site, [...PATH, at]);
    remove(configs, site, SERVER_PATH);
  },

  hindrance(configs, site) {
    if (!isHooked(configs, site)) return takenOut(configOf(site));
    if (hasConsent(configs, site) || settingIn(configs, site, ['hooks_auto_accept']) === true) return undefined;
    return { kind: 'untrusted', message: 'Hermes has no consent to run the hook, and so skips it.', ...AGAIN };
  },

  restart: 'Restart Hermes. This hook is written from its source, and has not been run against it.',
};
