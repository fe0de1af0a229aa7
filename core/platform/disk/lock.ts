// A lock across processes. Lock libraries decide by age whether a lock is abandoned. This one checks whether the owner is
// alive, so that the first run after a crash does not have to wait.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StewardError } from '../../../shared/base/errors.ts';
import { memoize } from '../../../shared/base/memoize.ts';
import { SerialQueue } from '../../../shared/base/serial-queue.ts';
import { getErrorCode, ignoreNotFound, tryOrUndefined } from './errors.ts';
import { isLockSocketAlive, openLockSocket, removeLockSocket } from './lock-socket.ts';
import { makeFolder } from './owner.ts';
import { retryIfBusy } from './retry.ts';

const TIMEOUT_MS = 60_000;
/** Enough time for an owner to write its name into a new lock file, or for another process to remove an abandoned one. */
const GRACE_MS = 2_000;

/** A holder updates its lock's modification time this often, for processes that cannot see it, such as those on another computer. */
const HEARTBEAT_MS = 1_000;
/** This is long, because a busy holder can miss many heartbeats. */
const STALE_MS = 10 * 60_000;
/** Clocks differ and computers sleep, so a lock that looks stale is also watched for this long. */
const WATCH_MS = 3_000;

const getQueue = memoize<string, SerialQueue>(() => new SerialQueue());
const heldLocks = new Set<string>();

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return getErrorCode(error) === 'EPERM';
  }
}

const getFileAge = (file: string): number =>
  Date.now() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());

const readLockOwner = (file: string): string =>
  ignoreNotFound(() => retryIfBusy(() => fs.readFileSync(file, 'utf8'))) ?? '';

const OWNER_PATTERN = /^(\d+) on (\S+)(?: \((\w+)\))?$/;

/** `silent` means that the holder's process cannot be seen from here, and it has not touched its lock for a long time. */
async function getLockState(file: string, owner: string): Promise<'held' | 'silent' | 'abandoned'> {
  const [, pid, host, socket] = OWNER_PATTERN.exec(owner) ?? [];
  const age = getFileAge(file);
  if (!pid) return age > GRACE_MS ? 'abandoned' : 'held';
  const isAlive = socket ? await isLockSocketAlive(path.dirname(file), socket) : undefined;
  if (isAlive !== undefined) return isAlive ? 'held' : 'abandoned';

  const isBeforeBoot = age > os.uptime() * 1000; // The lock is older than the last restart.
  if (host === os.hostname()) {
    // A lock with our own process id is from a dead process, because our own writers wait in the queue.
    if (Number(pid) === process.pid || !isRunning(Number(pid)) || isBeforeBoot) return 'abandoned';
    // On Linux the id may now belong to another process, for example in a recreated container.
    if (process.platform !== 'linux') return 'held';
  }
  return isBeforeBoot || age > STALE_MS ? 'silent' : 'held';
}

function createLockFile(file: string, owner: string): boolean {
  let descriptor: number;
  try {
    descriptor = retryIfBusy(() => fs.openSync(file, 'wx'));
  } catch (error) {
    if (getErrorCode(error) === 'EEXIST') return false;
    throw error;
  }
  try {
    fs.writeFileSync(descriptor, owner);
    return true;
  } catch (error) {
    fs.rmSync(file, { force: true });
    throw Object.assign(error as Error, { path: file });
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Returns a function that releases the lock, or undefined if another process holds it. */
function tryAcquire(file: string): (() => void) | undefined {
  if (fs.existsSync(file)) return undefined;
  const socket = openLockSocket(path.dirname(file));
  let isTaken = false;
  try {
    isTaken = createLockFile(file, `${process.pid} on ${os.hostname()}${socket ? ` (${socket.id})` : ''}`);
  } finally {
    if (!isTaken) socket?.close();
  }
  if (!isTaken) return undefined;
  const touch = (): void => tryOrUndefined(() => fs.utimesSync(file, new Date(), new Date()));
  const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
  heldLocks.add(file);
  return () => {
    heldLocks.delete(file);
    clearInterval(heartbeat);
    try {
      fs.rmSync(file, { force: true });
    } finally {
      socket?.close();
    }
  };
}

/** Changes when the lock gets a new holder, and with each heartbeat. */
const getLockStamp = (file: string): string =>
  `${fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs} ${readLockOwner(file)}`;

/** Takes a second lock. Otherwise one process could delete the lock that another has just cleared and taken. */
async function clearIfAbandoned(file: string, afterCrash: (() => void) | undefined): Promise<void> {
  const [stamp, owner] = [getLockStamp(file), readLockOwner(file)];
  const state = await getLockState(file, owner);
  if (state === 'held') return;
  if (state === 'silent') await sleep(WATCH_MS);
  const cleanupLock = `${file}.rescue`;
  if (getFileAge(cleanupLock) > GRACE_MS) fs.rmSync(cleanupLock, { force: true });
  if (!createLockFile(cleanupLock, '')) return;
  if (getLockStamp(file) === stamp) {
    afterCrash?.();
    const socket = OWNER_PATTERN.exec(owner)?.[3];
    if (socket) removeLockSocket(path.dirname(file), socket);
    fs.rmSync(file, { force: true });
  }
  fs.rmSync(cleanupLock, { force: true });
}

async function acquire(file: string, afterCrash: (() => void) | undefined): Promise<() => void> {
  makeFolder(path.dirname(file));
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await sleep(20)) {
    const release = tryAcquire(file);
    if (release) return release;
    await clearIfAbandoned(file, afterCrash);
  }
  throw new StewardError(
    'busy',
    `Another Steward (process ${readLockOwner(file).replace(/ \(\w+\)$/, '')}) is still working here.`,
    `Let it finish. If it is no longer running, delete ${file}.`,
  );
}

/** `afterCrash` cleans up if the last holder died without releasing the lock. */
export function withLock<T>(file: string, work: () => Promise<T>, afterCrash?: () => void): Promise<T> {
  return getQueue(file).run(async () => {
    const release = await acquire(file, afterCrash);
    try {
      return await work();
    } finally {
      release();
    }
  });
}

export const isLocked = async (file: string): Promise<boolean> =>
  heldLocks.has(file) || (fs.existsSync(file) && (await getLockState(file, readLockOwner(file))) === 'held');
