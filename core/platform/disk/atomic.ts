// Atomic writes: a file has either its old or its new content, even after a power failure.
import fs from 'node:fs';
import path from 'node:path';
import { getErrorCode } from './errors.ts';
import { findOwnerToInherit, makeFolder, setFileOwner, type FileOwner } from './owner.ts';
import { renameWithRetry } from './retry.ts';
import { createTemporaryName } from './temporary.ts';

/** Closes the descriptor after the work, even if that throws. */
export function closeAfter<T>(descriptor: number, work: (descriptor: number) => T): T {
  try {
    return work(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function writeDurably(descriptor: number, data: Uint8Array | string): void {
  fs.writeFileSync(descriptor, data);
  fs.fsyncSync(descriptor);
}

/** Writes the new content beside `file`, with that file's mode and owner, and returns the temporary file's path. */
export function stageFile(file: string, data: Uint8Array | string, mode?: number, owner?: FileOwner): string {
  const folder = path.dirname(file);
  makeFolder(folder, owner);
  const staged = path.join(folder, createTemporaryName());
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  const old = stats?.isFile() ? stats : undefined;
  const descriptor = fs.openSync(staged, 'wx', mode);
  try {
    // A disk without file modes reports the same mode for every file, and may refuse to set even that one.
    if (old && old.mode !== fs.fstatSync(descriptor).mode) fs.fchmodSync(descriptor, old.mode);
    setFileOwner(old ? findOwnerToInherit(file) : (owner ?? findOwnerToInherit(folder)), descriptor);
    writeDurably(descriptor, data);
  } catch (error) {
    fs.rmSync(staged, { force: true });
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
  return staged;
}

export function commitStagedFile(staged: string, file: string): void {
  renameWithRetry(staged, file);
  // Windows cannot open a folder to flush it.
  if (process.platform === 'win32') return;
  const folder = fs.openSync(path.dirname(file), 'r');
  try {
    closeAfter(folder, fs.fsyncSync);
  } catch (error) {
    // Some network disks cannot flush a folder either. The file is still in place.
    if (!['EINVAL', 'ENOTSUP'].includes(getErrorCode(error) ?? '')) throw error;
  }
}

export function writeAtomically(file: string, data: Uint8Array | string, mode?: number): void {
  const staged = stageFile(file, data, mode);
  try {
    commitStagedFile(staged, file);
  } finally {
    fs.rmSync(staged, { force: true });
  }
}
