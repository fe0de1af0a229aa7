import fs from 'node:fs';
import { orNothing } from './errors.ts';

const room = Buffer.allocUnsafe(64 * 1024);
const { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } = fs.constants;

/** The start of a file, at the least cost and with no wait at a pipe. It holds until the next call. */
export const glanceAt = (file: string): Buffer | undefined =>
  orNothing(() => {
    const handle = fs.openSync(file, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
    try {
      return room.subarray(0, fs.readSync(handle, room, 0, room.length, 0));
    } finally {
      fs.closeSync(handle);
    }
  });
