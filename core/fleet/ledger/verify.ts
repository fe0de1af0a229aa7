import path from 'node:path';
import type { Problem } from '../../../shared/base/errors.ts';
import { EMPTY_CHAIN_HEAD, verifyChain } from '../../../shared/documents/ledger/chain.ts';
import { readLedgerChains } from '../../agent/ledger/store.ts';
import { openJoinedWorkspace } from '../../agent/workspace/workspace-state.ts';
import type { Context } from '../../platform/context.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import { getAgentBranch } from '../../protocol/branches.ts';
import { createLedgerVerifier } from '../../protocol/ledger-signing.ts';
import { readSnapshot } from '../../protocol/snapshots.ts';
import { loadAgents } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { readLedgerRecordOrThrow, readReportedChains, verifyChains, type ChainResult } from './chains.ts';

interface LedgerVerification {
  readonly chains: (ChainResult & { readonly agent: string; readonly folder?: string })[];
  readonly unchecked: Problem[];
}

export async function verifyFleetLedgers(fleet: Fleet): Promise<LedgerVerification> {
  const { chains, unchecked }: LedgerVerification = { chains: [], unchecked: [] };
  for (const each of await loadAgents(fleet)) {
    const { name } = each.syncState;
    const problem = await catchProblem(async () => {
      const reportedChains = await readReportedChains(fleet, each);
      const results = await verifyChains(fleet.store, reportedChains, readLedgerRecordOrThrow(fleet, name).heads);
      chains.push(...results.map((result) => ({ agent: name, ...result })));
    });
    if (problem) unchecked.push({ ...problem, message: `${name}’s ledger cannot be checked. ${problem.message}` });
  }
  return { chains, unchecked };
}

/** Verifies the ledger files on this machine against the chain heads in its own last snapshot. */
export async function verifyWorkspaceLedger(context: Context, workspace: string): Promise<LedgerVerification> {
  const { workspaceState, enrollment } = openJoinedWorkspace(context, workspace);
  const { store, ledger } = workspaceState;
  const tip = await store.readRef(getBranchRef(getAgentBranch(enrollment.agent)));
  const stored = tip ? await readSnapshot(store, tip, enrollment.agent) : undefined;
  const tree = stored && !('fault' in stored) ? stored.manifest.sets.ledger : undefined;
  const sentChains = await verifyChains(store, await readLedgerChains(store, tree), {});
  const chains = await ledger.locked(async () =>
    [...new Set([...ledger.keys, ...sentChains.map(({ machine }) => machine)])].map((machine) => {
      const text = ledger
        .listSegments(machine)
        .map((segment) => ledger.read(machine, segment))
        .join('');
      const knownHead = sentChains.find((each) => each.machine === machine)?.head ?? EMPTY_CHAIN_HEAD;
      return {
        agent: enrollment.agent,
        machine,
        folder: path.join(ledger.folder, machine),
        ...verifyChain(text, createLedgerVerifier(machine), knownHead),
      };
    }),
  );
  return { chains, unchecked: [] };
}
