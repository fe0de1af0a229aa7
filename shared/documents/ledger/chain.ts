// A ledger is a hash chain. Each line is JSON, a tab and a signature. The JSON includes the hash of the previous line.
import { formatNumber, pluralize } from '../../base/text/format.ts';
import { asRecord } from '../../base/unknown-values.ts';
import { timedEventSchema, type TimedEvent } from './event.ts';

/** The number of entries in a chain, and the hash of its last line. */
export interface ChainHead {
  readonly count: number;
  readonly hash: string;
}

export const EMPTY_CHAIN_HEAD: ChainHead = { count: 0, hash: '' };

/** Segments are small, so that a sync resends only the last few entries. */
export const ENTRIES_PER_SEGMENT = 100;

/** The file that contains the entry with this number. The names sort in the order of the chain. */
export const getSegmentName = (seq: number): string =>
  `${String(Math.floor((seq - 1) / ENTRIES_PER_SEGMENT))
    .padStart(7, '0')
    .replace(/..$/, '/$&')}.jsonl`;

export const countEntriesBeforeSegment = (segment: string): number =>
  Number(segment.replace(/\D/g, '')) * ENTRIES_PER_SEGMENT;
export const isSegmentName = (name: string): boolean => /^\d{5}\/\d\d\.jsonl$/.test(name);

export interface ChainVerifier {
  hashOf(line: string): string;
  isSigned(json: string, signature: string): boolean;
}

function parseEntry(line: string): unknown {
  try {
    return JSON.parse(line.slice(0, line.lastIndexOf('\t')));
  } catch {
    return undefined;
  }
}

/** A last line without a line ending is incomplete, and is left out. */
export const splitLedgerLines = (text: string): string[] => text.split('\n').slice(0, -1);

/** Skips unreadable lines, and kinds of event that a later version of Steward may add. */
export const parseLedgerEvents = (lines: readonly string[]): TimedEvent[] =>
  lines.flatMap((line) => timedEventSchema.safeParse(parseEntry(line)).data ?? []);

export const CHAIN_STATES = ['intact', 'altered', 'reordered', 'shortened', 'forked', 'torn'] as const;

export interface ChainCheck {
  readonly verdict: (typeof CHAIN_STATES)[number];
  readonly message: string;
  /** Counts complete lines only. */
  readonly head: ChainHead;
}

/**
 * `knownHead` is the head that was last accepted. Without it, entries removed from the end would go unnoticed.
 * `offset` entries come before the text, and are trusted because of that head. If all hashes match, only the last
 * signature is checked, since it covers everything before it.
 */
export function verifyChain(text: string, verifier: ChainVerifier, knownHead: ChainHead, offset = 0): ChainCheck {
  const lines = splitLedgerLines(text);
  const links = lines
    .map((line) => asRecord(parseEntry(line)))
    .map(({ seq, prev }) => ({ seq: typeof seq === 'number' ? seq : NaN, prev }));
  const hashes = lines.map((line) => verifier.hashOf(line));
  const head = { count: offset + lines.length, hash: hashes.at(-1) ?? '' };
  const createResult = (verdict: ChainCheck['verdict'], message: string): ChainCheck => ({ verdict, message, head });
  const formatEntryName = (at: number): string => `Entry ${formatNumber(offset + at + 1)}`;

  const brokenAt = links.findIndex(
    ({ seq, prev }, at) => seq !== offset + at + 1 || (prev !== (hashes[at - 1] ?? '') && (at > 0 || offset === 0)),
  );
  const isAltered = (line: string | undefined): boolean => {
    const tab = line?.lastIndexOf('\t') ?? -1;
    return line !== undefined && !verifier.isSigned(line.slice(0, Math.max(0, tab)), line.slice(tab + 1));
  };
  const suspects = brokenAt === -1 ? [lines.length - 1] : [brokenAt - 1, brokenAt];
  const alteredAt = suspects.find((at) => isAltered(lines[at]));
  if (alteredAt !== undefined)
    return createResult('altered', `${formatEntryName(alteredAt)} was changed after its machine signed it.`);

  if (brokenAt !== -1) {
    const expected = offset + brokenAt + 1;
    const actual = links[brokenAt]?.seq ?? NaN;
    if (actual <= expected)
      return createResult('forked', `${formatEntryName(brokenAt)} is signed, but does not follow the previous entry.`);
    return links.some(({ seq }) => seq === expected)
      ? createResult('reordered', `${formatEntryName(brokenAt)} is in the wrong position.`)
      : createResult('shortened', `${formatEntryName(brokenAt)} is missing.`);
  }
  if (head.count < knownHead.count)
    return createResult(
      'shortened',
      `It ends at entry ${formatNumber(head.count)}, but it had ${formatNumber(knownHead.count)} entries before.`,
    );
  if (knownHead.count > offset && hashes[knownHead.count - offset - 1] !== knownHead.hash)
    return createResult('forked', `Entry ${formatNumber(knownHead.count)} differs from the one that was seen before.`);
  if (text !== '' && !text.endsWith('\n'))
    return createResult(
      'torn',
      `${formatEntryName(lines.length)} was cut off by a crash. It is removed when the next entry is written.`,
    );
  return createResult('intact', `It is intact, with ${pluralize(head.count, 'entry', 'entries')}.`);
}

export const isChainValid = ({ verdict }: Pick<ChainCheck, 'verdict'>): boolean =>
  verdict === 'intact' || verdict === 'torn';
