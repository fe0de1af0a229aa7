import fs from 'node:fs';
import { listNames, tryOrUndefined } from './errors.ts';

/** Identifies a file by device and inode, so all its hard links have the same id. */
export const getFileId = (file: string): string | undefined =>
  tryOrUndefined(() => {
    const { dev, ino } = fs.statSync(file, { bigint: true });
    return `${dev}:${ino}`;
  });

/** The files that are open for writing. Works only on Linux, and misses the processes of other users and containers. */
export function listOpenFileIds(): Set<string | undefined> {
  const descriptors = listNames('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => listNames(`/proc/${pid}/fd`).map((name) => `/proc/${pid}/fd/${name}`));
  const isWritable = (descriptor: string): boolean =>
    ((tryOrUndefined(() => fs.lstatSync(descriptor).mode) ?? 0) & 0o200) > 0;
  return new Set(descriptors.filter(isWritable).flatMap((descriptor) => getFileId(descriptor) ?? []));
}
