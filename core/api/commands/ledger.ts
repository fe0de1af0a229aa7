import path from 'node:path';
import { z } from 'zod';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { durationOf } from '../../../shared/base/text/time.ts';
import { judgeChain, NO_HEAD } from '../../../shared/documents/ledger/chain.ts';
import { chainsIn } from '../../agent/ledger/carry.ts';
import { joinedAt } from '../../agent/sync/join.ts';
import { loadAgent, loadAgents } from '../../fleet/agents/agent.ts';
import {
  forgetHeads,
  judgeChains,
  reportedChains,
  storedWitness,
  witnessOf,
  type ChainResult,
} from '../../fleet/ledger/witness.ts';
import { replay } from '../../fleet/memory/replay.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import type { Context } from '../../platform/context.ts';
import { attempt } from '../../platform/disk/errors.ts';
import { refOf } from '../../platform/git/remote.ts';
import { agentBranch } from '../../protocol/branches.ts';
import { signingOf } from '../../protocol/ledger-signing.ts';
import { readSnapshot } from '../../protocol/snapshots.ts';
import { command } from './command.ts';

const root = z.string();
const agent = z.string();

type Verified = ChainResult & { readonly agent: string; readonly folder?: string };

/** The files on this machine, with its own last snapshot for a witness. */
async function verifyHere(context: Context, workspace: string): Promise<Verified[]> {
  const { membership, joined } = joinedAt(context, workspace);
  const { store, ledger } = membership;
  const tip = await store.readRef(refOf(agentBranch(joined.agent)));
  const read = tip ? await readSnapshot(store, tip, joined.agent) : undefined;
  const sent = await judgeChains(
    store,
    await chainsIn(store, read && !('fault' in read) ? read.manifest.sets.ledger : undefined),
    {},
  );
  return ledger.locked(async () =>
    [...new Set([...ledger.keys, ...sent.map(({ machine }) => machine)])].map((machine) => {
      const text = ledger
        .segmentsOf(machine)
        .map((segment) => ledger.read(machine, segment))
        .join('');
      const witness = sent.find((each) => each.machine === machine)?.head ?? NO_HEAD;
      return {
        agent: joined.agent,
        machine,
        folder: path.join(ledger.folder, machine),
        ...judgeChain(text, signingOf(machine), witness),
      };
    }),
  );
}

function timeOf(text: string, now: Date): Date | 'now' {
  const age = durationOf(text.replace(/ ago\s*$/, ''));
  if (age !== undefined) return new Date(now.getTime() - age);
  if (text.trim() === 'now') return 'now';
  // A day alone means its end. JavaScript would take that for midnight in Greenwich, and other spellings as it pleases.
  const whole = text
    .trim()
    .replace(' ', 'T')
    .replace(/^[\d-]{10}$/, '$&T23:59:59.999');
  const time = new Date(/^\d{4}-\d\d-\d\dT\d\d:\d\d/.test(whole) ? whole : NaN);
  // JavaScript takes 30 February for a day in March.
  if (!Number.isNaN(time.getTime()) && z.iso.date().safeParse(whole.slice(0, 10)).success) return time;
  throw new StewardError(
    'invalid',
    `"${text}" is not a time that Steward reads.`,
    'Write it as 2026-03-23T09:00, with Z for UTC, or as 2h ago, or now.',
  );
}

export const ledgerCommands = {
  'ledger.verify': command(z.object({ root }), async (context, input) => {
    const fleet = Fleet.read(context, input.root);
    const chains: Verified[] = [];
    const unchecked: Problem[] = [];
    for (const each of await loadAgents(fleet)) {
      const { name } = each.standing;
      const problem = await attempt(async () => {
        const results = await judgeChains(
          fleet.store,
          await reportedChains(fleet, each),
          storedWitness(fleet, name).heads,
        );
        chains.push(...results.map((result) => ({ agent: name, ...result })));
      });
      if (problem) unchecked.push({ ...problem, message: `${name}’s ledger cannot be checked. ${problem.message}` });
    }
    return { chains, unchecked };
  }),

  'ledger.verifyHere': command(z.object({ workspace: z.string() }), async (context, { workspace }) => ({
    chains: await verifyHere(context, workspace),
    unchecked: [] as Problem[],
  })),

  'ledger.accept': command(z.object({ root, agent }), (context, input) =>
    Fleet.edit(context, input.root, async (fleet) => {
      await forgetHeads(fleet, input.agent, (await loadAgent(fleet, input.agent)).reported?.manifest.sets.ledger);
      const { fault } = witnessOf(fleet, input.agent);
      const problem: Problem | undefined = fault && {
        kind: 'refused',
        message: `It does not hold by itself. ${fault.message}`,
        next: 'On its machine, move the folder that `steward ledger verify --workspace DIR` names away. Then sync, pull, and accept again.',
      };
      return { agent: input.agent, problem };
    }),
  ),

  'ledger.replay': command(z.object({ root, agent, at: z.string() }), async (context, input) => {
    const fleet = Fleet.read(context, input.root);
    return replay(fleet, await loadAgent(fleet, input.agent), timeOf(input.at, context.now()));
  }),
};
