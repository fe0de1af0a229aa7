import fs from 'node:fs';
import path from 'node:path';
import { problemOf, StewardError, type Problem } from '../../../shared/base/errors.ts';
import { isTemporary } from './temporary.ts';

export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

export const isAbsence = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

const NOT_ALLOWED = ['is read-only, or not yours to use', 'Check its permissions, then try again.'] as const;
const FULL = ['is on a disk that is full', 'Free some space, then try again.'] as const;
const NOT_A_FOLDER = [
  'runs into a file where a folder should be',
  'Choose another path, or move that file away.',
] as const;
const CAUSES: Readonly<Record<string, readonly [cause: string, next: string]>> = {
  EACCES: NOT_ALLOWED,
  EPERM: NOT_ALLOWED,
  EROFS: ['is on a read-only disk', 'Make the disk writable, or work on a copy.'],
  ENOSPC: FULL,
  EDQUOT: FULL,
  ENOENT: ['does not exist', 'Check the path, and that its disk is connected.'],
  ENOTDIR: NOT_A_FOLDER,
  EEXIST: NOT_A_FOLDER,
  EISDIR: ['is a folder where a file should be', 'Choose another name, or move that folder away.'],
  ELOOP: ['is a loop of symbolic links', 'Mend the link.'],
  ENAMETOOLONG: ['has too long a name', 'Choose a shorter one.'],
  EBUSY: ['is in use by another program', 'Close that program, then try again.'],
};

/** Turns anything thrown, including the operating system's errors, into a cause and a next step. */
export function explain(error: unknown): Problem {
  const known = CAUSES[codeOf(error) ?? ''];
  if (!known || !(error instanceof Error)) return problemOf(error);
  const file = 'path' in error && typeof error.path === 'string' ? error.path : 'A file';
  const subject = isTemporary(path.basename(file)) ? path.dirname(file) : file;
  return problemOf(new StewardError('disk', `${subject} ${known[0]}.`, known[1]));
}

/** Returns the problem instead of throwing, for a step that may fail while the rest continues. */
export async function attempt(work: () => Promise<unknown>): Promise<Problem | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    return explain(error);
  }
}

/** For reads where any failure means the same as finding nothing. */
export function orNothing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** The sorted names in a folder, or none if it cannot be read. */
export const listNames = (folder: string): string[] => orNothing(() => fs.readdirSync(folder).toSorted()) ?? [];
