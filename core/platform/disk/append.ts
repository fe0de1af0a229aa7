import fs from 'node:fs';
import path from 'node:path';
import { writeDurably } from './atomic.ts';
import { findOwnerToInherit, makeFolder, setFileOwner } from './owner.ts';

/** Appends all of the data or none, even if the disk fills up. Unlike a rename, it keeps what others have just appended. */
export function appendAtomically(file: string, data: Uint8Array | string): void {
  const [isNew, owner] = [!fs.existsSync(file), findOwnerToInherit(file)];
  makeFolder(path.dirname(file), owner);
  const descriptor = fs.openSync(file, 'a');
  const { size } = fs.fstatSync(descriptor);
  try {
    if (isNew) setFileOwner(owner, descriptor);
    writeDurably(descriptor, data);
  } catch (error) {
    // Truncate by name, because Windows cannot truncate through a descriptor that is open for appending.
    if (isNew) fs.rmSync(file, { force: true });
    else fs.truncateSync(file, size);
    throw Object.assign(error as Error, { path: file });
  } finally {
    fs.closeSync(descriptor);
  }
}
