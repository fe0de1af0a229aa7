// Verifies agents' ledgers. Each machine's entries form a hash chain, which is stored in files called segments. A chain
// is still valid if its end is removed, so this computer remembers each chain's head (its last entry) in a local file.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import {
  CHAIN_STATES,
  countEntriesBeforeSegment,
  EMPTY_CHAIN_HEAD,
  ENTRIES_PER_SEGMENT,
  getSegmentName,
  isChainValid,
  verifyChain,
  type ChainCheck,
  type ChainHead,
} from '../../../shared/documents/ledger/chain.ts';
import { readLedgerChains, type LedgerChains } from '../../agent/ledger/store.ts';
import { isDamageError, REPAIR_HINT } from '../../platform/disk/damage.ts';
import { readRecord, updateRecord } from '../../platform/disk/json.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { GitStore } from '../../platform/git/store.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import { createLedgerVerifier } from '../../protocol/ledger-signing.ts';
import { loadAgent, type LoadedAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getLocalFile } from '../repository/git-folder.ts';
import { getAgentRecord } from '../repository/records.ts';

const ledgerRecordSchema = z.object({
  /** Git trees. `seen` is the newest ledger that was checked, and `accepted` is the newest that was valid. */
  seen: z.string().optional(),
  accepted: z.string().optional(),
  /** The last valid ledger before each loss that the steward has accepted. These are still read. */
  kept: z.array(z.string()).optional(),
  heads: z.record(z.string(), z.object({ count: z.number(), hash: z.string() })),
  fault: z.object({ verdict: z.enum(CHAIN_STATES), message: z.string() }).optional(),
});
type LedgerRecord = z.infer<typeof ledgerRecordSchema>;

const getLedgerRecordFile = (fleet: Fleet, agent: string): string => getLocalFile(fleet.root, `ledgers/${agent}.json`);

export function readLedgerRecordOrThrow(fleet: Fleet, agent: string): LedgerRecord {
  try {
    return readRecord(ledgerRecordSchema, getLedgerRecordFile(fleet, agent)) ?? { heads: {} };
  } catch (error) {
    throw isDamageError(error) ? new StewardError(error.kind, error.message, REPAIR_HINT) : error;
  }
}

/** If the record is damaged, nothing counts as verified. The file is left for the steward to repair. */
export function readLedgerRecord(fleet: Fleet, agent: string): LedgerRecord & { readonly isDamaged?: boolean } {
  try {
    return readLedgerRecordOrThrow(fleet, agent);
  } catch (error) {
    if (!isDamageError(error)) throw error;
    return { heads: {}, fault: { verdict: 'torn', message: error.message }, isDamaged: true };
  }
}

/** Reads the chains in `tree`, and the chains of earlier machines that `tree` does not continue. */
export async function readAgentChains(fleet: Fleet, agent: string, tree: Oid | undefined): Promise<LedgerChains> {
  const all: LedgerChains[] = [];
  for (const each of [...(getAgentRecord(fleet, agent).ledgers ?? []), tree])
    if (each && (await fleet.store.has(each))) all.push(await readLedgerChains(fleet.store, each));
  return new Map(all.flatMap((chains) => [...chains]));
}

export const readReportedChains = (fleet: Fleet, { syncState, reported }: LoadedAgent): Promise<LedgerChains> =>
  readAgentChains(fleet, syncState.name, reported?.manifest.sets.ledger);

export interface ChainResult extends ChainCheck {
  readonly machine: PublicKey;
}

/** `accepted` has the chains that last passed. Segments that are unchanged since then are not read again. */
export async function verifyChains(
  store: GitStore,
  chains: LedgerChains,
  heads: Readonly<Record<string, ChainHead>>,
  accepted?: LedgerChains,
): Promise<ChainResult[]> {
  const results: ChainResult[] = [];
  for (const machine of new Set([...chains.keys(), ...Object.keys(heads)])) {
    const segments = [...(chains.get(machine) ?? [])];
    const head = heads[machine] ?? EMPTY_CHAIN_HEAD;
    const before = accepted?.get(machine);
    const open = getSegmentName(Math.max(1, head.count));
    const closed = segments.filter(([segment]) => segment < open);
    const areClosedUnchanged =
      before &&
      closed.length === countEntriesBeforeSegment(open) / ENTRIES_PER_SEGMENT &&
      closed.every(([segment, oid]) => before.get(segment) === oid);
    let text = '';
    for (const [, oid] of segments.slice(areClosedUnchanged ? closed.length : 0)) text += await store.readText(oid);
    const skippedEntries = areClosedUnchanged ? countEntriesBeforeSegment(open) : 0;
    results.push({ machine, ...verifyChain(text, createLedgerVerifier(machine), head, skippedEntries) });
  }
  return results;
}

/** Runs at each pull. If a chain is not valid, its old head is kept. */
export async function verifyPulledLedger(fleet: Fleet, agent: string, tree: Oid | undefined): Promise<void> {
  const { store } = fleet;
  const record = readLedgerRecord(fleet, agent);
  if (record.seen === tree || record.isDamaged) return;
  const accepted = await readAgentChains(fleet, agent, record.accepted);
  const results = await verifyChains(store, await readAgentChains(fleet, agent, tree), record.heads, accepted);
  const broken = results.find((result) => !isChainValid(result));
  const heads = { ...record.heads };
  for (const { machine, head } of results.filter(isChainValid)) heads[machine] = head;
  const fault = broken && { verdict: broken.verdict, message: broken.message };
  updateRecord(getLedgerRecordFile(fleet, agent), {
    seen: tree,
    accepted: broken ? record.accepted : tree,
    kept: record.kept,
    heads,
    fault,
  } satisfies LedgerRecord);
}

/** Trusts the ledger as it is now. Use it after the steward has investigated a loss. */
export async function acceptLedgerLoss(fleet: Fleet, agent: string): Promise<void> {
  const tree = (await loadAgent(fleet, agent)).reported?.manifest.sets.ledger;
  const { kept = [], accepted } = readLedgerRecord(fleet, agent);
  updateRecord(getLedgerRecordFile(fleet, agent), {
    kept: accepted ? [...kept, accepted] : kept,
    heads: {},
  } satisfies LedgerRecord);
  await verifyPulledLedger(fleet, agent, tree);
}

export function describeLedgerProblem(fleet: Fleet, agent: string): string | undefined {
  const { fault, isDamaged } = readLedgerRecord(fleet, agent);
  if (isDamaged) return undefined;
  return (
    fault && `The agent’s ledger is ${fault.verdict}. ${fault.message} Only entries from before this problem are shown.`
  );
}
