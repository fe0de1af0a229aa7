import fs from 'node:fs';
import path from 'node:path';
import { codeOf, explain, orNothing } from '../../platform/disk/errors.ts';
import { temporaryName } from '../../platform/disk/temporary.ts';
import { fault, ok, warning, type Finding } from './finding.ts';

const PROBE_BYTES = 64 * 1024;

/** A fetch writes to disk, so when the disk is not writable, a failed fetch says nothing about the remote. */
export const REMOTE_UNCHECKED = warning('Remote', 'It cannot be checked until the disk can be written to.');

const full = (folder: string): Finding =>
  fault('Disk', { message: `The disk that holds ${folder} is full.`, next: 'Free some space on it.' });

/** Tries a write, because a quota or a lack of inodes does not show as a lack of space. Use it only on Steward's own folders. */
export function diskFinding(folder: string): Finding {
  const probe = path.join(folder, temporaryName());
  try {
    fs.writeFileSync(probe, Buffer.alloc(PROBE_BYTES));
    return ok('Disk', `${folder} can be written to.`);
  } catch (error) {
    return ['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '') ? full(folder) : fault('Disk', explain(error));
  } finally {
    orNothing(() => fs.rmSync(probe, { force: true }));
  }
}

/** For a workspace, where Steward must not write a test file. */
export function spaceFindings(folder: string): Finding[] {
  const space = orNothing(() => fs.statfsSync(folder));
  // Some network and virtual file systems report no size at all.
  return space && space.blocks > 0 && space.bavail * space.bsize < PROBE_BYTES ? [full(folder)] : [];
}
