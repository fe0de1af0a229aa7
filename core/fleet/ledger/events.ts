// Reads an agent's ledger on the steward's computer.
import { LRUCache } from 'lru-cache';
import { eventsIn, linesIn } from '../../../shared/documents/ledger/chain.ts';
import type { Timed } from '../../../shared/documents/ledger/event.ts';
import { inSequence, withTimesInOrder } from '../../../shared/documents/ledger/order.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { Agent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { chainsOf, witnessOf } from './witness.ts';

/** A full segment never changes, and the app reads all segments again after every pull. */
const parsed = new LRUCache<Oid, Timed[]>({ max: 2_000 });

async function eventsInChain({ store }: Fleet, segments: Iterable<Oid>, after: string): Promise<Timed[]> {
  const read: Timed[][] = [];
  for (const oid of [...segments].toReversed()) {
    const own = parsed.get(oid) ?? eventsIn(linesIn(await store.readText(oid)));
    parsed.set(oid, own);
    read.push(own);
    if (read.length > 1 && own.every(({ time }) => time < after)) break;
  }
  return read.toReversed().flat();
}

/** Returns the events in the order of writing, and only from ledgers that passed verification. Skips segments older than `after`. */
export async function eventsOf(fleet: Fleet, { standing: { name }, reported }: Agent, after = ''): Promise<Timed[]> {
  const { fault, accepted, kept = [] } = witnessOf(fleet, name);
  const chains = new Map<string, Timed[]>();
  for (const tree of [...kept, fault ? accepted : reported?.manifest.sets.ledger]) {
    for (const [machine, segments] of await chainsOf(fleet, name, tree)) {
      const earlier = chains.get(machine) ?? [];
      const known = new Set(earlier.map((each) => JSON.stringify(each)));
      const own = await eventsInChain(fleet, segments.values(), after);
      chains.set(
        machine,
        known.size > 0 ? [...earlier, ...own.filter((each) => !known.has(JSON.stringify(each)))] : own,
      );
    }
  }
  return withTimesInOrder(inSequence(chains, reported?.manifest.key)).filter(({ time }) => time >= after);
}
