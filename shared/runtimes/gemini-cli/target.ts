// Resolves an import to a file, or to the error that Node would report.
import { memoised } from '../../base/memoize.ts';
import { hasDrive, resolve } from '../../base/paths/machine-path.ts';
import { utf8Length } from '../../base/text/raw-bytes.ts';
import type { Stat } from '../common/boot/host.ts';
import { isInside, nameOf } from '../common/boot/place.ts';
import { fileAt, type Found } from '../common/coding/found.ts';
import type { Surroundings } from '../common/coding/profile.ts';

const LONGEST_NAME = 255;
const LONGEST_PATH = 4095;

export interface Failure {
  /** `error` is the text that Gemini CLI puts in the prompt. `why` is the explanation for the user. */
  readonly error: string;
  readonly why: string;
  /** Set if the file exists, but is not loaded. */
  readonly refused?: { readonly name: string; readonly bytes: number };
}

export type Target = { readonly file: Found } | Failure;

export const NO_SUCH_FILE = 'there is no such file';

/** Calling `resolve` alone would mistake a `c:/` in prose for a drive. */
function resolved(folder: string, written: string): string {
  if (hasDrive(folder)) return resolve(folder, written);
  const parts: string[] = [];
  for (const part of (written.startsWith('/') ? written : `${folder}/${written}`).split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return `/${parts.join('/')}`;
}

function unescaped(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

export type Follow = (folder: string, written: string, boundary: string) => Target;

/** Caches its lookups, because imports can reach the same few files many times. */
export function follower(surroundings: Surroundings): Follow {
  const targets = new Map<string, Target>();
  const statOf = memoised((path: string) => (path.includes('\0') ? undefined : surroundings.stat(path)));
  const fileOf = memoised((path: string) => fileAt(surroundings, path));

  /** Walks down as far as the path exists. `rest` is empty if all of it does. */
  function reach(path: string): { stat: Stat | undefined; rest: string[] } {
    const parts = path.split('/');
    let stat: Stat | undefined;
    let depth = 1;
    for (; depth < parts.length && stat?.kind !== 'file'; depth++) {
      const next = statOf(parts.slice(0, depth + 1).join('/'));
      if (!next) break;
      stat = next;
    }
    return { stat, rest: parts.slice(stat ? depth : 0) };
  }

  function realOf(path: string): string {
    const { stat, rest } = reach(path);
    return stat ? [stat.real, ...rest].join('/') : path;
  }

  function failureAt(path: string): Failure {
    const { stat, rest } = reach(path);
    const missing = (error: string): Failure => ({ error: `${error}, access '${path}'`, why: NO_SUCH_FILE });
    if (utf8Length(path) > LONGEST_PATH) return missing('ENAMETOOLONG: name too long');
    if (stat?.kind === 'folder' && rest.length === 0)
      return { error: 'EISDIR: illegal operation on a directory, read', why: 'it is a folder' };
    if (stat && rest.length === 0)
      return {
        error: `EACCES: permission denied, open '${path}'`,
        why: 'it cannot be read',
        refused: { name: nameOf(surroundings, stat.real), bytes: stat.bytes },
      };
    if (stat && stat.kind !== 'folder') return missing('ENOTDIR: not a directory');
    if (utf8Length(rest[0] ?? '') > LONGEST_NAME) return missing('ENAMETOOLONG: name too long');
    return missing('ENOENT: no such file or directory');
  }

  function targetOf(folder: string, written: string, boundary: string): Target {
    const path = resolved(folder, written);
    // Gemini CLI checks the path with its %-escapes decoded, but reads the path as written.
    const checked = unescaped(path);
    const isAllowed =
      !/^(?:file|https?):\/\//.test(written) &&
      !checked.includes('\0') &&
      isInside(realOf(unescaped(boundary)), realOf(resolved(folder, checked)));
    const { stat, rest } = reach(path);
    const isFile = stat?.kind === 'file' && rest.length === 0;
    if (!isAllowed) {
      const refused = isFile ? { name: nameOf(surroundings, stat.real), bytes: stat.bytes } : undefined;
      return { error: 'Path traversal attempt', why: `it lies outside ${boundary}`, refused };
    }
    const file = isFile ? fileOf(path) : undefined;
    return file?.raw === undefined ? failureAt(path) : { file };
  }

  return (folder, written, boundary) => {
    const key = `${boundary}\0${folder}\0${written}`;
    const target = targets.get(key) ?? targetOf(folder, written, boundary);
    targets.set(key, target);
    return target;
  };
}
