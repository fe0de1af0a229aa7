// Steward run as root must make nothing that the agent's own user cannot write.
import fs from 'node:fs';
import path from 'node:path';
import { orNothing } from './errors.ts';

export interface Owner {
  readonly uid: number;
  readonly gid: number;
}

/** Who is to own what root makes at this path: whoever owns it, or the nearest folder above it. Undefined for any other user. */
export function ownerFor(file: string): Owner | undefined {
  if (process.getuid?.() !== 0) return undefined;
  let at = file;
  while (!fs.existsSync(at) && at !== path.dirname(at)) at = path.dirname(at);
  const { uid, gid } = fs.statSync(at);
  return uid === 0 && gid === 0 ? undefined : { uid, gid };
}

/** With any folders above it that are missing. */
export function makeFolder(folder: string, owner?: Owner): void {
  if (fs.existsSync(folder) && fs.statSync(folder).isDirectory()) return;
  const given = owner ?? ownerFor(folder);
  const first = fs.mkdirSync(folder, { recursive: true });
  if (first === undefined || !given) return;
  for (let at = path.resolve(folder); at.length >= path.resolve(first).length; at = path.dirname(at))
    fs.lchownSync(at, given.uid, given.gid);
}

/** For a folder of Steward's own that keeps an agent's files as they were, secrets included. */
export function makePrivateFolder(folder: string): void {
  makeFolder(folder);
  // Some disks have no modes.
  orNothing(() => fs.chmodSync(folder, 0o700));
}

export function giveTo(owner: Owner | undefined, descriptor: number): void {
  if (owner) fs.fchownSync(descriptor, owner.uid, owner.gid);
}
