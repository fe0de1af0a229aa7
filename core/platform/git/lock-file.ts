import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StewardError } from '../../../shared/base/errors.ts';
import { getErrorCode } from '../disk/errors.ts';
import { makeFolder } from '../disk/owner.ts';
import { retryIfBusy } from '../disk/retry.ts';

const TIMEOUT_MS = 3_000;

/**
 * Takes `<file>.lock` as git does, so that neither overwrites the other. Returns the open lock file.
 * A lock older than `staleAfterMs` was left by a crash, and is removed.
 */
export async function takeGitLock(file: string, staleAfterMs = Infinity): Promise<number> {
  const lock = `${file}.lock`;
  makeFolder(path.dirname(file));
  const timeoutMs = TIMEOUT_MS + (Number.isFinite(staleAfterMs) ? staleAfterMs : 0);
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(20)) {
    try {
      return retryIfBusy(() => fs.openSync(lock, 'wx'));
    } catch (error) {
      if (getErrorCode(error) !== 'EEXIST') throw error;
    }
    const createdAt = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - createdAt > staleAfterMs) fs.rmSync(lock, { force: true });
  }
  throw new StewardError(
    'busy',
    `Git is using this repository: ${lock} exists.`,
    'Let it finish. If no git is running, delete that file.',
  );
}

/** Call this only after Steward crashed in the repository, when the lock files there are its own. */
export function clearGitLocks(gitdir: string): void {
  const refs = path.join(gitdir, 'refs');
  const names = fs.existsSync(refs) ? fs.readdirSync(refs, { recursive: true, encoding: 'utf8' }) : [];
  for (const name of names.filter((each) => each.endsWith('.lock'))) fs.rmSync(path.join(refs, name), { force: true });
  fs.rmSync(path.join(gitdir, 'index.lock'), { force: true });
}
