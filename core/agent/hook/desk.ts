// The folder in which sync leaves the hook its rules, and the hook leaves sync its news. Neither waits for the other:
// every file here is written whole and renamed. The hook starts for each tool call, so this loads no schema library.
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

/** Where a machine keeps what it knows of a workspace, given by its real path. */
export const membershipFolder = (stateFolder: string, workspace: string): string =>
  path.join(stateFolder, 'workspaces', shortHash(workspace));

/** The signed deployment's rules for this agent. */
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

  /** That of the joined workspace in which a folder lies. */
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

  /** The files in a tray. */
  filesIn(tray: Tray): string[] {
    const names = orNothing(() => fs.readdirSync(this.file(tray))) ?? [];
    return names.filter((name) => name.endsWith('.json')).map((name) => this.file(`${tray}/${name}`));
  }

  /** Only its owner may read it, since a command can hold a password. It is not flushed: the agent is waiting. */
  note(name: Name | `${Tray}/${string}`, value: object): void {
    const file = this.file(name);
    makeFolder(path.dirname(file));
    fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify({ format: FORMAT, ...value }), { mode: 0o600 });
    const owner = ownerFor(path.dirname(file));
    if (owner) fs.lchownSync(`${file}.${process.pid}`, owner.uid, owner.gid);
    patiently(() => fs.renameSync(`${file}.${process.pid}`, file));
  }

  /** As a new file in a tray, named so that they sort by time. */
  add(tray: Tray, time: Date, value: object): void {
    this.note(`${tray}/${time.getTime()}-${process.pid}-${Math.random().toString(36).slice(2, 8)}.json`, {
      time,
      ...value,
    });
  }

  /** For the ledger, which takes it in at its next write. A full disk must not fail the hook. */
  record(time: Date, event: LedgerEvent): void {
    orNothing(() => this.add('ledger', time, { event }));
  }

  read(name: Name | `${Tray}/${string}`): Table {
    return tableOf(orNothing((): unknown => JSON.parse(fs.readFileSync(this.file(name), 'utf8'))));
  }

  /** At most once an hour, or a busy agent would push at every sync. */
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
