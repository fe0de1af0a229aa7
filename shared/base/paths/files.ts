import { binarySearch } from '../collections.ts';
import { assertDefined } from '../errors.ts';
import { memoizeWeak } from '../memoize.ts';

/** File contents by relative path, with `/` between folders on every platform. */
export type Files = Readonly<Record<string, string>>;

/** A file's text. Undefined means that the file does not exist. */
export type FileText = string | undefined;

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const listAllPaths = (...sets: readonly object[]): string[] =>
  [...new Set(sets.flatMap((set) => Object.keys(set)))].toSorted();

/** The entries whose key passes a test. The keys are usually paths. */
export function pickByKey<T>(
  record: Readonly<Record<string, T>>,
  isWanted: (key: string) => boolean,
): Record<string, T> {
  const picked: Record<string, T> = {};
  for (const key of Object.keys(record)) if (isWanted(key)) picked[key] = record[key] as T;
  return picked;
}

/** Texts to write by path, and null for each file to delete. */
export type Edits = Readonly<Record<string, string | null>>;

export function withEdits(files: Files, edits: Edits): Files {
  const entries = Object.entries(edits);
  if (entries.length === 0) return files;
  const next = { ...files };
  for (const [path, text] of entries) {
    if (text === null) delete next[path];
    else next[path] = text;
  }
  return next;
}

export const diffFiles = (before: Files, after: Files): Edits =>
  Object.fromEntries(
    [...new Set([...Object.keys(before), ...Object.keys(after)].filter((path) => before[path] !== after[path]))]
      .sort()
      .map((path) => [path, after[path] ?? null]),
  );

const getSortedPaths = memoizeWeak((files: Files) => Object.keys(files).sort());

/** Returns sorted paths. Each agent looks up its folder among all of the fleet's files, so this is a binary search. */
export function listPathsInFolder(files: Files, folder: string): string[] {
  const paths = getSortedPaths(files);
  const from = binarySearch(paths.length, (at) => assertDefined(paths[at]) >= folder);
  let to = from;
  while (paths[to]?.startsWith(folder)) to++;
  return paths.slice(from, to);
}
