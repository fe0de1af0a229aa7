// Reads an agent's ledger on the steward's computer.
import { LRUCache } from 'lru-cache';
import { parseLedgerEvents, splitLedgerLines } from '../../../shared/documents/ledger/chain.ts';
import type { TimedEvent } from '../../../shared/documents/ledger/event.ts';
import { concatChains, withTimesInOrder } from '../../../shared/documents/ledger/order.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { LoadedAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { readAgentChains, readLedgerRecord } from './chains.ts';

/** A full segment never changes, and the app reads all segments again after every pull. */
const segmentCache = new LRUCache<Oid, TimedEvent[]>({ max: 2_000 });

async function readChainEvents({ store }: Fleet, segments: Iterable<Oid>, after: string): Promise<TimedEvent[]> {
  const eventsBySegment: TimedEvent[][] = [];
  for (const oid of [...segments].toReversed()) {
    const events = segmentCache.get(oid) ?? parseLedgerEvents(splitLedgerLines(await store.readText(oid)));
    segmentCache.set(oid, events);
    eventsBySegment.push(events);
    if (eventsBySegment.length > 1 && events.every(({ time }) => time < after)) break;
  }
  return eventsBySegment.toReversed().flat();
}

/** Returns the events in the order of writing, and only from ledgers that passed verification. Skips segments older than `after`. */
export async function readAgentEvents(
  fleet: Fleet,
  { syncState: { name }, reported }: LoadedAgent,
  after = '',
): Promise<TimedEvent[]> {
  const { fault, accepted, kept: earlierTrees = [] } = readLedgerRecord(fleet, name);
  const chains = new Map<string, TimedEvent[]>();
  for (const tree of [...earlierTrees, fault ? accepted : reported?.manifest.sets.ledger]) {
    for (const [machine, segments] of await readAgentChains(fleet, name, tree)) {
      const earlier = chains.get(machine) ?? [];
      const known = new Set(earlier.map((each) => JSON.stringify(each)));
      const events = await readChainEvents(fleet, segments.values(), after);
      const added = known.size > 0 ? events.filter((each) => !known.has(JSON.stringify(each))) : events;
      chains.set(machine, [...earlier, ...added]);
    }
  }
  return withTimesInOrder(concatChains(chains, reported?.manifest.key)).filter(({ time }) => time >= after);
}
