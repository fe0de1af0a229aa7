// Finds and reads Hermes's config.
import { parseDocument } from 'yaml';
import { join, resolve } from '../../base/paths/machine-path.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { asRecord, type UnknownRecord } from '../../base/unknown-values.ts';
import type { DetectedConfig, Host, RootFolders } from '../common/boot/host.ts';
import { detectConfigOrDefaults, readConfigText } from '../common/coding/config-file.ts';

export const getHermesMemoryFolder = (home: string): string => join(home, 'memories');

/** Python's parser reads YAML 1.1, in which `no` is false. It also allows repeated keys. */
function parseYaml(text: string): { value: unknown } | { where: string } {
  const document = parseDocument(replaceRawBytes(text), { version: '1.1', uniqueKeys: false, logLevel: 'error' });
  const [error] = document.errors;
  if (error) return { where: error.linePos ? ` on line ${error.linePos[0].line}` : '' };
  try {
    return { value: document.toJS() };
  } catch {
    return { where: ' because of its aliases' };
  }
}

function readHermesConfig(host: Host, file: string, roots: RootFolders): DetectedConfig {
  const text = readConfigText(host, 'Hermes', file);
  if (text === undefined) return { roots, assumptions: [] };
  const result = parseYaml(text);
  if ('where' in result) {
    const note = `${file} does not parse as YAML${result.where}, so Steward assumes that Hermes starts with its defaults`;
    return { settings: {}, roots, assumptions: [note] };
  }

  const assumptions = [`The settings come from ${file}`];
  const readSize = (section: UnknownRecord, key: string): number | undefined => {
    const value = section[key] ?? undefined;
    if (typeof value === 'number' && value >= 1) return Math.min(Math.floor(value), Number.MAX_SAFE_INTEGER);
    if (value !== undefined)
      assumptions.push(`${key} in the config is not a positive number: it is treated as not set`);
    return undefined;
  };
  const config = asRecord(result.value);
  const memory = asRecord(config.memory);
  const isOff = (key: string): boolean => memory[key] !== undefined && !memory[key];
  return {
    settings: {
      fileLimit: readSize(config, 'context_file_max_chars'),
      hermes: {
        windowTokens: readSize(asRecord(config.model), 'context_length'),
        memory: { limit: readSize(memory, 'memory_char_limit'), isOff: isOff('memory_enabled') },
        user: { limit: readSize(memory, 'user_char_limit'), isOff: isOff('user_profile_enabled') },
      },
    },
    roots,
    assumptions,
  };
}

export function detectHermesConfig(host: Host): DetectedConfig {
  const home = resolve(host.cwd, host.env.HERMES_HOME?.trim() || join(host.userHome, '.hermes'));
  const roots = { '@home': home, '@memory': getHermesMemoryFolder(home) };
  return detectConfigOrDefaults(roots, () => readHermesConfig(host, host.config ?? join(home, 'config.yaml'), roots));
}
