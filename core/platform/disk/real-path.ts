import fs from 'node:fs';
import path from 'node:path';

/** Resolves links and uses the disk's own letter case, so that a folder has one name however it was typed. */
export const realPath = (file: string): string => fs.realpathSync.native(path.resolve(file));
