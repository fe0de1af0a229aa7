// Fetching only adds git objects, so it does not need the fleet's lock.
import type { Problem } from '../../../shared/base/errors.ts';
import { attempt } from '../../platform/disk/errors.ts';
import { remoteAt } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { MAIN } from '../../platform/git/remote.ts';
import { agentBranch, cardBranch, deployBranch } from '../../protocol/branches.ts';
import { fleetRemote, publicRemote } from '../agents/routes.ts';
import type { Fleet } from '../repository/fleet.ts';
import { linkOf } from '../repository/records.ts';

export interface AgentProblem extends Problem {
  /** Absent if the problem affects the whole fleet. */
  readonly agent?: string;
}

export interface Fetched {
  readonly tips: ReadonlyMap<string, Oid>;
  /** The remotes that did not answer, by address. */
  readonly unreachable: ReadonlyMap<string, Problem>;
  readonly problems: readonly AgentProblem[];
}

export function branchesToFetch(fleet: Fleet, names: readonly string[]): Map<string, string[]> {
  const main = fleetRemote(fleet);
  const branches = new Map(main ? [[main, [MAIN]]] : []);
  for (const agent of names) {
    const address = publicRemote(fleet, agent);
    const own = [agentBranch(agent), deployBranch(agent), ...(linkOf(fleet, agent) ? [cardBranch(agent)] : [])];
    if (address) branches.set(address, [...(branches.get(address) ?? []), ...own]);
  }
  return branches;
}

/** Fetches from all remotes in parallel, so that their timeouts do not add up. */
export async function fetchRemotes(
  fleet: Fleet,
  names: readonly string[] = Object.keys(fleet.config.agents),
): Promise<Fetched> {
  const { context, store } = fleet;
  const tips = new Map<string, Oid>();
  const outcomes = await Promise.all(
    [...branchesToFetch(fleet, names)].map(async ([address, wanted]) => {
      context.progress(`Fetching from ${address}…`);
      const problem = await attempt(async () => {
        for (const [branch, tip] of await remoteAt(context, address).fetch(store, wanted)) tips.set(branch, tip);
      });
      return problem ? [[address, problem] as const] : [];
    }),
  );
  const unreachable = new Map(outcomes.flat());
  // A problem without an agent affects the whole fleet, and hides the "silent" alerts of all agents.
  const problems = [...unreachable].flatMap(([address, problem]): AgentProblem[] =>
    address === fleetRemote(fleet)
      ? [problem]
      : names.filter((agent) => publicRemote(fleet, agent) === address).map((agent) => ({ ...problem, agent })),
  );
  return { tips, unreachable, problems };
}
