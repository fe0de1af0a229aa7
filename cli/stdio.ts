// Node's streams take as long to load as a hook takes to run, so pipes and files are read and written without them.
import fs from 'node:fs';
import { codeOf } from '../core/platform/disk/errors.ts';

export const [STDIN, STDOUT, STDERR] = [0, 1, 2] as const;

/** A pipe that its other end has made non-blocking says "try again" where it would have waited. */
function blocking(work: () => number): number {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** Gives how many bytes it read. Windows tells of a pipe's end with an error. */
export function read(descriptor: number, into: Buffer): number {
  try {
    return blocking(() => fs.readSync(descriptor, into));
  } catch (error) {
    if (codeOf(error) === 'EOF') return 0;
    throw error;
  }
}

export function write(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length;) at += blocking(() => fs.writeSync(descriptor, bytes, at));
}
