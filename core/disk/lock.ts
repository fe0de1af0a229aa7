// One writer at a time, across processes. Lock libraries go by a lock's age; this goes by whether its owner lives,
// so that the next run after a crash starts at once.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StewardError } from '../../shared/errors.ts';
import { Turns } from '../../shared/turns.ts';
import { codeOf } from './errors.ts';
import { patiently } from './patience.ts';

const PATIENCE_MS = 60_000;
/** An owner writes its name right after it makes the file, and a takeover is one read and one delete. */
const MOMENT_MS = 2_000;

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

function isAbandoned(file: string): boolean {
  const [, pid, host] = /^(\d+) on (.*)$/.exec(ownerOf(file)) ?? [];
  if (!pid) return ageOf(file) > MOMENT_MS;
  if (host !== os.hostname()) return false;
  // Our own id here is that of a dead process, since our own writers wait in the queue.
  return Number(pid) === process.pid || !isRunning(Number(pid)) || ageOf(file) > os.uptime() * 1000;
}

function create(file: string): boolean {
  try {
    patiently(() => fs.writeFileSync(file, `${process.pid} on ${os.hostname()}`, { flag: 'wx' }));
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Under a lock of its own, or the second of two rescuers could delete the lock that the first has just taken. */
function clearIfAbandoned(file: string, afterCrash: (() => void) | undefined): void {
  const rescue = `${file}.rescue`;
  if (ageOf(rescue) > MOMENT_MS) fs.rmSync(rescue, { force: true });
  if (!isAbandoned(file) || !create(rescue)) return;
  if (isAbandoned(file)) {
    afterCrash?.();
    fs.rmSync(file, { force: true });
  }
  fs.rmSync(rescue, { force: true });
}

async function acquire(file: string, afterCrash: (() => void) | undefined): Promise<void> {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  for (const deadline = Date.now() + PATIENCE_MS; !create(file); await sleep(20)) {
    clearIfAbandoned(file, afterCrash);
    if (Date.now() < deadline) continue;
    throw new StewardError(
      'busy',
      `Another Steward (process ${ownerOf(file)}) is still working here.`,
      `Let it finish. If it no longer runs, delete ${file}.`,
    );
  }
}

/** `afterCrash` tidies up when the last holder died with the lock. */
export function withLock<T>(file: string, work: () => Promise<T>, afterCrash?: () => void): Promise<T> {
  const queue = queues.get(file) ?? new Turns();
  queues.set(file, queue);
  return queue.take(async () => {
    await acquire(file, afterCrash);
    held.add(file);
    try {
      return await work();
    } finally {
      held.delete(file);
      fs.rmSync(file, { force: true });
    }
  });
}

export const isLocked = (file: string): boolean => held.has(file) || (fs.existsSync(file) && !isAbandoned(file));
