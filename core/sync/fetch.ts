// The slow half of a pull: syncing linked folders and fetching. It only adds objects, so it needs no lock on the fleet.
import fs from 'node:fs';
import { sure, type Problem } from '../../shared/errors.ts';
import { attempt } from '../disk/errors.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { linkOf, localRecord } from '../fleet/records.ts';
import { remoteAt } from '../git/address.ts';
import type { Oid } from '../git/formats.ts';
import { MAIN } from '../git/remote.ts';
import { Store } from '../git/store.ts';
import { agentBranch, deployBranch } from './branches.ts';
import { invitationFor } from './invitation.ts';
import { joinable, joinedAt } from './join.ts';
import type { PublicKey } from './keys.ts';
import { syncRound } from './round.ts';
import { agentRemote, fleetRemote, privateRemote } from './routes.ts';

export interface AgentProblem extends Problem {
  /** Absent for a problem of the whole fleet. */
  readonly agent?: string;
}

export interface Fetched {
  readonly tips: ReadonlyMap<string, Oid>;
  /** The remotes that did not answer, by address. */
  readonly unreachable: ReadonlyMap<string, Problem>;
  /** The keys of this computer's own linked folders, which need nobody's word. */
  readonly linkedKeys: ReadonlyMap<string, PublicKey>;
  readonly problems: readonly AgentProblem[];
}

async function syncLinked(
  fleet: Fleet,
  agent: string,
  folder: string,
  keys: Map<string, PublicKey>,
): Promise<readonly Problem[]> {
  let problems: readonly Problem[] = [];
  const failure = await attempt(async () => {
    const invitation = invitationFor(fleet, agent, sure(agentRemote(fleet, agent)));
    const membership = fs.existsSync(folder)
      ? joinable(fleet.context, folder, invitation)
      : joinedAt(fleet.context, folder).membership;
    await membership.locked(async () => {
      const known = membership.joined;
      const joined = {
        ...known,
        ...invitation,
        workspace: membership.workspace,
        fleet: fleet.root,
        home: localRecord(fleet).homes?.[agent],
      };
      if (
        known &&
        (known.remote !== joined.remote || known.fleet !== joined.fleet || known.stewardKey !== joined.stewardKey)
      )
        membership.record(joined);
      keys.set(agent, membership.key.publicKey);
      ({ problems } = await syncRound(fleet.context, membership, joined, known ? 'sync' : 'join'));
    });
  });
  return failure ? [failure] : problems;
}

export async function fetchAgents(
  fleet: Fleet,
  names: readonly string[] = Object.keys(fleet.config.agents),
): Promise<Fetched> {
  const { context, store } = fleet;
  const main = fleetRemote(fleet);
  const branches = new Map(main ? [[main, [MAIN]]] : []);
  const linkedKeys = new Map<string, PublicKey>();
  const problems: AgentProblem[] = [];
  for (const agent of names) {
    const [address, folder] = [agentRemote(fleet, agent), linkOf(fleet, agent)];
    if (!address) continue;
    if (address === privateRemote(fleet)) await new Store(address).init(true);
    branches.set(address, [...(branches.get(address) ?? []), agentBranch(agent), deployBranch(agent)]);
    if (!folder) continue;
    context.progress(`Syncing ${agent}’s folder…`);
    problems.push(...(await syncLinked(fleet, agent, folder, linkedKeys)).map((problem) => ({ ...problem, agent })));
  }

  const tips = new Map<string, Oid>();
  const unreachable = new Map<string, Problem>();
  for (const [address, wanted] of branches) {
    if (address !== privateRemote(fleet)) context.progress(`Fetching from ${address}…`);
    const problem = await attempt(async () => {
      for (const [branch, tip] of await remoteAt(context, address).fetch(store, wanted)) tips.set(branch, tip);
    });
    if (problem) unreachable.set(address, problem);
  }
  // A problem that names no agent is the whole fleet's, and hides every agent's alerts of silence.
  const down = [...unreachable].flatMap(([address, problem]): AgentProblem[] =>
    address === main
      ? [problem]
      : names.filter((agent) => agentRemote(fleet, agent) === address).map((agent) => ({ ...problem, agent })),
  );
  return {
    tips,
    unreachable,
    linkedKeys,
    problems: [...down, ...problems.filter(({ message }) => !down.some((each) => each.message === message))],
  };
}
