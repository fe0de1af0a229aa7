// When Steward runs as root, everything that it creates must stay writable for the agent's own user.
import fs from 'node:fs';
import path from 'node:path';
import { tryOrUndefined } from './errors.ts';

export interface FileOwner {
  readonly uid: number;
  readonly gid: number;
}

/** Returns the owner of the path, or of its nearest existing parent. Returns undefined unless Steward runs as root. */
export function findOwnerToInherit(file: string): FileOwner | undefined {
  if (process.getuid?.() !== 0) return undefined;
  let at = file;
  while (!fs.existsSync(at) && at !== path.dirname(at)) at = path.dirname(at);
  const { uid, gid } = fs.statSync(at);
  return uid === 0 && gid === 0 ? undefined : { uid, gid };
}

/** Also creates missing parent folders. */
export function makeFolder(folder: string, owner?: FileOwner): void {
  if (fs.existsSync(folder) && fs.statSync(folder).isDirectory()) return;
  const newOwner = owner ?? findOwnerToInherit(folder);
  const first = fs.mkdirSync(folder, { recursive: true });
  if (first === undefined || !newOwner) return;
  for (let at = path.resolve(folder); at.length >= path.resolve(first).length; at = path.dirname(at))
    fs.lchownSync(at, newOwner.uid, newOwner.gid);
}

/** For Steward's own folders that contain unmasked copies of an agent's files. */
export function makePrivateFolder(folder: string): void {
  makeFolder(folder);
  // Some disks have no file modes.
  tryOrUndefined(() => fs.chmodSync(folder, 0o700));
}

export function setFileOwner(owner: FileOwner | undefined, descriptor: number): void {
  if (owner) fs.fchownSync(descriptor, owner.uid, owner.gid);
}
