import { sure } from '../errors.ts';
import { firstPassing } from '../group-by.ts';
import { oncePer } from '../memoize.ts';




/** File contents by relative path, with `/` between folders on every platform. */
export type Files = Readonly<Record<string, string>>;

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const pathsOf = (...sets: readonly object[]): string[] =>
  [...new Set(sets.flatMap((set) => Object.keys(set)))].toSorted();

export function pickFiles<T>(files: Readonly<Record<string, T>>, wanted: (path: string) => boolean): Record<string, T> {
  const picked: Record<string, T> = {};
  for (const path of Object.keys(files)) if (wanted(path)) picked[path] = files[path] as T;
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

export const editsBetween = (before: Files, after: Files): Edits =>
  Object.fromEntries(
    [...new Set([...Object.keys(before), ...Object.keys(after)].filter((path) => before[path] !== after[path]))]
      .sort()
      .map((path) => [path, after[path] ?? null]),
  );

const sortedPaths = oncePer((files: Files) => Object.keys(files).sort());

/** Sorted. Every agent looks up its own folder among all of the fleet's files, so this uses a binary search. */
export function pathsUnder(files: Files, folder: string): string[] {
  const paths = sortedPaths(files);
  const from = firstPassing(paths.length, (at) => sure(paths[at]) >= folder);
  let to = from;
  while (paths[to]?.startsWith(folder)) to++;
  return paths.slice(from, to);
}
