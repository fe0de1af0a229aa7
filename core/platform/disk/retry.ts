// Windows refuses to replace a file that is open, and virus scanners and indexers open every new one for a moment.
import fs from 'node:fs';
import { getErrorCode } from './errors.ts';

const PAUSES_MS = [5, 10, 20, 40, 80, 160, 320, 640];
const BUSY_CODES = ['EPERM', 'EACCES', 'EBUSY'];

/** On Windows, retries for about a second while the file is in use and the work `isStillWanted`. */
export function retryIfBusy<T>(work: () => T, isStillWanted = (): boolean => true): T {
  for (const pause of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      return work();
    } catch (error) {
      if (!BUSY_CODES.includes(getErrorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
      if (!isStillWanted()) throw error;
    }
  }
  return work();
}

function getFileStamp(file: string): string {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return `${stats?.size} ${stats?.mtimeMs}`;
}

/** Gives up if the file changes between tries, so that another program's new text is not overwritten. */
export function renameWithRetry(from: string, file: string): void {
  const stamp = process.platform === 'win32' && getFileStamp(file);
  retryIfBusy(
    () => fs.renameSync(from, file),
    () => getFileStamp(file) === stamp,
  );
}
