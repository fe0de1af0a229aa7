// Takes from a user's config what bears on the boot. The rest may be credentials, or name programs to run.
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

/** Only what is listed is kept, so that a setting that Steward has never heard of stays behind. */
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

/** Undefined for a config that is missing or does not parse, which the profile's survey reports. */
export function parsedAt(tree: Tree, path: string, parse: (text: string) => unknown = JSON5.parse): Table | undefined {
  const text = tree.read(path);
  try {
    return text === undefined ? undefined : tableOf(parse(splitBom(asDecoded(text))[1]));
  } catch {
    return undefined;
  }
}

/** For a setting that holds paths or globs, of which the absolute ones must point into the copy. */
export const movedPaths =
  ({ moved }: Origin) =>
  (value: unknown): unknown => {
    const one = (path: unknown): unknown => (typeof path === 'string' && /^\/[^*]/.test(path) ? moved(path) : path);
    return Array.isArray(value) ? value.map(one) : one(value);
  };

/** For a table of settings by project folder, of which only this project's are kept. */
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

/** Gives the text that a config has in the copy, by its path; or nothing for one that cannot be read. It may come `from` elsewhere. */
export const carrier =
  (tree: Tree, { parse, print }: Format = { parse: JSON5.parse, print: asJson }) =>
  (path: string, shape: Shape, from = path): [path: string, text: string][] => {
    const config = parsedAt(tree, from, parse);
    return config ? [[path, print(keepOnly(config, shape))]] : [];
  };
