// Imports the data that was fetched for one agent into the fleet. Nothing here uses the network.
import { StewardError } from '../../../shared/base/errors.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import { getAgentBranch, getDeployBranch } from '../../protocol/branches.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import { readSnapshot } from '../../protocol/snapshots.ts';
import { getSeenRef, readSentDeployments } from '../agents/agent.ts';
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
import { autoAcceptLogs } from '../review/decide.ts';
import { renumberDeployments } from './renumber.ts';
import type { AgentProblem } from './transfer.ts';

/** Imports the deployments that the steward's other computer has sent. */
export async function importDeployments(fleet: Fleet, agent: string, tip: Oid): Promise<void> {
  const { store } = fleet;
  const ref = getBranchRef(getDeployBranch(agent));
  const own = await store.readRef(ref);
  if (own && hasUnpushedDeployment(fleet, agent)) {
    if ((await store.contains(own, tip)) && own !== tip) return;
    if (!(await store.contains(tip, own))) return renumberDeployments(fleet, agent, own, tip);
    setUnpushed(fleet, agent, false);
  }
  if (!getFleetPublicKey(fleet) || own === tip) return;
  const readNumber = async (oid: Oid | undefined): Promise<number> =>
    (await readSentDeployments(fleet, agent, oid, Infinity))[0]?.number ?? 0;
  if ((await readNumber(tip)) > (await readNumber(own)) || (own && (await store.contains(tip, own))))
    await store.moveRef(ref, own, tip);
}

/** Moves the local ref after this computer's own push, unless there has been another deployment since. */
export async function recordPushedDeployment(fleet: Fleet, agent: string, tip: Oid): Promise<void> {
  const ref = getBranchRef(getDeployBranch(agent));
  const own = await fleet.store.readRef(ref);
  if (own === tip) setUnpushed(fleet, agent, false);
  else if (!(await fleet.store.contains(own, tip))) await fleet.store.moveRef(ref, own, tip);
}

/** Returns the reason if the snapshot on the remote is not trusted. */
export async function findUntrustedSnapshot(
  fleet: Fleet,
  agent: string,
): Promise<(AgentProblem & { readonly newMachine?: PublicKey }) | undefined> {
  const seen = await fleet.store.readRef(getSeenRef(agent));
  if (!seen || (await fleet.store.contains(await fleet.store.readRef(getBranchRef(getAgentBranch(agent))), seen)))
    return undefined;
  const read = await readSnapshot(fleet.store, seen, agent);
  if ('fault' in read) {
    return {
      agent,
      kind: 'refused',
      message: `The newest snapshot of ${agent} was ignored: ${read.fault}.`,
      next: read.isNewer
        ? 'Update Steward on this computer.'
        : 'The machine’s next sync will replace it. Check who can push to the remote.',
    };
  }
  const message = `An unknown machine has joined as ${agent}, at ${read.snapshot.machine?.at}.`;
  return {
    agent,
    kind: 'refused',
    message,
    next: `If it is yours, trust it in the app or with \`steward trust ${agent}\`.`,
    newMachine: read.manifest.key,
  };
}

/** The first machine to join is trusted. After that, a snapshot must be signed with its key, or with the `trusted` key. */
async function importSnapshot(fleet: Fleet, agent: string, tip: Oid, trusted: PublicKey | undefined): Promise<void> {
  const { store } = fleet;
  const ref = getBranchRef(getAgentBranch(agent));
  const own = await store.readRef(ref);
  const seen = await store.readRef(getSeenRef(agent));
  await store.moveRef(getSeenRef(agent), seen, tip);
  if (own === tip || (own && !(await store.contains(tip, own)) && (await store.contains(own, tip)))) return;
  const { machine, ledgers = [] } = getAgentRecord(fleet, agent);
  const read = await readSnapshot(store, tip, agent, trusted ?? machine);
  if ('fault' in read) return;
  if (read.manifest.key !== machine) {
    // A new machine continues a ledger only if a deployment names the old machine's key, so the old ledger may end here. Keep it.
    const last = own && (await readSnapshot(store, own, agent));
    const ledger = last && !('fault' in last) ? last.manifest.sets.ledger : undefined;
    const record = { machine: read.manifest.key, ...(ledger && { ledgers: [...ledgers, ledger] }) };
    await fleet.commitEdits(createAgentRecordEdit(fleet, agent, record), `Trust the machine of ${agent}`);
  }
  if (seen !== tip) recordClockSkew(fleet, agent, read.manifest.time);
  await verifyPulledLedger(fleet, agent, read.manifest.sets.ledger);
  await store.moveRef(ref, own, tip);
}

export async function trustMachine(fleet: Fleet, agent: string): Promise<void> {
  const key = (await findUntrustedSnapshot(fleet, agent))?.newMachine;
  const seen = await fleet.store.readRef(getSeenRef(agent));
  if (!key || !seen)
    throw new StewardError(
      'missing',
      `No new machine is waiting to be trusted as ${agent}.`,
      'Join on that machine, pull, and try again.',
    );
  await importSnapshot(fleet, agent, seen, key);
}

/** Imports an agent's newest snapshot, and accepts its log entries. The caller must hold the fleet's lock. */
export async function importReport(
  fleet: Fleet,
  agent: string,
  tip: Oid,
  trusted: PublicKey | undefined,
): Promise<{ logged: number; failure: AgentProblem | undefined }> {
  fleet.context.progress(`Reading what ${agent} wrote…`);
  await importSnapshot(fleet, agent, tip, trusted);
  let logged = 0;
  // A problem with one agent's text must not stop the whole fleet.
  const problem = await catchProblem(async () => (logged = await autoAcceptLogs(fleet, agent)));
  return {
    logged,
    failure: problem && {
      ...problem,
      agent,
      message: `The agent’s log entries could not be accepted automatically, so they are waiting in the inbox: ${problem.message}`,
    },
  };
}
