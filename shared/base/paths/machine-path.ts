// Paths on an agent's machine, with `/` on every platform. The library pathe treats every backslash as a separator.
// Outside Windows a backslash is an ordinary character, and runtimes load files that have one in their name.
import * as pathe from 'pathe';

/** A Unicode noncharacter, which no file name contains. */
const BACKSLASH_PLACEHOLDER = '\uffff';

export const hasDrive = (path: string): boolean => /^[a-z]:/i.test(path);
const isWindowsPath = (path: string): boolean => hasDrive(path) || /^[\\/]{2}/.test(path);

const preserveBackslashes =
  <Paths extends string[]>(operation: (...paths: Paths) => string) =>
  (...paths: Paths): string => {
    if (!paths.some((path) => path.includes('\\')) || paths.some(isWindowsPath)) return operation(...paths);
    const escaped = paths.map((path) => path.replaceAll('\\', BACKSLASH_PLACEHOLDER)) as Paths;
    return operation(...escaped).replaceAll(BACKSLASH_PLACEHOLDER, '\\');
  };

export const basename = preserveBackslashes<[path: string]>(pathe.basename);
export const dirname = preserveBackslashes(pathe.dirname);
export const join = preserveBackslashes(pathe.join);
export const normalize = preserveBackslashes(pathe.normalize);
export const relative = preserveBackslashes(pathe.relative);
export const resolve = preserveBackslashes(pathe.resolve);
