import fs from 'node:fs';
import type { PromiseFsClient } from 'isomorphic-git';
import { writeAtomically } from '../disk/atomic.ts';
import { makeFolder } from '../disk/owner.ts';

/** isomorphic-git writes in place and never flushes, and it does not rewrite an object that a crash left torn. */
export const gitFs: PromiseFsClient = {
  promises: {
    ...fs.promises,
    writeFile: async (file: string, data: Uint8Array | string): Promise<void> => writeAtomically(file, data),
    mkdir: async (folder: string): Promise<void> => makeFolder(folder),
    // Objects are many and small, and a trip through the thread pool costs several times the read.
    readFile: async (file: string, options?: Parameters<typeof fs.readFileSync>[1]): Promise<string | Buffer> =>
      fs.readFileSync(file, options),
    stat: async (file: string): Promise<fs.Stats> => fs.statSync(file),
  },
};
