import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { formatMegabytes, LIMITS } from '../../../shared/base/limits.ts';
import { findWindowsPathProblem } from '../../../shared/base/paths/path-rules.ts';
import { writeAtomically } from './atomic.ts';
import { decodeText, encodeText } from './codec.ts';
import { ignoreNotFound } from './errors.ts';
import { findObstacle, listFilesRecursively } from './obstacle.ts';
import { realPath } from './real-path.ts';

/** The real path of a folder that must exist. */
export function requireFolder(folder: string): string {
  const real = ignoreNotFound(() => realPath(folder));
  if (real === undefined)
    throw new StewardError(
      'missing',
      `There is no folder at ${folder}.`,
      'Check the path, and that its disk is connected.',
    );
  if (fs.statSync(real).isDirectory()) return real;
  throw new StewardError(
    'invalid',
    `${folder} is a file, not a folder.`,
    `Give the folder that contains it: ${path.dirname(folder)}`,
  );
}

export function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** Resolves a relative path under `root`. Throws if it passes through a symbolic link, which could lead anywhere. */
export function resolveSafePath(root: string, relative: string): string {
  const file = path.join(root, relative);
  if (!isWithin(root, file))
    throw new StewardError('refused', `The path "${relative}" is outside ${root}.`, 'Use a path inside that folder.');
  const problem = process.platform === 'win32' && findWindowsPathProblem(relative);
  if (problem)
    throw new StewardError(
      'refused',
      `${relative} is not a valid file name on Windows: ${problem}.`,
      'Rename it on the machine that created it.',
    );
  let at = root;
  for (const part of relative.split('/')) {
    at = path.join(at, part);
    const stats = fs.lstatSync(at, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) {
      throw new StewardError(
        'refused',
        `${at} is a symbolic link, and Steward does not follow links.`,
        'Replace it with the real file, or open the folder that it points to.',
      );
    }
    if (!stats?.isDirectory()) break;
  }
  return file;
}

/** Steward's own records have a higher limit than other files, because they contain whole texts from before and after an edit. */
export const getMaxFileBytes = (relative: string): number =>
  relative.startsWith('.steward/') ? LIMITS.recordBytes : LIMITS.fileBytes;

export const createTooLargeError = (name: string, bytes: number, maxBytes: number = LIMITS.fileBytes): StewardError =>
  new StewardError(
    'limit',
    `${name} is ${formatMegabytes(bytes)}, but Steward supports files of up to ${formatMegabytes(maxBytes)}.`,
    'Split it into smaller files, or move it out of the folder.',
  );

export const createPathClashError = (file: string, other: string): StewardError =>
  new StewardError(
    'refused',
    file.length > other.length
      ? `${file} needs a folder where the file ${other} is.`
      : `${file} cannot be a file, because ${other} is in a folder of that name.`,
    'Rename or delete one of them. If the agent has deleted one, accept that first.',
  );

/** Throws if the text is too large, or if a file is in the way and is not about to be removed. */
export function checkWritable(
  root: string,
  relative: string,
  text: string,
  willBeRemoved: (file: string) => boolean = () => false,
): void {
  const bytes = encodeText(text).length;
  if (bytes > getMaxFileBytes(relative)) throw createTooLargeError(relative, bytes, getMaxFileBytes(relative));
  resolveSafePath(root, relative);
  const obstacle = findObstacle(root, relative);
  const above = obstacle && obstacle.relative !== relative ? [obstacle.relative] : [];
  const inTheWay = obstacle?.kind === 'folder' ? listFilesRecursively(root, relative) : above;
  const other = inTheWay.find((file) => !willBeRemoved(file));
  if (other) throw createPathClashError(relative, other);
}

export function readText(root: string, relative: string): string | undefined {
  return ignoreNotFound(() => {
    const file = resolveSafePath(root, relative);
    const stats = fs.statSync(file);
    if (!stats.isFile())
      throw new StewardError('invalid', `${file} is not an ordinary file.`, 'Choose another name, or move it away.');
    if (stats.size > getMaxFileBytes(relative)) throw createTooLargeError(file, stats.size, getMaxFileBytes(relative));
    return decodeText(fs.readFileSync(file));
  });
}

export function removeFile(root: string, relative: string): void {
  fs.rmSync(resolveSafePath(root, relative), { force: true });
}

export function checkUnchanged(root: string, relative: string, old: string | undefined): void {
  if (readText(root, relative) === old) return;
  throw new StewardError(
    'outdated',
    `${relative} changed on disk a moment ago.`,
    'Check its current text, then try again. Nothing was overwritten.',
  );
}

/** Replaces or deletes a file, unless it has changed since the caller read it. Undefined means that there is no file. */
export function replaceText(root: string, relative: string, old: string | undefined, text: string | undefined): void {
  const file = resolveSafePath(root, relative);
  if (text !== undefined) checkWritable(root, relative, text);
  checkUnchanged(root, relative, old);
  if (text === old) return;
  // A rename would succeed even on a file that someone has made read-only.
  if (old !== undefined) fs.accessSync(file, fs.constants.W_OK);
  if (text === undefined) removeFile(root, relative);
  else writeAtomically(file, encodeText(text));
}
