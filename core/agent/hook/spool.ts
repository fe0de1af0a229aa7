// The spool is the folder that sync and the hook share. Sync writes the constraints here, and the hook writes events. There is no lock:
// each file is written in full and then renamed. The hook starts for every tool call, so this loads no schema library.
import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { HOUR_MS } from '../../../shared/base/text/time.ts';
import { asRecord, type UnknownRecord } from '../../../shared/base/unknown-values.ts';
import type { BaseConstraint } from '../../../shared/documents/constraints/constraint.ts';
import type { LedgerEvent } from '../../../shared/documents/ledger/event.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { FORMAT } from '../../platform/disk/format.ts';
import { findOwnerToInherit, makeFolder } from '../../platform/disk/owner.ts';
import { realPath } from '../../platform/disk/real-path.ts';
import { retryIfBusy } from '../../platform/disk/retry.ts';

/** The folder in which a machine keeps its state for a workspace. `workspace` must be a real path. */
export const getWorkspaceStateFolder = (stateFolder: string, workspace: string): string =>
  path.join(stateFolder, 'workspaces', shortHash(workspace));

/** This agent's constraints, from the signed deployment. */
export interface DeployedRules {
  readonly deployment: number;
  readonly workspace: string;
  readonly rules: readonly BaseConstraint[];
}

/**
 * `gate.json` has the constraints, `fired.json` the time of the hook's last run, `due.json` the tasks to wake the agent for,
 * and `reasons.json` the reasons for rejections that the agent has not been given yet.
 */
type SpoolFile =
  | `${'gate' | 'fired' | 'failure' | 'expected' | 'approved' | 'connection' | 'due' | 'woken' | 'reasons' | 'evaluating'}.json`
  | 'deny-on-failure';
type SpoolQueue = 'stops' | 'receipts' | 'approvals' | 'ledger' | 'sessions' | 'reasons';

export class HookSpool {
  constructor(private readonly workspaceStateFolder: string) {}

  /** Finds the spool of the joined workspace that contains the folder `start`. */
  static find(stateFolder: string, start: string): HookSpool | undefined {
    for (let folder = tryOrUndefined(() => realPath(start)) ?? start; ; folder = path.dirname(folder)) {
      const workspaceStateFolder = getWorkspaceStateFolder(stateFolder, folder);
      if (fs.existsSync(path.join(workspaceStateFolder, 'joined.json'))) return new HookSpool(workspaceStateFolder);
      if (folder === path.dirname(folder)) return undefined;
    }
  }

  getPath(name: SpoolFile | SpoolQueue | `${SpoolQueue}/${string}`): string {
    return path.join(this.workspaceStateFolder, 'hook', name);
  }

  has(name: SpoolFile): boolean {
    return fs.existsSync(this.getPath(name));
  }

  listQueue(queue: SpoolQueue): string[] {
    const names = tryOrUndefined(() => fs.readdirSync(this.getPath(queue))) ?? [];
    return names.filter((name) => name.endsWith('.json')).map((name) => this.getPath(`${queue}/${name}`));
  }

  /** Only the owner can read the file, since a command can contain a password. It is not flushed, because the agent is waiting. */
  write(name: SpoolFile | `${SpoolQueue}/${string}`, value: object): void {
    const file = this.getPath(name);
    makeFolder(path.dirname(file));
    const temporary = `${file}.${process.pid}`;
    fs.writeFileSync(temporary, JSON.stringify({ format: FORMAT, ...value }), { mode: 0o600 });
    const owner = findOwnerToInherit(path.dirname(file));
    if (owner) fs.lchownSync(temporary, owner.uid, owner.gid);
    retryIfBusy(() => fs.renameSync(temporary, file));
  }

  /** Adds a file to a queue. The names sort by time. */
  enqueue(queue: SpoolQueue, time: Date, value: object): void {
    const name = `${time.getTime()}-${process.pid}-${Math.random().toString(36).slice(2, 8)}`;
    this.write(`${queue}/${name}.json`, { time, ...value });
  }

  /** The ledger imports the event at its next write. A full disk must not make the hook fail. */
  recordLedgerEvent(time: Date, event: LedgerEvent): void {
    tryOrUndefined(() => this.enqueue('ledger', time, { event }));
  }

  read(name: SpoolFile | `${SpoolQueue}/${string}`): UnknownRecord {
    return asRecord(tryOrUndefined((): unknown => JSON.parse(fs.readFileSync(this.getPath(name), 'utf8'))));
  }

  /** Records that the hook has run, at most once an hour. Otherwise a busy agent would push in every sync round. */
  recordFired(now: Date): void {
    const last = fs.statSync(this.getPath('fired.json'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(now.getTime() - last) > HOUR_MS) this.write('fired.json', { time: now });
  }

  get deployedRules(): DeployedRules {
    const stored = this.read('gate.json');
    if (Number(stored.format) <= FORMAT && Array.isArray(stored.rules)) return stored as unknown as DeployedRules;
    throw new StewardError(
      'invalid',
      `The constraints in ${this.getPath('gate.json')} are missing or damaged.`,
      'Run `steward agent sync`.',
    );
  }
}
