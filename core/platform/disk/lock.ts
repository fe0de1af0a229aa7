// A lock across processes. Lock libraries decide by age whether a lock is abandoned. This one checks whether the owner is
// alive, so that the first run after a crash does not have to wait.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StewardError } from '../../../shared/base/errors.ts';
import { Turns } from '../../../shared/base/serial-queue.ts';
import { isAnswering, openBeacon, removeBeacon } from './beacon.ts';
import { codeOf, orNothing } from './errors.ts';
import { makeFolder } from './owner.ts';
import { patiently } from './patience.ts';

const PATIENCE_MS = 60_000;
/** Enough time for an owner to write its name into a new lock file, or for another process to remove an abandoned one. */
const MOMENT_MS = 2_000;

/** A holder touches its lock this often, for those who cannot see its process, such as another computer. */
const HEARTBEAT_MS = 1_000;
/** This is long, because a busy holder can miss many heartbeats. */
const STALE_MS = 10 * 60_000;
/** Clocks differ and computers sleep, so a lock that looks stale is also watched for this long. */
const WATCH_MS = 3_000;

const queues = new Map<string, Turns>();
const held = new Set<string>();

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

const ageOf = (file: string): number =>
  Date.now() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());

function ownerOf(file: string): string {
  try {
    return patiently(() => fs.readFileSync(file, 'utf8'));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return '';
    throw error;
  }
}

const OWNER = /^(\d+) on (\S+)(?: \((\w+)\))?$/;

/** `silent` means that the holder's process cannot be seen from here, and it has not touched its lock for a long time. */
async function stateOf(file: string, owner: string): Promise<'held' | 'silent' | 'abandoned'> {
  const [, pid, host, beacon] = OWNER.exec(owner) ?? [];
  const age = ageOf(file);
  if (!pid) return age > MOMENT_MS ? 'abandoned' : 'held';
  const answers = beacon ? await isAnswering(path.dirname(file), beacon) : undefined;
  if (answers !== undefined) return answers ? 'held' : 'abandoned';

  const isBeforeBoot = age > os.uptime() * 1000;
  if (host === os.hostname()) {
    // A lock with our own process id is from a dead process, because our own writers wait in the queue.
    if (Number(pid) === process.pid || !isRunning(Number(pid)) || isBeforeBoot) return 'abandoned';
    // On Linux the id may now belong to another process, for example in a recreated container.
    if (process.platform !== 'linux') return 'held';
  }
  return isBeforeBoot || age > STALE_MS ? 'silent' : 'held';
}

function create(file: string, owner: string): boolean {
  let descriptor: number;
  try {
    descriptor = patiently(() => fs.openSync(file, 'wx'));
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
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
function take(file: string): (() => void) | undefined {
  if (fs.existsSync(file)) return undefined;
  const beacon = openBeacon(path.dirname(file));
  let isTaken = false;
  try {
    isTaken = create(file, `${process.pid} on ${os.hostname()}${beacon ? ` (${beacon.id})` : ''}`);
  } finally {
    if (!isTaken) beacon?.close();
  }
  if (!isTaken) return undefined;
  const touch = (): void => orNothing(() => fs.utimesSync(file, new Date(), new Date()));
  const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
  held.add(file);
  return () => {
    held.delete(file);
    clearInterval(heartbeat);
    try {
      fs.rmSync(file, { force: true });
    } finally {
      beacon?.close();
    }
  };
}

/** Changes when the lock gets a new holder, and with each heartbeat. */
const stampOf = (file: string): string => `${fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs} ${ownerOf(file)}`;

/** Takes a second lock. Otherwise one process could delete the lock that another has just cleared and taken. */
async function clearIfAbandoned(file: string, afterCrash: (() => void) | undefined): Promise<void> {
  const [stamp, owner] = [stampOf(file), ownerOf(file)];
  const state = await stateOf(file, owner);
  if (state === 'held') return;
  if (state === 'silent') await sleep(WATCH_MS);
  const rescue = `${file}.rescue`;
  if (ageOf(rescue) > MOMENT_MS) fs.rmSync(rescue, { force: true });
  if (!create(rescue, '')) return;
  if (stampOf(file) === stamp) {
    afterCrash?.();
    const beacon = OWNER.exec(owner)?.[3];
    if (beacon) removeBeacon(path.dirname(file), beacon);
    fs.rmSync(file, { force: true });
  }
  fs.rmSync(rescue, { force: true });
}

async function acquire(file: string, afterCrash: (() => void) | undefined): Promise<() => void> {
  makeFolder(path.dirname(file));
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(20)) {
    const release = take(file);
    if (release) return release;
    await clearIfAbandoned(file, afterCrash);
  }
  throw new StewardError(
    'busy',
    `Another Steward (process ${ownerOf(file).replace(/ \(\w+\)$/, '')}) is still working here.`,
    `Let it finish. If it no longer runs, delete ${file}.`,
  );
}

/** `afterCrash` cleans up if the last holder died without releasing the lock. */
export function withLock<T>(file: string, work: () => Promise<T>, afterCrash?: () => void): Promise<T> {
  const queue = queues.get(file) ?? new Turns();
  queues.set(file, queue);
  return queue.take(async () => {
    const release = await acquire(file, afterCrash);
    try {
      return await work();
    } finally {
      release();
    }
  });
}

export const isLocked = async (file: string): Promise<boolean> =>
  held.has(file) || (fs.existsSync(file) && (await stateOf(file, ownerOf(file))) === 'held');
