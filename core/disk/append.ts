import fs from 'node:fs';
import path from 'node:path';
import { writeDurably } from './atomic.ts';

/** All of it or none, also on a disk that fills up halfway. Unlike a rename, this keeps what others have just appended. */
export function appendWhole(file: string, data: Uint8Array | string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const isNew = !fs.existsSync(file);
  const descriptor = fs.openSync(file, 'a');
  const { size } = fs.fstatSync(descriptor);
  try {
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
