// Which paths Steward accepts, and which names are not safe on every file system.
import { StewardError } from '../errors.ts';
import { getFileKind } from './file-kinds.ts';

/** Gives the same result for names that are the same file on a case-insensitive disk. */
export const foldCase = (name: string): string => name.normalize().toLowerCase();

/** The first two names that differ only in upper or lower case. */
export function findCaseCollision(names: readonly string[]): [first: string, second: string] | undefined {
  const seen = new Map<string, string>();
  for (const name of names) {
    const first = seen.get(foldCase(name));
    if (first !== undefined) return [first, name];
    seen.set(foldCase(name), name);
  }
  return undefined;
}

/** Why Windows would refuse this relative path or treat it as a different one. Undefined if the path is fine. */
export function findWindowsPathProblem(path: string): string | undefined {
  for (const part of path.split('/').filter((each) => each !== '.' && each !== '..')) {
    // On Windows, the text after a colon names a hidden stream inside another file.
    const character = /[<>:"|?*]/.exec(part)?.[0];
    if (character) return `Windows does not allow ${character} in a name`;
    if (/[. ]$/.test(part)) return 'Windows removes a dot or a space at the end of a name';
    const device = /^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9¹²³]) *(?:\.|$)/i.exec(part)?.[1];
    if (device) return `Windows reserves the name ${device.toUpperCase()} for a device`;
    if (/^git~\d$/i.test(part)) return `Windows treats ${part} as .git`;
  }
  return undefined;
}

// oxlint-disable-next-line no-control-regex -- control characters are what it looks for
const UNSAFE_CHARACTER = /[\\\u0000-\u001f\u007f\ufffd]/g;

/** Replaces each character that is not portable between machines with `?`. */
export const withSafeCharacters = (path: string): string => path.replace(UNSAFE_CHARACTER, '?');

export const escapesFolder = (path: string): boolean =>
  /^(?:\/|~\/|[a-z]:)/i.test(path) || path.split('/').includes('..');

const PLAIN_PATH = /^(?:[\w-]+\/){0,9}[\w-]+\.md$/;

/** Why Steward refuses this relative path, as the end of a sentence. Undefined if the path is fine. */
export function findPathProblem(path: string): string | undefined {
  if (PLAIN_PATH.test(path)) return undefined;
  const parts = path.split('/');
  if (escapesFolder(path)) return 'points outside its folder';
  if (withSafeCharacters(path) !== path) return 'contains a backslash or a control character';
  if (parts.some((part) => part === '')) return 'has an empty part';
  if (parts.some((part) => part.startsWith('.'))) return 'is hidden, or in a hidden folder';
  // The workspace's own path may follow a prefix, such as `agents/ops/` or `@home/`.
  return parts.some((_, at) => getFileKind(parts.slice(at).join('/'))) ? undefined : 'is not a markdown file';
}

export function checkPath(path: string): string {
  const problem = findPathProblem(path);
  if (!problem) return path;
  throw new StewardError(
    'refused',
    `The path ${JSON.stringify(path)} ${problem}.`,
    'Use a relative path that ends in .md, such as memory/vendors.md.',
  );
}
