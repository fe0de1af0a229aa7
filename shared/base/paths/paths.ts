import { firstPassing } from '../bisect.ts';
import { StewardError, sure } from '../errors.ts';
import { oncePer } from '../memoize.ts';
import { getFileKind } from './file-kinds.ts';

export { isMarkdown } from './file-kinds.ts';

/** Texts by relative path, with `/` between folders on every platform. */
export type Files = Readonly<Record<string, string>>;

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

// oxlint-disable-next-line no-control-regex -- control characters are what it looks for
const UNSAFE_CHARACTER = /[\\\u0000-\u001f\u007f\ufffd]/g;

/** The path with a stand-in for each character that would not be the same on every machine. */
export const withSafeCharacters = (path: string): string => path.replace(UNSAFE_CHARACTER, '?');

export const leavesItsFolder = (path: string): boolean =>
  /^(?:\/|~\/|[a-z]:)/i.test(path) || path.split('/').includes('..');

const PLAIN_PATH = /^(?:[\w-]+\/){0,9}[\w-]+\.md$/;

/** Why Steward would not touch a file at this relative path, if it would not. */
export function pathFault(path: string): string | undefined {
  if (PLAIN_PATH.test(path)) return undefined;
  const parts = path.split('/');
  if (leavesItsFolder(path)) return 'leaves its folder';
  if (withSafeCharacters(path) !== path) return 'holds a backslash or a control character';
  if (parts.some((part) => part === '')) return 'has an empty part';
  if (parts.some((part) => part.startsWith('.'))) return 'is hidden, or in a hidden folder';
  // The workspace's own path may follow a prefix, such as `agents/ops/` or `@home/`.
  return parts.some((_, at) => getFileKind(parts.slice(at).join('/'))) ? undefined : 'is not a markdown file';
}

export function checkPath(path: string): string {
  const fault = pathFault(path);
  if (!fault) return path;
  throw new StewardError(
    'refused',
    `The path ${JSON.stringify(path)} ${fault}.`,
    'Use a relative path that ends in .md, such as memory/vendors.md.',
  );
}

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

/** In order. Each agent asks for its own among a whole fleet's, so they are found by halving. */
export function pathsUnder(files: Files, folder: string): string[] {
  const paths = sortedPaths(files);
  const from = firstPassing(paths.length, (at) => sure(paths[at]) >= folder);
  let to = from;
  while (paths[to]?.startsWith(folder)) to++;
  return paths.slice(from, to);
}
