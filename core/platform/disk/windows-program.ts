// Finds what to start on Windows. Node would look in the working folder first, where an agent writes, and knows no
// PATHEXT. A .cmd or .bat file runs only through cmd.exe, which would read a question's & or % as its own.
import fs from 'node:fs';
import { win32 as path } from 'node:path';
import type { Machine } from '../context.ts';
import { orNothing } from './errors.ts';

export interface Disk {
  isFile(file: string): boolean;
  read(file: string): string | undefined;
}

const DISK: Disk = {
  // An app's alias in WindowsApps can be started, though only `lstat` sees it.
  isFile: (file) => orNothing(() => fs.lstatSync(file).isDirectory()) === false,
  read: (file) => orNothing(() => fs.readFileSync(file, 'utf8')),
};

const isNative = (file: string): boolean => /\.(?:exe|com)$/i.test(file);

/** The last line of the .cmd that npm writes for a package's command: Node, if it needs that, and the file. */
const NPM_SHIM = /(?:^|("%_prog%") +)"%dp0%\\([^"%]+)" +%\*\s*$/m;

/** Names of variables ignore case there, but not in a copy of the environment. */
export const variableIn = (environment: Machine['environment'], name: string): string | undefined =>
  Object.entries(environment ?? {}).find(([key]) => key.toUpperCase() === name)?.[1];

/** The program's file, and any words that go before its arguments. */
export function windowsProgram(
  environment: Machine['environment'],
  program: string,
  cwd: string,
  disk = DISK,
): string[] | 'missing' | 'refused' {
  const listed = (name: string, usual = ''): string[] =>
    (variableIn(environment, name) ?? usual).replaceAll('"', '').split(';').filter(Boolean);
  const endings = listed('PATHEXT', '.COM;.EXE;.BAT;.CMD');
  const hasEnding = endings.some((ending) => program.toUpperCase().endsWith(ending.toUpperCase()));
  const folders = /[\\/]/.test(program) ? [cwd] : listed('PATH').filter((folder) => path.isAbsolute(folder));
  const file = folders
    .flatMap((folder) => (hasEnding ? [''] : endings).map((ending) => path.resolve(folder, program + ending)))
    .find((each) => disk.isFile(each));
  if (!file) return 'missing';
  if (isNative(file)) return [file];

  const text = (/\.cmd$/i.test(file) && disk.read(file)) || '';
  const [, interpreter, relative] = NPM_SHIM.exec(text) ?? [];
  if (!relative) return 'refused';
  const target = path.resolve(path.dirname(file), relative);
  if (!interpreter) return isNative(target) ? [target] : 'refused';
  if (!text.includes('"_prog=node"')) return 'refused';
  const beside = path.join(path.dirname(file), 'node.exe');
  const node = disk.isFile(beside) ? [beside] : windowsProgram(environment, 'node.exe', cwd, disk);
  return typeof node === 'string' ? node : [...node, target];
}
