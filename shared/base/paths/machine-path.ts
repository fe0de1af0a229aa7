// Paths on an agent's machine, with `/` on every platform. pathe treats every backslash as a separator. Outside Windows
// it is an ordinary character, and runtimes load files that have one in their name.
import * as pathe from 'pathe';

/** A Unicode noncharacter, which no file name contains. */
const STAND_IN = '\uffff';

export const hasDrive = (path: string): boolean => /^[a-z]:/i.test(path);
const isOfWindows = (path: string): boolean => hasDrive(path) || /^[\\/]{2}/.test(path);

const keepingBackslashes =
  <Paths extends string[]>(work: (...paths: Paths) => string) =>
  (...paths: Paths): string => {
    if (!paths.some((path) => path.includes('\\')) || paths.some(isOfWindows)) return work(...paths);
    return work(...(paths.map((path) => path.replaceAll('\\', STAND_IN)) as Paths)).replaceAll(STAND_IN, '\\');
  };

export const basename = keepingBackslashes<[path: string]>(pathe.basename);
export const dirname = keepingBackslashes(pathe.dirname);
export const join = keepingBackslashes(pathe.join);
export const normalize = keepingBackslashes(pathe.normalize);
export const relative = keepingBackslashes(pathe.relative);
export const resolve = keepingBackslashes(pathe.resolve);
