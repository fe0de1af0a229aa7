// Resolves an import to a file, or to the error that Node would report.
import { memoize } from '../../base/memoize.ts';
import { hasDrive, resolve } from '../../base/paths/machine-path.ts';
import { utf8Length } from '../../base/text/raw-bytes.ts';
import type { FileStat } from '../common/boot/host.ts';
import { isInsideFolder, toBootName } from '../common/boot/location.ts';
import { findFile, type FoundFile } from '../common/coding/boot-files.ts';
import type { LoadContext } from '../common/coding/profile.ts';

const MAX_NAME_BYTES = 255;
const MAX_PATH_BYTES = 4095;

interface ImportFailure {
  /** `error` is the text that Gemini CLI puts in the prompt. `why` is the explanation for the user. */
  readonly error: string;
  readonly why: string;
  /** Set if the file exists, but is not loaded. */
  readonly refused?: { readonly name: string; readonly bytes: number };
}

export type ImportTarget = { readonly file: FoundFile } | ImportFailure;

export const NO_SUCH_FILE = 'there is no such file';

/** Calling `resolve` alone would mistake a `c:/` in prose for a drive. */
function resolveImportPath(folder: string, specifier: string): string {
  if (hasDrive(folder)) return resolve(folder, specifier);
  const parts: string[] = [];
  for (const part of (specifier.startsWith('/') ? specifier : `${folder}/${specifier}`).split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return `/${parts.join('/')}`;
}

function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

export type ImportResolver = (folder: string, specifier: string, boundary: string) => ImportTarget;

/** Caches its lookups, because imports can reach the same few files many times. */
export function createImportResolver(context: LoadContext): ImportResolver {
  const targets = new Map<string, ImportTarget>();
  const getStat = memoize((path: string) => (path.includes('\0') ? undefined : context.stat(path)));
  const getFile = memoize((path: string) => findFile(context, path));

  /** Walks down as far as the path exists. `rest` is empty if all of it does. */
  function walkDown(path: string): { stat: FileStat | undefined; rest: string[] } {
    const parts = path.split('/');
    let stat: FileStat | undefined;
    let depth = 1;
    for (; depth < parts.length && stat?.kind !== 'file'; depth++) {
      const next = getStat(parts.slice(0, depth + 1).join('/'));
      if (!next) break;
      stat = next;
    }
    return { stat, rest: parts.slice(stat ? depth : 0) };
  }

  function getRealPath(path: string): string {
    const { stat, rest } = walkDown(path);
    return stat ? [stat.real, ...rest].join('/') : path;
  }

  function describeFailure(path: string): ImportFailure {
    const { stat, rest } = walkDown(path);
    const missing = (error: string): ImportFailure => ({ error: `${error}, access '${path}'`, why: NO_SUCH_FILE });
    if (utf8Length(path) > MAX_PATH_BYTES) return missing('ENAMETOOLONG: name too long');
    if (stat?.kind === 'folder' && rest.length === 0)
      return { error: 'EISDIR: illegal operation on a directory, read', why: 'it is a folder' };
    if (stat && rest.length === 0)
      return {
        error: `EACCES: permission denied, open '${path}'`,
        why: 'it cannot be read',
        refused: { name: toBootName(context, stat.real), bytes: stat.bytes },
      };
    if (stat && stat.kind !== 'folder') return missing('ENOTDIR: not a directory');
    if (utf8Length(rest[0] ?? '') > MAX_NAME_BYTES) return missing('ENAMETOOLONG: name too long');
    return missing('ENOENT: no such file or directory');
  }

  function resolveTarget(folder: string, specifier: string, boundary: string): ImportTarget {
    const path = resolveImportPath(folder, specifier);
    // Gemini CLI checks the path with its %-escapes decoded, but reads the path as written.
    const decodedPath = decodePath(path);
    const isAllowed =
      !/^(?:file|https?):\/\//.test(specifier) &&
      !decodedPath.includes('\0') &&
      isInsideFolder(getRealPath(decodePath(boundary)), getRealPath(resolveImportPath(folder, decodedPath)));
    const { stat, rest } = walkDown(path);
    const isFile = stat?.kind === 'file' && rest.length === 0;
    if (!isAllowed) {
      const refused = isFile ? { name: toBootName(context, stat.real), bytes: stat.bytes } : undefined;
      return { error: 'Path traversal attempt', why: `it is outside ${boundary}`, refused };
    }
    const file = isFile ? getFile(path) : undefined;
    return file?.raw === undefined ? describeFailure(path) : { file };
  }

  return (folder, specifier, boundary) => {
    const key = `${boundary}\0${folder}\0${specifier}`;
    const target = targets.get(key) ?? resolveTarget(folder, specifier, boundary);
    targets.set(key, target);
    return target;
  };
}
