// Copies only the settings that affect the boot from a user's config. The rest may be credentials or programs to run.
import JSON5 from 'json5';
import { splitBom } from '../../../base/text/lines.ts';
import { replaceRawBytes } from '../../../base/text/raw-bytes.ts';
import { asRecord, type UnknownRecord } from '../../../base/unknown-values.ts';
import type { FileTree } from '../boot/host.ts';
import type { SourceMachine } from './launch.ts';
import { formatJsonFile } from './model-api.ts';

/** The keys to keep. `true` copies the value, a table filters it, and a function converts it. */
export interface KeptKeys {
  readonly [key: string]: true | KeptKeys | ((value: unknown) => unknown);
}

/** An allowlist, so that a setting that Steward does not know is never copied. */
function pickKeys(value: unknown, shape: KeptKeys): UnknownRecord {
  const table = asRecord(value);
  return Object.fromEntries(
    Object.entries(shape)
      .filter(([key]) => table[key] !== undefined)
      .map(([key, selector]) => {
        if (selector === true) return [key, table[key]];
        return [key, typeof selector === 'function' ? selector(table[key]) : pickKeys(table[key], selector)];
      }),
  );
}

type Parser = (text: string) => unknown;

/** Undefined if the config is missing or does not parse. The profile reports that when it reads the configs. */
export function readConfigTable(tree: FileTree, path: string, parse: Parser = JSON5.parse): UnknownRecord | undefined {
  const text = tree.read(path);
  try {
    return text === undefined ? undefined : asRecord(parse(splitBom(replaceRawBytes(text))[1]));
  } catch {
    return undefined;
  }
}

/** For a setting with paths or globs: changes each absolute path to the matching path in the copy. */
export const remapPaths =
  ({ toCopyPath }: SourceMachine) =>
  (value: unknown): unknown => {
    const remap = (path: unknown): unknown =>
      typeof path === 'string' && /^\/[^*]/.test(path) ? toCopyPath(path) : path;
    return Array.isArray(value) ? value.map(remap) : remap(value);
  };

/** For a table of settings that is keyed by project folder. */
export const keepThisProject =
  ({ projectFolders, toCopyPath }: SourceMachine, shape: KeptKeys) =>
  (projects: unknown): UnknownRecord =>
    Object.fromEntries(
      Object.entries(asRecord(projects))
        .filter(([folder]) => projectFolders.includes(folder))
        .map(([folder, project]) => [toCopyPath(folder), pickKeys(project, shape)]),
    );

/** The copier reads the config at `from`, and returns its filtered text under `path`. It returns nothing if it cannot read it. */
export const createConfigCopier =
  (tree: FileTree, parse?: Parser, print: (config: UnknownRecord) => string = formatJsonFile) =>
  (path: string, shape: KeptKeys, from = path): [path: string, text: string][] => {
    const config = readConfigTable(tree, from, parse);
    return config ? [[path, print(pickKeys(config, shape))]] : [];
  };
