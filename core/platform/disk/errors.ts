import fs from 'node:fs';
import path from 'node:path';
import { StewardError, toProblem, type Problem } from '../../../shared/base/errors.ts';
import { isTemporaryName } from './temporary.ts';

export const getErrorCode = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

export const isNotFoundError = (error: unknown): boolean =>
  getErrorCode(error) === 'ENOENT' || getErrorCode(error) === 'ENOTDIR';

const NOT_ALLOWED = [
  'is read-only, or you do not have permission to use it',
  'Check its permissions, then try again.',
] as const;
const DISK_FULL = ['is on a disk that is full', 'Free some space, then try again.'] as const;
const NOT_A_FOLDER = [
  'has a file in its path where a folder should be',
  'Choose another path, or move that file away.',
] as const;
const SYSTEM_ERRORS: Readonly<Record<string, readonly [cause: string, next: string]>> = {
  EACCES: NOT_ALLOWED,
  EPERM: NOT_ALLOWED,
  EROFS: ['is on a read-only disk', 'Make the disk writable, or work on a copy.'],
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  ENOENT: ['does not exist', 'Check the path, and that its disk is connected.'],
  ENOTDIR: NOT_A_FOLDER,
  EEXIST: NOT_A_FOLDER,
  EISDIR: ['is a folder where a file should be', 'Choose another name, or move that folder away.'],
  ELOOP: ['is a loop of symbolic links', 'Fix the link.'],
  ENAMETOOLONG: ['has a name that is too long', 'Choose a shorter one.'],
  EBUSY: ['is in use by another program', 'Close that program, then try again.'],
};

/** Turns anything thrown, including the operating system's errors, into a cause and a next step. */
export function explainError(error: unknown): Problem {
  const known = SYSTEM_ERRORS[getErrorCode(error) ?? ''];
  if (!known || !(error instanceof Error)) return toProblem(error);
  const file = 'path' in error && typeof error.path === 'string' ? error.path : 'A file';
  const shownPath = isTemporaryName(path.basename(file)) ? path.dirname(file) : file;
  return toProblem(new StewardError('disk', `${shownPath} ${known[0]}.`, known[1]));
}

/** Returns the problem instead of throwing, for a step that may fail while the rest continues. */
export async function catchProblem(work: () => Promise<unknown>): Promise<Problem | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    return explainError(error);
  }
}

/** For reads where any failure means the same as finding nothing. */
export function tryOrUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** The sorted names in a folder, or none if it cannot be read. */
export const listNames = (folder: string): string[] => tryOrUndefined(() => fs.readdirSync(folder).toSorted()) ?? [];

/** Returns undefined if the file or folder does not exist. Any other error is thrown. */
export function ignoreNotFound<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (isNotFoundError(error)) return undefined;
    throw error;
  }
}
