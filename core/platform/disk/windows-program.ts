// Finds the program to start on Windows. Node would search the working folder first, where an agent writes, and ignores
// PATHEXT. A .cmd or .bat file runs only through cmd.exe, which would interpret any & or % in an eval's question.
import fs from 'node:fs';
import { win32 as path } from 'node:path';
import type { LocalSystem } from '../context.ts';
import { tryOrUndefined } from './errors.ts';

const REAL_DISK = {
  // An app alias in WindowsApps can be started, although only `lstat` sees it.
  isFile: (file: string): boolean => tryOrUndefined(() => fs.lstatSync(file).isDirectory()) === false,
  read: (file: string): string | undefined => tryOrUndefined(() => fs.readFileSync(file, 'utf8')),
};

const isNative = (file: string): boolean => /\.(?:exe|com)$/i.test(file);

/** Matches the last line of the .cmd file that npm writes for a command: Node, if it is needed, and the target file. */
const NPM_SHIM = /(?:^|("%_prog%") +)"%dp0%\\([^"%]+)" +%\*\s*$/m;

/** Variable names on Windows ignore case, but a copy of the environment does not. */
export const getWindowsVariable = (environment: LocalSystem['environment'], name: string): string | undefined =>
  Object.entries(environment ?? {}).find(([key]) => key.toUpperCase() === name)?.[1];

/** Returns the executable, and any arguments that must come first. */
export function findWindowsProgram(
  environment: LocalSystem['environment'],
  program: string,
  cwd: string,
  disk = REAL_DISK,
): string[] | 'missing' | 'refused' {
  const splitVariable = (name: string, defaultValue = ''): string[] =>
    (getWindowsVariable(environment, name) ?? defaultValue).replaceAll('"', '').split(';').filter(Boolean);
  const extensions = splitVariable('PATHEXT', '.COM;.EXE;.BAT;.CMD');
  const hasExtension = extensions.some((extension) => program.toUpperCase().endsWith(extension.toUpperCase()));
  const folders = /[\\/]/.test(program) ? [cwd] : splitVariable('PATH').filter((folder) => path.isAbsolute(folder));
  const file = folders
    .flatMap((folder) =>
      (hasExtension ? [''] : extensions).map((extension) => path.resolve(folder, program + extension)),
    )
    .find((each) => disk.isFile(each));
  if (!file) return 'missing';
  if (isNative(file)) return [file];

  const text = (/\.cmd$/i.test(file) && disk.read(file)) || '';
  const [, interpreter, relative] = NPM_SHIM.exec(text) ?? [];
  if (!relative) return 'refused';
  const target = path.resolve(path.dirname(file), relative);
  if (!interpreter) return isNative(target) ? [target] : 'refused';
  if (!text.includes('"_prog=node"')) return 'refused';
  const bundledNode = path.join(path.dirname(file), 'node.exe');
  const node = disk.isFile(bundledNode) ? [bundledNode] : findWindowsProgram(environment, 'node.exe', cwd, disk);
  return typeof node === 'string' ? node : [...node, target];
}
