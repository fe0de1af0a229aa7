// Verifies agents' ledgers. A chain is still valid after its end is cut off, so this computer remembers the head of
// each chain, in a file that does not sync.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import {
  CHAIN_VERDICTS,
  entriesBefore,
  isSound,
  judgeChain,
  NO_HEAD,
  SEGMENT_ENTRIES,
  segmentOf,
  type Head,
  type Judgement,
} from '../../../shared/documents/ledger/chain.ts';
import { chainsIn, type Chains } from '../../agent/ledger/carry.ts';
import { isDamage, REPAIR } from '../../platform/disk/damage.ts';
import { keepRecord, readRecord } from '../../platform/disk/json.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { Store } from '../../platform/git/store.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import { signingOf } from '../../protocol/ledger-signing.ts';
import type { Agent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { agentRecord } from '../repository/records.ts';
import { localFile } from '../repository/store.ts';

const witnessSchema = z.object({
  /** `seen` is the newest ledger that was checked, and `accepted` is the newest that was valid. */
  seen: z.string().optional(),
  accepted: z.string().optional(),
  /** The last valid ledger before each loss that the steward has accepted. These are still read. */
  kept: z.array(z.string()).optional(),
  heads: z.record(z.string(), z.object({ count: z.number(), hash: z.string() })),
  fault: z.object({ verdict: z.enum(CHAIN_VERDICTS), message: z.string() }).optional(),
});
type Witness = z.infer<typeof witnessSchema>;

const fileOf = (fleet: Fleet, agent: string): string => localFile(fleet.root, `ledgers/${agent}.json`);

export function storedWitness(fleet: Fleet, agent: string): Witness {
  try {
    return readRecord(witnessSchema, fileOf(fleet, agent)) ?? { heads: {} };
  } catch (error) {
    throw isDamage(error) ? new StewardError(error.kind, error.message, REPAIR) : error;
  }
}

/** If the record is damaged, nothing counts as verified. The file is left for the steward to repair. */
export function witnessOf(fleet: Fleet, agent: string): Witness & { readonly isDamaged?: boolean } {
  try {
    return storedWitness(fleet, agent);
  } catch (error) {
    if (!isDamage(error)) throw error;
    return { heads: {}, fault: { verdict: 'torn', message: error.message }, isDamaged: true };
  }
}

/** Reads the chains in `tree`, and the chains of earlier machines that `tree` does not continue. */
export async function chainsOf(fleet: Fleet, agent: string, tree: Oid | undefined): Promise<Chains> {
  const all: Chains[] = [];
  for (const each of [...(agentRecord(fleet, agent).ledgers ?? []), tree])
    if (each && (await fleet.store.has(each))) all.push(await chainsIn(fleet.store, each));
  return new Map(all.flatMap((chains) => [...chains]));
}

export const reportedChains = (fleet: Fleet, { standing, reported }: Agent): Promise<Chains> =>
  chainsOf(fleet, standing.name, reported?.manifest.sets.ledger);

export interface ChainResult extends Judgement {
  readonly machine: PublicKey;
}

/** With `accepted`, segments that have not changed since then are not read again. */
export async function judgeChains(
  store: Store,
  chains: Chains,
  heads: Readonly<Record<string, Head>>,
  accepted?: Chains,
): Promise<ChainResult[]> {
  const results: ChainResult[] = [];
  for (const machine of new Set([...chains.keys(), ...Object.keys(heads)])) {
    const [segments, head, before] = [
      [...(chains.get(machine) ?? [])],
      heads[machine] ?? NO_HEAD,
      accepted?.get(machine),
    ];
    const open = segmentOf(Math.max(1, head.count));
    const closed = segments.filter(([segment]) => segment < open);
    const isSame =
      before &&
      closed.length === entriesBefore(open) / SEGMENT_ENTRIES &&
      closed.every(([segment, oid]) => before.get(segment) === oid);
    let text = '';
    for (const [, oid] of segments.slice(isSame ? closed.length : 0)) text += await store.readText(oid);
    results.push({ machine, ...judgeChain(text, signingOf(machine), head, isSame ? entriesBefore(open) : 0) });
  }
  return results;
}

/** Runs at each pull. If a chain is not valid, its old head is kept. */
export async function witness(fleet: Fleet, agent: string, tree: Oid | undefined): Promise<void> {
  const { store } = fleet;
  const known = witnessOf(fleet, agent);
  if (known.seen === tree || known.isDamaged) return;
  const accepted = await chainsOf(fleet, agent, known.accepted);
  const results = await judgeChains(store, await chainsOf(fleet, agent, tree), known.heads, accepted);
  const broken = results.find((result) => !isSound(result));
  const heads = {
    ...known.heads,
    ...Object.fromEntries(results.filter(isSound).map(({ machine, head }) => [machine, head])),
  };
  const fault = broken && { verdict: broken.verdict, message: broken.message };
  keepRecord(fileOf(fleet, agent), {
    seen: tree,
    accepted: broken ? known.accepted : tree,
    kept: known.kept,
    heads,
    fault,
  } satisfies Witness);
}

/** Trusts the ledger as it is now. Use it after the steward has investigated a loss. */
export async function forgetHeads(fleet: Fleet, agent: string, tree: Oid | undefined): Promise<void> {
  const { kept = [], accepted } = witnessOf(fleet, agent);
  keepRecord(fileOf(fleet, agent), { kept: accepted ? [...kept, accepted] : kept, heads: {} } satisfies Witness);
  await witness(fleet, agent, tree);
}

export function ledgerAlert(fleet: Fleet, agent: string): string | undefined {
  const { fault, isDamaged } = witnessOf(fleet, agent);
  if (isDamaged) return undefined;
  return fault && `Its ledger is ${fault.verdict}. ${fault.message} Only what it had before that is shown.`;
}
