// A workspace's ledger on disk. It has a folder for each machine that the agent has had, and this machine appends to its own.
import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { groupBy } from '../../../shared/base/group-by.ts';
import {
  entriesBefore,
  eventsIn,
  isSegment,
  linesIn,
  NO_HEAD,
  segmentOf,
  type Head,
} from '../../../shared/documents/ledger/chain.ts';
import { eventSchema, timedSchema, type LedgerEvent, type Timed } from '../../../shared/documents/ledger/event.ts';
import { withoutPasswords } from '../../../shared/documents/secrets/command-line.ts';
import { appendWhole } from '../../platform/disk/append.ts';
import { attempt, listNames, orNothing } from '../../platform/disk/errors.ts';
import { checkFormat, FORMAT } from '../../platform/disk/format.ts';
import { readRecord } from '../../platform/disk/json.ts';
import { withLock } from '../../platform/disk/lock.ts';
import { withoutSecrets } from '../../platform/secrets/scan.ts';
import { PUBLIC_KEY, type PublicKey, type SigningKey } from '../../protocol/keys.ts';
import { hashOfLine, toSign } from '../../protocol/ledger-signing.ts';
import type { Desk } from '../hook/desk.ts';

/** A segment of a hundred events of this size is still small enough to sync. */
const MOST_EVENT_BYTES = 40_000;
const LONGEST_ACTION = 400;
const MOST_UNWRITTEN = 1_000;

/** Any field may quote a command line, so all are masked. They are shortened only after that. */
async function masked({ time, event }: Timed): Promise<Timed> {
  const clean: LedgerEvent = await withoutSecrets(event);
  const isCall = clean.kind === 'attempt' ? clean.task === '' : 'action' in clean;
  const mask = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(mask);
    return typeof value === 'string' ? withoutPasswords(value).slice(0, isCall ? LONGEST_ACTION : undefined) : value;
  };
  return {
    time,
    event: eventSchema.parse(Object.fromEntries(Object.entries(clean).map(([key, value]) => [key, mask(value)]))),
  };
}

async function entriesFor(time: Date, events: readonly LedgerEvent[]): Promise<Timed[]> {
  const entries: Timed[] = [];
  for (const event of events) {
    if (Buffer.byteLength(JSON.stringify(event)) > MOST_EVENT_BYTES)
      throw new StewardError(
        'limit',
        `That is more than the ledger takes in one entry, which is ${MOST_EVENT_BYTES / 1_000} KB.`,
        'Say it in fewer words. Nothing was recorded.',
      );
    entries.push(await masked({ time: time.toISOString(), event }));
  }
  return entries;
}

export class Ledger {
  #unwritten: readonly Timed[] = [];

  constructor(
    readonly folder: string,
    private readonly keyOf: () => SigningKey,
    private readonly desk: Desk,
  ) {}

  get ownKey(): PublicKey {
    return this.keyOf().publicKey;
  }

  get keys(): PublicKey[] {
    return listNames(this.folder).filter((name) => PUBLIC_KEY.test(name));
  }

  /** Sorted in the order of the chain. */
  segmentsOf(key: PublicKey): string[] {
    const folder = path.join(this.folder, key);
    return listNames(folder)
      .flatMap((group) => listNames(path.join(folder, group)).map((name) => `${group}/${name}`))
      .filter(isSegment);
  }

  file(key: PublicKey, segment: string): string {
    // This avoids `path.join` for speed: the parts need no normalising, and a sync asks for every segment.
    return `${this.folder}/${key}/${segment}`;
  }

  read(key: PublicKey, segment: string): string {
    return fs.readFileSync(this.file(key, segment), 'utf8');
  }

  /** The ledger has its own lock, so that appending does not wait for a whole sync round. */
  locked<T>(work: () => Promise<T>): Promise<T> {
    return withLock(path.join(this.folder, 'lock'), work);
  }

  /** Also removes a last line that a crash left incomplete, and says whether there was one. */
  #head(key: PublicKey): Head & { readonly wasTorn?: boolean } {
    const segment = this.segmentsOf(key).at(-1);
    if (segment === undefined) return NO_HEAD;
    const [file, text] = [this.file(key, segment), this.read(key, segment)];
    const lines = linesIn(text);
    const last = lines.at(-1);
    checkFormat(Number(/^\{"format":(\d+)/.exec(last ?? text)?.[1]), file);
    if (last === undefined) {
      fs.rmSync(file);
      return { ...this.#head(key), wasTorn: text !== '' };
    }
    if (!text.endsWith('\n')) fs.truncateSync(file, fs.readFileSync(file).lastIndexOf('\n') + 1);
    return { count: entriesBefore(segment) + lines.length, hash: hashOfLine(last), wasTorn: !text.endsWith('\n') };
  }

  /** The caller must hold the lock, and must have masked the entries. */
  write(entries: readonly Timed[]): void {
    const [first] = entries;
    if (!first) return;
    const key = this.keyOf();
    let head = this.#head(key.publicKey);
    const mended: Timed[] = head.wasTorn
      ? [{ time: first.time, event: { kind: 'mended', cause: 'A crash had torn the last entry.' } }]
      : [];
    const lines = [...mended, ...entries].map((entry) => {
      const json = JSON.stringify({ format: FORMAT, seq: head.count + 1, prev: head.hash, ...entry });
      const line = `${json}\t${key.sign(toSign(json))}`;
      head = { count: head.count + 1, hash: hashOfLine(line) };
      return { line, file: this.file(key.publicKey, segmentOf(head.count)) };
    });
    for (const [file, own] of groupBy(lines, (each) => each.file))
      appendWhole(file, own.map(({ line }) => `${line}\n`).join(''));
  }

  /** Imports the hook's queued events first, because the hook neither signs entries nor waits for a lock. */
  async append(time: Date, ...events: readonly LedgerEvent[]): Promise<void> {
    await this.#add(await entriesFor(time, events));
  }

  /** For read-only tools, which must also work on a full disk. Events that cannot be written wait for the next append. */
  async appendWhenPossible(time: Date, ...events: readonly LedgerEvent[]): Promise<void> {
    const entries = await entriesFor(time, events);
    const problem = await attempt(() => this.#add(entries));
    if (problem && problem.kind !== 'disk') throw StewardError.from(problem);
    if (problem) this.#unwritten = [...this.#unwritten, ...entries].slice(-MOST_UNWRITTEN);
  }

  async #add(entries: readonly Timed[]): Promise<void> {
    if (entries.length === 0 && this.desk.filesIn('ledger').length === 0) return;
    await this.locked(async () => {
      const files = this.desk.filesIn('ledger').toSorted();
      const noted: Timed[] = [];
      for (const file of files) {
        const entry = orNothing(() => readRecord(timedSchema, file));
        if (entry) noted.push(await masked(entry));
      }
      this.write([...this.#unwritten, ...noted, ...entries]);
      this.#unwritten = [];
      for (const file of files) fs.rmSync(file, { force: true });
    });
  }

  /** Returns a reader. Each call gives, for each machine, the events that were added since the last call. */
  follow(): () => Map<PublicKey, Timed[]> {
    const reached = new Map<PublicKey, { segment: string; lines: number }>();
    return () =>
      new Map(
        this.keys.map((key) => [
          key,
          this.segmentsOf(key).flatMap((segment) => {
            const from = reached.get(key);
            if (from && segment < from.segment) return [];
            const lines = linesIn(orNothing(() => this.read(key, segment)) ?? '');
            reached.set(key, { segment, lines: lines.length });
            return eventsIn(lines.slice(segment === from?.segment ? from.lines : 0));
          }),
        ]),
      );
  }
}
