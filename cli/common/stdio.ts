// Reads and writes pipes and files directly. Loading Node's streams would take as long as the whole hook.
import fs from 'node:fs';
import { getErrorCode } from '../../core/platform/disk/errors.ts';

export const [STDIN, STDOUT, STDERR] = [0, 1, 2] as const;

/** A pipe fails with EAGAIN instead of waiting if the other process has made it non-blocking. */
function retryUntilReady(work: () => number): number {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (getErrorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** Returns the number of bytes read. Windows reports the end of a pipe as an error. */
export function readBlocking(descriptor: number, into: Buffer): number {
  try {
    return retryUntilReady(() => fs.readSync(descriptor, into));
  } catch (error) {
    if (getErrorCode(error) === 'EOF') return 0;
    throw error;
  }
}

export function writeBlocking(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length;) at += retryUntilReady(() => fs.writeSync(descriptor, bytes, at));
}
