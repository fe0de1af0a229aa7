// Atomic writes: a file has either its old or its new content, even after a power failure.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from './errors.ts';
import { giveTo, makeFolder, ownerFor, type Owner } from './owner.ts';
import { renameOver } from './patience.ts';
import { temporaryName } from './temporary.ts';

export function writeDurably(descriptor: number, data: Uint8Array | string): void {
  fs.writeFileSync(descriptor, data);
  fs.fsyncSync(descriptor);
}

/** Writes the new content beside `file`, with that file's mode and owner, and returns the temporary file's path. */
export function stage(file: string, data: Uint8Array | string, mode?: number, owner?: Owner): string {
  const folder = path.dirname(file);
  makeFolder(folder, owner);
  const staged = path.join(folder, temporaryName());
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  const old = stats?.isFile() ? stats : undefined;
  const descriptor = fs.openSync(staged, 'wx', mode);
  try {
    // A disk without file modes reports the same mode for every file, and may refuse to set even that one.
    if (old && old.mode !== fs.fstatSync(descriptor).mode) fs.fchmodSync(descriptor, old.mode);
    giveTo(old ? ownerFor(file) : (owner ?? ownerFor(folder)), descriptor);
    writeDurably(descriptor, data);
  } catch (error) {
    fs.rmSync(staged, { force: true });
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
  return staged;
}

export function putInPlace(staged: string, file: string): void {
  renameOver(staged, file);
  // Windows cannot open a folder to flush it.
  if (process.platform === 'win32') return;
  const folder = fs.openSync(path.dirname(file), 'r');
  try {
    fs.fsyncSync(folder);
  } catch (error) {
    // Some network disks cannot flush a folder either. The file is still in place.
    if (!['EINVAL', 'ENOTSUP'].includes(codeOf(error) ?? '')) throw error;
  } finally {
    fs.closeSync(folder);
  }
}

export function writeAtomically(file: string, data: Uint8Array | string, mode?: number): void {
  const staged = stage(file, data, mode);
  try {
    putInPlace(staged, file);
  } finally {
    fs.rmSync(staged, { force: true });
  }
}
