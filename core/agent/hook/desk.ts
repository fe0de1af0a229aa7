// The folder that sync and the hook share. Sync writes the rules here, and the hook writes events. There is no lock:
// each file is written in full and then renamed. The hook starts for every tool call, so this loads no schema library.
import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { tableOf, type Table } from '../../../shared/base/table.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { HOUR_MS } from '../../../shared/base/text/time.ts';
import type { Rule } from '../../../shared/documents/constraints/constraint.ts';
import type { LedgerEvent } from '../../../shared/documents/ledger/event.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { FORMAT } from '../../platform/disk/format.ts';
import { makeFolder, ownerFor } from '../../platform/disk/owner.ts';
import { patiently } from '../../platform/disk/patience.ts';
import { realPath } from '../../platform/disk/real-path.ts';

/** The folder in which a machine keeps its state for a workspace. `workspace` must be a real path. */
export const membershipFolder = (stateFolder: string, workspace: string): string =>
  path.join(stateFolder, 'workspaces', shortHash(workspace));

/** This agent's rules, from the signed deployment. */
export interface Gate {
  readonly deployment: number;
  readonly workspace: string;
  readonly rules: readonly Rule[];
}

type Name =
  | 'gate.json'
  | 'deny-on-failure'
  | 'fired.json'
  | 'failure.json'
  | 'expected.json'
  | 'approved.json'
  | 'connection.json'
  | 'due.json'
  | 'woken.json';
type Tray = 'stops' | 'receipts' | 'approvals' | 'ledger' | 'sessions';

export class Desk {
  constructor(private readonly membership: string) {}

  /** Finds the spool of the joined workspace that contains the folder `start`. */
  static around(stateFolder: string, start: string): Desk | undefined {
    for (let folder = orNothing(() => realPath(start)) ?? start; ; folder = path.dirname(folder)) {
      const membership = membershipFolder(stateFolder, folder);
      if (fs.existsSync(path.join(membership, 'joined.json'))) return new Desk(membership);
      if (folder === path.dirname(folder)) return undefined;
    }
  }

  file(name: Name | Tray | `${Tray}/${string}`): string {
    return path.join(this.membership, 'hook', name);
  }

  has(name: Name): boolean {
    return fs.existsSync(this.file(name));
  }

  filesIn(tray: Tray): string[] {
    const names = orNothing(() => fs.readdirSync(this.file(tray))) ?? [];
    return names.filter((name) => name.endsWith('.json')).map((name) => this.file(`${tray}/${name}`));
  }

  /** Only the owner can read the file, since a command can contain a password. It is not flushed, because the agent is waiting. */
  note(name: Name | `${Tray}/${string}`, value: object): void {
    const file = this.file(name);
    makeFolder(path.dirname(file));
    fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify({ format: FORMAT, ...value }), { mode: 0o600 });
    const owner = ownerFor(path.dirname(file));
    if (owner) fs.lchownSync(`${file}.${process.pid}`, owner.uid, owner.gid);
    patiently(() => fs.renameSync(`${file}.${process.pid}`, file));
  }

  /** Adds a file to a queue. The names sort by time. */
  add(tray: Tray, time: Date, value: object): void {
    this.note(`${tray}/${time.getTime()}-${process.pid}-${Math.random().toString(36).slice(2, 8)}.json`, {
      time,
      ...value,
    });
  }

  /** The ledger imports the event at its next write. A full disk must not make the hook fail. */
  record(time: Date, event: LedgerEvent): void {
    orNothing(() => this.add('ledger', time, { event }));
  }

  read(name: Name | `${Tray}/${string}`): Table {
    return tableOf(orNothing((): unknown => JSON.parse(fs.readFileSync(this.file(name), 'utf8'))));
  }

  /** Writes at most once an hour. Otherwise a busy agent would push in every sync round. */
  noteFired(now: Date): void {
    const last = fs.statSync(this.file('fired.json'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(now.getTime() - last) > HOUR_MS) this.note('fired.json', { time: now });
  }

  get gate(): Gate {
    const gate = this.read('gate.json');
    if (Number(gate.format) <= FORMAT && Array.isArray(gate.rules)) return gate as unknown as Gate;
    throw new StewardError(
      'invalid',
      `The rules in ${this.file('gate.json')} are missing or damaged.`,
      'Run `steward agent sync`.',
    );
  }
}
