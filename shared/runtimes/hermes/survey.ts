// Finds and reads Hermes's config.
import { parseDocument } from 'yaml';
import { join, resolve } from '../../base/paths/machine-path.ts';
import { tableOf, type Table } from '../../base/table.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import type { Host, Roots, Survey } from '../common/boot/host.ts';
import { configText, surveyOr } from '../common/coding/config-file.ts';

export const memoryFolder = (home: string): string => join(home, 'memories');

/** Python's parser reads YAML 1.1, in which `no` is false. It also allows repeated keys. */
function parsed(text: string): { value: unknown } | { where: string } {
  const document = parseDocument(asDecoded(text), { version: '1.1', uniqueKeys: false, logLevel: 'error' });
  const [error] = document.errors;
  if (error) return { where: error.linePos ? ` on line ${error.linePos[0].line}` : '' };
  try {
    return { value: document.toJS() };
  } catch {
    return { where: ' because of its aliases' };
  }
}

function survey(host: Host, file: string, roots: Roots): Survey {
  const text = configText(host, 'Hermes', file);
  if (text === undefined) return { roots, assumptions: [] };
  const result = parsed(text);
  if ('where' in result)
    return {
      settings: {},
      roots,
      assumptions: [`${file} does not parse as YAML${result.where}: Hermes is taken to start with its defaults`],
    };

  const assumptions = [`The settings are those of ${file}`];
  const size = (owner: Table, key: string): number | undefined => {
    const value = owner[key] ?? undefined;
    if (typeof value === 'number' && value >= 1) return Math.min(Math.floor(value), Number.MAX_SAFE_INTEGER);
    if (value !== undefined) assumptions.push(`${key} in the config is not a positive number: it is taken as unset`);
    return undefined;
  };
  const config = tableOf(result.value);
  const memory = tableOf(config.memory);
  const isOff = (key: string): boolean => memory[key] !== undefined && !memory[key];
  return {
    settings: {
      fileLimit: size(config, 'context_file_max_chars'),
      hermes: {
        windowTokens: size(tableOf(config.model), 'context_length'),
        memory: { limit: size(memory, 'memory_char_limit'), isOff: isOff('memory_enabled') },
        user: { limit: size(memory, 'user_char_limit'), isOff: isOff('user_profile_enabled') },
      },
    },
    roots,
    assumptions,
  };
}

export function surveyHermes(host: Host): Survey {
  const home = resolve(host.cwd, host.env.HERMES_HOME?.trim() || join(host.userHome, '.hermes'));
  const roots = { '@home': home, '@memory': memoryFolder(home) };
  return surveyOr(roots, () => survey(host, host.config ?? join(home, 'config.yaml'), roots));
}
