// Imports the data that was fetched for one agent into the fleet. Nothing here uses the network.
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import { getAgentBranch, getDeployBranch } from '../../protocol/branches.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import { readSnapshot } from '../../protocol/snapshots.ts';
import { readSentDeployments } from '../agents/agent.ts';
import { verifyPulledLedger } from '../ledger/chains.ts';
import type { Fleet } from '../repository/fleet.ts';
import {
  createAgentRecordEdit,
  getAgentRecord,
  hasUnpushedDeployment,
  recordClockSkew,
  setUnpushed,
} from '../repository/records.ts';
import { getFleetPublicKey } from '../repository/signing.ts';
import { updateNotes } from '../review/notes.ts';
import { applyStandingRules, type RuleResult } from '../rules/apply.ts';
import { renumberDeployments } from './renumber.ts';
import type { AgentProblem } from './transfer.ts';

/** The ref in which a pull records the tip of an agent's branch on the remote, even if it is not trusted. */
const getSeenRef = (agent: string): string => `refs/steward/seen/${agent}`;

/** Imports the deployments that the steward's other computer has sent. */
export async function importDeployments(fleet: Fleet, agent: string, tip: Oid): Promise<void> {
  const { store } = fleet;
  const ref = getBranchRef(getDeployBranch(agent));
  const localTip = await store.readRef(ref);
  if (localTip && hasUnpushedDeployment(fleet, agent)) {
    if ((await store.contains(localTip, tip)) && localTip !== tip) return;
    if (!(await store.contains(tip, localTip))) return renumberDeployments(fleet, agent, localTip, tip);
    setUnpushed(fleet, agent, false);
  }
  if (!getFleetPublicKey(fleet) || localTip === tip) return;
  const readNumber = async (oid: Oid | undefined): Promise<number> =>
    (await readSentDeployments(fleet, agent, oid, Infinity))[0]?.number ?? 0;
  if ((await readNumber(tip)) > (await readNumber(localTip)) || (localTip && (await store.contains(tip, localTip))))
    await store.moveRef(ref, localTip, tip);
}

/** Moves the local ref after this computer's own push, unless there has been another deployment since. */
export async function recordPushedDeployment(fleet: Fleet, agent: string, tip: Oid): Promise<void> {
  const ref = getBranchRef(getDeployBranch(agent));
  const localTip = await fleet.store.readRef(ref);
  if (localTip === tip) setUnpushed(fleet, agent, false);
  else if (!(await fleet.store.contains(localTip, tip))) await fleet.store.moveRef(ref, localTip, tip);
}

/** Returns the reason if the snapshot on the remote is not trusted. */
export async function findUntrustedSnapshot(
  fleet: Fleet,
  agent: string,
): Promise<(AgentProblem & { readonly newMachine?: PublicKey }) | undefined> {
  const seenTip = await fleet.store.readRef(getSeenRef(agent));
  if (!seenTip || (await fleet.store.contains(await fleet.store.readRef(getBranchRef(getAgentBranch(agent))), seenTip)))
    return undefined;
  const stored = await readSnapshot(fleet.store, seenTip, agent);
  if ('fault' in stored) {
    return {
      agent,
      kind: 'refused',
      message: `The newest snapshot of ${agent} was ignored: ${stored.fault}.`,
      next: stored.isNewer
        ? 'Update Steward on this computer.'
        : 'The machine’s next sync will replace it. Check who can push to the remote.',
    };
  }
  const message = `An unknown machine has joined as ${agent}, at ${stored.snapshot.machine?.at}.`;
  return {
    agent,
    kind: 'refused',
    message,
    next: `If it is yours, trust it in the app or with \`steward trust ${agent}\`.`,
    newMachine: stored.manifest.key,
  };
}

/** The first machine to join is trusted. After that, a snapshot must be signed with its key, or with `trustedKey`. */
async function importSnapshot(fleet: Fleet, agent: string, tip: Oid, trustedKey: PublicKey | undefined): Promise<void> {
  const { store } = fleet;
  const ref = getBranchRef(getAgentBranch(agent));
  const localTip = await store.readRef(ref);
  const seenTip = await store.readRef(getSeenRef(agent));
  await store.moveRef(getSeenRef(agent), seenTip, tip);
  if (localTip === tip || (localTip && !(await store.contains(tip, localTip)) && (await store.contains(localTip, tip))))
    return;
  const { machine, ledgers = [] } = getAgentRecord(fleet, agent);
  const stored = await readSnapshot(store, tip, agent, trustedKey ?? machine);
  if ('fault' in stored) return;
  if (stored.manifest.key !== machine) {
    // A new machine continues a ledger only if a deployment names the old machine's key, so the old ledger may end here. Keep it.
    const last = localTip && (await readSnapshot(store, localTip, agent));
    const ledger = last && !('fault' in last) ? last.manifest.sets.ledger : undefined;
    const record = { machine: stored.manifest.key, ...(ledger && { ledgers: [...ledgers, ledger] }) };
    await fleet.commitEdits(createAgentRecordEdit(fleet, agent, record), `Trust the machine of ${agent}`);
  }
  if (seenTip !== tip) recordClockSkew(fleet, agent, stored.manifest.time);
  await verifyPulledLedger(fleet, agent, stored.manifest.sets.ledger);
  await store.moveRef(ref, localTip, tip);
}

export async function trustMachine(fleet: Fleet, agent: string): Promise<void> {
  const key = (await findUntrustedSnapshot(fleet, agent))?.newMachine;
  const seenTip = await fleet.store.readRef(getSeenRef(agent));
  if (!key || !seenTip)
    throw new StewardError(
      'missing',
      `No new machine is waiting to be trusted as ${agent}.`,
      'Join on that machine, pull, and try again.',
    );
  await importSnapshot(fleet, agent, seenTip, key);
}

/** Imports an agent's newest snapshot, records its notes, and applies its standing rules. The caller must hold the fleet's lock. */
export async function importReport(
  fleet: Fleet,
  agent: string,
  tip: Oid,
  trustedKey: PublicKey | undefined,
): Promise<{ logged: number; taken: RuleResult[]; failure: AgentProblem | undefined }> {
  fleet.context.progress(`Checking ${agent}…`);
  await importSnapshot(fleet, agent, tip, trustedKey);
  let logged = 0;
  // A problem with one agent's text must not stop the whole fleet.
  const problem = await catchProblem(async () => (logged = await updateNotes(fleet, agent)));
  const taken: RuleResult[] = [];
  const ruleProblem = await catchProblem(() => applyStandingRules(fleet, agent, (result) => taken.push(result)));
  const explain = (cause: Problem | undefined, effect: string): AgentProblem | undefined =>
    cause && { ...cause, agent, message: `${effect}: ${cause.message}` };
  const failure =
    explain(problem, 'The agent’s notes could not be recorded, so they are waiting in the inbox') ??
    explain(ruleProblem, 'A standing rule could not be applied, so its updates are waiting in the inbox');
  return { logged, taken, failure };
}
