// Codex skips a hook that its user has not trusted, and says nothing. So the edit that the user is shown holds the trust too.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { dirname, join } from 'pathe';
import { parse } from 'smol-toml';
import { isBlank, joinLines, splitLines, usualEnding } from '../text/lines.ts';
import { tableOf } from '../verify/data.ts';
import { dig, type Configs } from './configs.ts';
import { AGAIN, switchedOff, takenOut, type Connector, type Site } from './connector.ts';
import { hookFor, HookGroups } from './hook-groups.ts';

const configOf = ({ host, home }: Site): string => host.config ?? join(home, 'config.toml');

const groupsIn = (configs: Configs, site: Site): HookGroups =>
  new HookGroups(configs, site, join(site.home, 'hooks.json'), 'PreToolUse');

/** Over the hook as Codex spells it out: with its defaults, and its keys in order. */
function hashFor(site: Site): string {
  const keys = ['async', 'command', 'event_name', 'hooks', 'timeout', 'type'];
  const identity = JSON.stringify({ event_name: 'pre_tool_use', hooks: [{ ...hookFor(site), async: false }] }, keys);
  return `sha256:${bytesToHex(sha256(utf8ToBytes(identity)))}`;
}

/** Codex resolves the links in a folder that CODEX_HOME names, and no others. */
function keyOf({ file, place }: HookGroups, { host }: Site): string | undefined {
  const folder = (host.env.CODEX_HOME && host.stat(dirname(file))?.real) || dirname(file);
  return place && `${folder}/hooks.json:pre_tool_use:${place.join(':')}`;
}

const settingIn = (configs: Configs, file: string, ...path: string[]): unknown =>
  configs.reading(file, (text) => dig(parse(text), path));

/** The text without a hook's table and the blank line above it. Comments at its end stay, as they may be the next table's. */
function withoutTrust(text: string, key: string): string {
  const lines = splitLines(text);
  const isHeader = (line: string): boolean => /^\s*\[/.test(line);
  const from = lines.findIndex(
    (line) => isHeader(line.text) && [JSON.stringify(key), `'${key}'`].some((name) => line.text.includes(name)),
  );
  if (from === -1) return text;
  const next = lines.findIndex((line, at) => at > from && isHeader(line.text));
  const last = lines.slice(0, next === -1 ? undefined : next).findLastIndex((line) => !/^\s*(?:#|$)/.test(line.text));
  const first = from > 0 && isBlank(lines[from - 1]?.text ?? '') ? from - 1 : from;
  return joinLines(lines.toSpliced(first, last - first + 1));
}

function withTrust(source: string, key: string, hash: string): string {
  const [text, ending] = [withoutTrust(source, key), usualEnding(source)];
  const gap = text === '' ? '' : text.endsWith('\n') ? ending : ending + ending;
  const edited = `${text}${gap}[hooks.state.${JSON.stringify(key)}]${ending}trusted_hash = "${hash}"${ending}`;
  try {
    parse(edited);
  } catch {
    throw new Error('its "hooks" are written as an inline table, to which no other can be added');
  }
  return edited;
}

function distrust(configs: Configs, site: Site, key: string | undefined): void {
  const file = configOf(site);
  if (key !== undefined && settingIn(configs, file, 'hooks', 'state', key))
    configs.edit(file, (text) => withoutTrust(text, key) || null);
}

export const codexConnector: Connector = {
  connect(configs, site) {
    const groups = groupsIn(configs, site);
    groups.add(hookFor(site));
    const key = keyOf(groups, site) ?? '';
    const { trusted_hash: hash, enabled } = tableOf(settingIn(configs, configOf(site), 'hooks', 'state', key));
    if (hash !== hashFor(site) || enabled === false)
      configs.edit(configOf(site), (text) => withTrust(text, key, hashFor(site)));
  },

  disconnect(configs, site) {
    const groups = groupsIn(configs, site);
    distrust(configs, site, keyOf(groups, site));
    groups.remove(true);
  },

  hindrance(configs, site) {
    const [groups, file] = [groupsIn(configs, site), configOf(site)];
    if (!groups.holds(hookFor(site))) return takenOut(groups.file);
    for (const each of [join(site.host.workspace, '.codex/config.toml'), file]) {
      const feature = ['hooks', 'codex_hooks'].find((name) => settingIn(configs, each, 'features', name) === false);
      if (feature) return switchedOff(each, `features.${feature}`);
    }
    const { trusted_hash: hash, enabled } = tableOf(
      settingIn(configs, file, 'hooks', 'state', keyOf(groups, site) ?? ''),
    );
    if (enabled === false) return { ...switchedOff(file, 'enabled = false'), next: AGAIN };
    return hash === hashFor(site)
      ? undefined
      : { kind: 'untrusted', message: 'Codex does not trust the hook, and so skips it.', next: AGAIN };
  },

  restart: 'Start a new session of Codex.',
};
