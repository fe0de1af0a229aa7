import fs from 'node:fs';
import path from 'node:path';
import { writeDurably } from './atomic.ts';
import { giveTo, makeFolder, ownerFor } from './owner.ts';

/** All of it or none, also on a disk that fills up halfway. Unlike a rename, this keeps what others have just appended. */
export function appendWhole(file: string, data: Uint8Array | string): void {
  const [isNew, owner] = [!fs.existsSync(file), ownerFor(file)];
  makeFolder(path.dirname(file), owner);
  const descriptor = fs.openSync(file, 'a');
  const { size } = fs.fstatSync(descriptor);
  try {
    if (isNew) giveTo(owner, descriptor);
    writeDurably(descriptor, data);
  } catch (error) {
    // By its name, since Windows cannot truncate through a descriptor that only appends.
    if (isNew) fs.rmSync(file, { force: true });
    else fs.truncateSync(file, size);
    throw Object.assign(error as Error, { path: file });
  } finally {
    fs.closeSync(descriptor);
  }
}
