// Copies only the settings that affect the boot from a user's config. The rest may be credentials or programs to run.
import JSON5 from 'json5';
import { tableOf, type Table } from '../../../base/table.ts';
import { splitBom } from '../../../base/text/lines.ts';
import { asDecoded } from '../../../base/text/raw-bytes.ts';
import type { Tree } from '../boot/host.ts';
import { asJson } from './data.ts';
import type { Origin } from './launch.ts';

/** The keys to keep. A function keeps its key, with the value that it returns. */
export interface Shape {
  readonly [key: string]: true | Shape | ((value: unknown) => unknown);
}

/** An allowlist, so that a setting that Steward does not know is never copied. */
function keepOnly(value: unknown, shape: Shape): Table {
  const table = tableOf(value);
  return Object.fromEntries(
    Object.entries(shape)
      .filter(([key]) => table[key] !== undefined)
      .map(([key, rule]) => {
        if (rule === true) return [key, table[key]];
        return [key, typeof rule === 'function' ? rule(table[key]) : keepOnly(table[key], rule)];
      }),
  );
}

/** Undefined if the config is missing or does not parse. The profile reports that when it reads the configs. */
export function parsedAt(tree: Tree, path: string, parse: (text: string) => unknown = JSON5.parse): Table | undefined {
  const text = tree.read(path);
  try {
    return text === undefined ? undefined : tableOf(parse(splitBom(asDecoded(text))[1]));
  } catch {
    return undefined;
  }
}

/** For a setting with paths or globs: points the absolute ones into the copy. */
export const movedPaths =
  ({ moved }: Origin) =>
  (value: unknown): unknown => {
    const one = (path: unknown): unknown => (typeof path === 'string' && /^\/[^*]/.test(path) ? moved(path) : path);
    return Array.isArray(value) ? value.map(one) : one(value);
  };

/** For a table of settings that is keyed by project folder. */
export const byProject =
  ({ projectFolders, moved }: Origin, shape: Shape) =>
  (projects: unknown): Table =>
    Object.fromEntries(
      Object.entries(tableOf(projects))
        .filter(([folder]) => projectFolders.includes(folder))
        .map(([folder, project]) => [moved(folder), keepOnly(project, shape)]),
    );

interface Format {
  readonly parse: (text: string) => unknown;
  readonly print: (config: Table) => string;
}

/** The function returns a config's path and filtered text, or nothing if it is unreadable. `from` reads it from another path. */
export const carrier =
  (tree: Tree, { parse, print }: Format = { parse: JSON5.parse, print: asJson }) =>
  (path: string, shape: Shape, from = path): [path: string, text: string][] => {
    const config = parsedAt(tree, from, parse);
    return config ? [[path, print(keepOnly(config, shape))]] : [];
  };
