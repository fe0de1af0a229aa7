// A workspace's ledger on disk. Each machine that the agent has had has a folder in it, named after its key, and appends only there.
import fs from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../../shared/base/collections.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import {
  countEntriesBeforeSegment,
  EMPTY_CHAIN_HEAD,
  getSegmentName,
  isSegmentName,
  parseLedgerEvents,
  splitLedgerLines,
  type ChainHead,
} from '../../../shared/documents/ledger/chain.ts';
import {
  ledgerEventSchema,
  timedEventSchema,
  type LedgerEvent,
  type TimedEvent,
} from '../../../shared/documents/ledger/event.ts';
import { maskPasswords } from '../../../shared/documents/secrets/command-line.ts';
import { appendAtomically } from '../../platform/disk/append.ts';
import { catchProblem, listNames, tryOrUndefined } from '../../platform/disk/errors.ts';
import { checkFormat, FORMAT } from '../../platform/disk/format.ts';
import { tryReadRecord } from '../../platform/disk/json.ts';
import { withLock } from '../../platform/disk/lock.ts';
import { maskSecrets } from '../../platform/secrets/scan.ts';
import { PUBLIC_KEY, type PublicKey, type SigningKey } from '../../protocol/keys.ts';
import { getSignedLedgerText, hashLedgerLine } from '../../protocol/ledger-signing.ts';
import type { HookSpool } from '../hook/spool.ts';

/** A segment is one file of a hundred events. With events of this size, it is still small enough to sync. */
const MAX_EVENT_BYTES = 40_000;
const MAX_ACTION_LENGTH = 400;
const MAX_UNWRITTEN_ENTRIES = 1_000;

/** Any field may quote a command line, so all are masked. They are shortened only after that. */
async function maskEntry({ time, event }: TimedEvent): Promise<TimedEvent> {
  const maskedEvent: LedgerEvent = await maskSecrets(event);
  const isCall = maskedEvent.kind === 'attempt' ? maskedEvent.task === '' : 'action' in maskedEvent;
  const mask = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(mask);
    return typeof value === 'string' ? maskPasswords(value).slice(0, isCall ? MAX_ACTION_LENGTH : undefined) : value;
  };
  const fields = Object.entries(maskedEvent).map(([key, value]) => [key, mask(value)] as const);
  return { time, event: ledgerEventSchema.parse(Object.fromEntries(fields)) };
}

async function createEntries(time: Date, events: readonly LedgerEvent[]): Promise<TimedEvent[]> {
  const entries: TimedEvent[] = [];
  for (const event of events) {
    if (Buffer.byteLength(JSON.stringify(event)) > MAX_EVENT_BYTES)
      throw new StewardError(
        'limit',
        `That entry is too large for the ledger. The limit is ${MAX_EVENT_BYTES / 1_000} KB.`,
        'Shorten it. Nothing was recorded.',
      );
    entries.push(await maskEntry({ time: time.toISOString(), event }));
  }
  return entries;
}

export class Ledger {
  #unwrittenEntries: readonly TimedEvent[] = [];

  constructor(
    readonly folder: string,
    private readonly getKey: () => SigningKey,
    private readonly spool: HookSpool,
  ) {}

  get ownKey(): PublicKey {
    return this.getKey().publicKey;
  }

  get keys(): PublicKey[] {
    return listNames(this.folder).filter((name) => PUBLIC_KEY.test(name));
  }

  /** Sorted in the order of the chain. */
  listSegments(key: PublicKey): string[] {
    const folder = path.join(this.folder, key);
    return listNames(folder)
      .flatMap((group) => listNames(path.join(folder, group)).map((name) => `${group}/${name}`))
      .filter(isSegmentName);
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

  /** The end of the chain. Also removes a last line that a crash left incomplete, and says whether there was one. */
  #head(key: PublicKey): ChainHead & { readonly wasIncomplete?: boolean } {
    const segment = this.listSegments(key).at(-1);
    if (segment === undefined) return EMPTY_CHAIN_HEAD;
    const [file, text] = [this.file(key, segment), this.read(key, segment)];
    const lines = splitLedgerLines(text);
    const last = lines.at(-1);
    checkFormat(Number(/^\{"format":(\d+)/.exec(last ?? text)?.[1]), file);
    if (last === undefined) {
      fs.rmSync(file);
      return { ...this.#head(key), wasIncomplete: text !== '' };
    }
    const wasIncomplete = !text.endsWith('\n');
    if (wasIncomplete) fs.truncateSync(file, fs.readFileSync(file).lastIndexOf('\n') + 1);
    return { count: countEntriesBeforeSegment(segment) + lines.length, hash: hashLedgerLine(last), wasIncomplete };
  }

  /** The caller must hold the lock, and must have masked the entries. */
  write(entries: readonly TimedEvent[]): void {
    const [first] = entries;
    if (!first) return;
    const key = this.getKey();
    let head = this.#head(key.publicKey);
    const repairEntries: TimedEvent[] = head.wasIncomplete
      ? [{ time: first.time, event: { kind: 'mended', cause: 'A crash had torn the last entry.' } }]
      : [];
    const lines = [...repairEntries, ...entries].map((entry) => {
      const json = JSON.stringify({ format: FORMAT, seq: head.count + 1, prev: head.hash, ...entry });
      const line = `${json}\t${key.sign(getSignedLedgerText(json))}`;
      head = { count: head.count + 1, hash: hashLedgerLine(line) };
      return { line, file: this.file(key.publicKey, getSegmentName(head.count)) };
    });
    for (const [file, fileLines] of groupBy(lines, (each) => each.file))
      appendAtomically(file, fileLines.map(({ line }) => `${line}\n`).join(''));
  }

  /** Imports the hook's queued events first, because the hook neither signs entries nor waits for a lock. */
  async append(time: Date, ...events: readonly LedgerEvent[]): Promise<void> {
    await this.#add(await createEntries(time, events));
  }

  /** For read-only tools, which must also work on a full disk. Events that cannot be written wait for the next append. */
  async appendWhenPossible(time: Date, ...events: readonly LedgerEvent[]): Promise<void> {
    const entries = await createEntries(time, events);
    const problem = await catchProblem(() => this.#add(entries));
    if (problem && problem.kind !== 'disk') throw StewardError.from(problem);
    if (problem) this.#unwrittenEntries = [...this.#unwrittenEntries, ...entries].slice(-MAX_UNWRITTEN_ENTRIES);
  }

  async #add(entries: readonly TimedEvent[]): Promise<void> {
    if (entries.length === 0 && this.spool.listQueue('ledger').length === 0) return;
    await this.locked(async () => {
      const files = this.spool.listQueue('ledger').toSorted();
      const hookEntries: TimedEvent[] = [];
      for (const file of files) {
        const entry = tryReadRecord(timedEventSchema, file);
        if (entry) hookEntries.push(await maskEntry(entry));
      }
      this.write([...this.#unwrittenEntries, ...hookEntries, ...entries]);
      this.#unwrittenEntries = [];
      for (const file of files) fs.rmSync(file, { force: true });
    });
  }

  /** Returns a reader. Each call gives, for each machine, the events that were added since the last call. */
  follow(): () => Map<PublicKey, TimedEvent[]> {
    const positions = new Map<PublicKey, { segment: string; lines: number }>();
    return () =>
      new Map(
        this.keys.map((key) => [
          key,
          this.listSegments(key).flatMap((segment) => {
            const from = positions.get(key);
            if (from && segment < from.segment) return [];
            const lines = splitLedgerLines(tryOrUndefined(() => this.read(key, segment)) ?? '');
            positions.set(key, { segment, lines: lines.length });
            return parseLedgerEvents(lines.slice(segment === from?.segment ? from.lines : 0));
          }),
        ]),
      );
  }
}
