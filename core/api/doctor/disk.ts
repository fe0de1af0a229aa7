import fs from 'node:fs';
import path from 'node:path';
import { codeOf, explain, orNothing } from '../../platform/disk/errors.ts';
import { temporaryName } from '../../platform/disk/temporary.ts';
import { fault, ok, warning, type Finding } from './finding.ts';

const PROBE_BYTES = 64 * 1024;

/** A fetch stores what it gets, so on a disk that takes no writes its failure says nothing of the remote. */
export const REMOTE_UNCHECKED = warning('Remote', 'It cannot be checked until the disk can be written to.');

const full = (folder: string): Finding =>
  fault('Disk', { message: `The disk that holds ${folder} is full.`, next: 'Free some space on it.' });

/** Tries a write, since a quota or a lack of inodes does not show as a lack of space. Only for Steward's own folders. */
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

/** For a workspace, in which nothing may be written just to try. */
export function spaceFindings(folder: string): Finding[] {
  const space = orNothing(() => fs.statfsSync(folder));
  // Some network and virtual file systems report no size at all.
  return space && space.blocks > 0 && space.bavail * space.bsize < PROBE_BYTES ? [full(folder)] : [];
}
