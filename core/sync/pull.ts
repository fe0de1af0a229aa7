import { StewardError } from '../../shared/errors.ts';
import type { Merged } from '../../shared/sync/delivery.ts';
import type { Context } from '../context.ts';
import { attempt } from '../disk/errors.ts';
import { Fleet } from '../fleet/fleet.ts';
import { publicKeyOf } from '../fleet/key.ts';
import { allMerged, NOTHING_MERGED } from '../fleet/merge-main.ts';
import { pushedProblem, pushedTo, takeMain } from '../fleet/pushed.ts';
import { agentRecord, recordEdit, updateLocalRecord } from '../fleet/records.ts';
import { kindOf } from '../git/address.ts';
import type { Oid } from '../git/formats.ts';
import { MAIN, refOf } from '../git/remote.ts';
import { repackIfDue } from '../git/repack.ts';
import { witness } from '../ledger/witness.ts';
import { acceptLogs } from '../review/rule.ts';
import { noteArrival } from '../status/clocks.ts';
import { closeVerified } from '../tasks/board.ts';
import { seenRef } from './agent.ts';
import { agentBranch, deployBranch } from './branches.ts';
import { readDeployments } from './deployments.ts';
import { fetchAgents, type AgentProblem, type Fetched } from './fetch.ts';
import type { PublicKey } from './keys.ts';
import { agentRemote } from './routes.ts';
import { readSnapshot } from './snapshots.ts';

/** Follows the deployments that the steward's other computer has sent. */
async function takeDeployments(fleet: Fleet, agent: string, tip: Oid): Promise<void> {
  const { store } = fleet;
  const [ref, key] = [refOf(deployBranch(agent)), publicKeyOf(fleet)];
  const own = await store.readRef(ref);
  if (!key || own === tip) return;
  const numberAt = async (oid: Oid | undefined): Promise<number> =>
    (await readDeployments(store, oid, agent, { key, before: agentRecord(fleet, agent).signedBefore }, Infinity))
      .deployments[0]?.number ?? 0;
  if ((await numberAt(tip)) > (await numberAt(own)) || (own && (await store.contains(tip, own))))
    await store.moveRef(ref, own, tip);
}

/** Why the snapshot that the remote holds is not believed, if it is not. */
export async function distrustOf(
  fleet: Fleet,
  agent: string,
): Promise<(AgentProblem & { readonly newMachine?: PublicKey }) | undefined> {
  const seen = await fleet.store.readRef(seenRef(agent));
  if (!seen || (await fleet.store.contains(await fleet.store.readRef(refOf(agentBranch(agent))), seen)))
    return undefined;
  const read = await readSnapshot(fleet.store, seen, agent);
  if ('fault' in read) {
    return {
      agent,
      kind: 'refused',
      message: `The newest snapshot of ${agent} was set aside: ${read.fault}.`,
      next: read.isNewer
        ? 'Update Steward on this computer.'
        : 'Its machine’s next sync replaces it. Check who can push to the remote.',
    };
  }
  const message = `A machine that the fleet does not know has joined as ${agent}, at ${read.snapshot.machine?.at}.`;
  return {
    agent,
    kind: 'refused',
    message,
    next: `If it is yours, trust it in the app or with \`steward trust ${agent}\`.`,
    newMachine: read.manifest.key,
  };
}

/** The first machine to join is believed, and after that only its key, or one that the steward has `trusted`. */
async function takeSnapshot(fleet: Fleet, agent: string, tip: Oid, trusted: PublicKey | undefined): Promise<void> {
  const { store } = fleet;
  const ref = refOf(agentBranch(agent));
  const own = await store.readRef(ref);
  const seen = await store.readRef(seenRef(agent));
  await store.moveRef(seenRef(agent), seen, tip);
  if (own === tip || (own && !(await store.contains(tip, own)) && (await store.contains(own, tip)))) return;
  const { machine, ledgers = [] } = agentRecord(fleet, agent);
  const read = await readSnapshot(store, tip, agent, trusted ?? machine);
  if ('fault' in read) return;
  if (read.manifest.key !== machine) {
    // A machine takes over only a ledger that a deployment has vouched for, so the last one's may end here.
    const last = own && (await readSnapshot(store, own, agent));
    const ledger = last && !('fault' in last) ? last.manifest.sets.ledger : undefined;
    const record = { machine: read.manifest.key, ...(ledger && { ledgers: [...ledgers, ledger] }) };
    await fleet.change(recordEdit(fleet, agent, record), `Trust the machine of ${agent}`);
  }
  if (seen !== tip) noteArrival(fleet, agent, read.manifest.time);
  await witness(fleet, agent, read.manifest.sets.ledger);
  await store.moveRef(ref, own, tip);
}

export async function trustMachine(fleet: Fleet, agent: string): Promise<void> {
  const [key, seen] = [(await distrustOf(fleet, agent))?.newMachine, await fleet.store.readRef(seenRef(agent))];
  if (!key || !seen)
    throw new StewardError(
      'missing',
      `No new machine is waiting to be trusted as ${agent}.`,
      'Join on that machine, pull, and try again.',
    );
  await takeSnapshot(fleet, agent, seen, key);
}

export interface PullResult extends Merged {
  /** How many additions to agents' own logs were accepted unasked. */
  readonly logged: number;
  readonly problems: readonly AgentProblem[];
}

/** The half of a pull that changes the fleet. Call it as the fleet's writer. */
export async function takeIn(fleet: Fleet, { tips, linkedKeys, unreachable, problems }: Fetched): Promise<PullResult> {
  const main = tips.get(MAIN);
  const merged = main ? await takeMain(fleet, main) : NOTHING_MERGED;
  const pushed = await pushedTo(fleet);
  const distrusted: AgentProblem[] = pushed ? [pushedProblem(pushed)] : [];
  const failures = [...problems];
  let logged = 0;
  for (const agent of Object.keys(fleet.config.agents)) {
    const [deployments, snapshot] = [tips.get(deployBranch(agent)), tips.get(agentBranch(agent))];
    if (deployments) await takeDeployments(fleet, agent, deployments);
    if (!snapshot) continue;
    fleet.context.progress(`Reading what ${agent} wrote…`);
    await takeSnapshot(fleet, agent, snapshot, linkedKeys.get(agent));
    // What one agent wrote must not stop the whole fleet.
    const unlogged = await attempt(async () => (logged += await acceptLogs(fleet, agent)));
    if (unlogged)
      failures.push({
        ...unlogged,
        agent,
        message: `Its log entries wait in the inbox, since they could not be taken in: ${unlogged.message}`,
      });
    const distrust = await distrustOf(fleet, agent);
    if (distrust) distrusted.push(distrust);
  }
  const unclosed = await attempt(() => closeVerified(fleet));
  if (unclosed) failures.push(unclosed);
  updateLocalRecord(fleet, {
    failures,
    ...(unreachable.size === 0 && { pulledAt: fleet.context.now().toISOString() }),
  });
  return { logged, ...merged, problems: [...failures, ...distrusted] };
}

export async function pull(context: Context, root: string, agents?: readonly string[]): Promise<PullResult> {
  const before = await Fleet.edit(context, root, async (fleet) => fleet);
  const fetched = await fetchAgents(before, agents);
  let unseen: string[] = [];
  const result = await Fleet.edit(context, root, async (fleet) => {
    const taken = await takeIn(fleet, fetched);
    unseen = Object.keys(fleet.config.agents).filter((name) => !Object.hasOwn(before.config.agents, name));
    return taken;
  });
  // A remote on a disk has no server to do this for it.
  const folders = [
    ...new Set(Object.keys(before.config.agents).flatMap((name) => agentRemote(before, name) ?? [])),
  ].filter((address) => kindOf(address) === 'folder');
  for (const gitdir of [before.store.gitdir, ...folders]) await repackIfDue(context, gitdir);
  // The merge can bring agents that were added on another computer.
  return unseen.length > 0 && !agents ? { ...(await pull(context, root)), ...allMerged([result]) } : result;
}
