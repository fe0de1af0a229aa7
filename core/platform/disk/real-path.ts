import fs from 'node:fs';
import path from 'node:path';

/** With links resolved, and in the disk's own letter case, so that one folder has one name however it was typed. */
export const realPath = (file: string): string => fs.realpathSync.native(path.resolve(file));
