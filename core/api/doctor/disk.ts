import fs from 'node:fs';
import path from 'node:path';
import { explainError, getErrorCode, tryOrUndefined } from '../../platform/disk/errors.ts';
import { createTemporaryName } from '../../platform/disk/temporary.ts';
import { errorFinding, okFinding, problemFinding, warningFinding, type DoctorFinding } from './finding.ts';

const PROBE_BYTES = 64 * 1024;

/** A fetch writes to disk, so when the disk is not writable, a failed fetch says nothing about the remote. */
export const REMOTE_UNCHECKED = warningFinding('Remote', 'The remote cannot be checked until the disk is writable.');

const diskFullFinding = (folder: string): DoctorFinding =>
  errorFinding('Disk', `The disk that contains ${folder} is full.`, 'Free some space on it.');

/** Tries a write, because a quota or a lack of inodes does not show as a lack of space. Use it only on Steward's own folders. */
export function diagnoseDisk(folder: string): DoctorFinding {
  const probe = path.join(folder, createTemporaryName());
  try {
    fs.writeFileSync(probe, Buffer.alloc(PROBE_BYTES));
    return okFinding('Disk', `${folder} is writable.`);
  } catch (error) {
    const isFull = ['ENOSPC', 'EDQUOT'].includes(getErrorCode(error) ?? '');
    return isFull ? diskFullFinding(folder) : problemFinding('Disk', explainError(error));
  } finally {
    tryOrUndefined(() => fs.rmSync(probe, { force: true }));
  }
}

/** For a workspace, where Steward must not write a test file. */
export function diagnoseFreeSpace(folder: string): DoctorFinding[] {
  const space = tryOrUndefined(() => fs.statfsSync(folder));
  // Some network and virtual file systems report no size at all.
  return space && space.blocks > 0 && space.bavail * space.bsize < PROBE_BYTES ? [diskFullFinding(folder)] : [];
}
