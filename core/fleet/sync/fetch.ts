// Fetching only adds git objects, so it does not need the fleet's lock.
import type { Problem } from '../../../shared/base/errors.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import { openRemote } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { MAIN_BRANCH } from '../../platform/git/remote.ts';
import { getAgentBranch, getDeployBranch, getStatusBranch } from '../../protocol/branches.ts';
import { getFleetRemote, getPublicRemote } from '../agents/remotes.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getLinkedFolder } from '../repository/records.ts';

export interface AgentProblem extends Problem {
  /** Absent if the problem affects the whole fleet. */
  readonly agent?: string;
}

export interface FetchResult {
  readonly tips: ReadonlyMap<string, Oid>;
  /** The remotes that did not answer, by address. */
  readonly unreachable: ReadonlyMap<string, Problem>;
  readonly problems: readonly AgentProblem[];
}

export function listBranchesByRemote(fleet: Fleet, names: readonly string[]): Map<string, string[]> {
  const main = getFleetRemote(fleet);
  const branches = new Map(main ? [[main, [MAIN_BRANCH]]] : []);
  for (const agent of names) {
    const address = getPublicRemote(fleet, agent);
    const own = [getAgentBranch(agent), getDeployBranch(agent)];
    if (getLinkedFolder(fleet, agent)) own.push(getStatusBranch(agent));
    if (address) branches.set(address, [...(branches.get(address) ?? []), ...own]);
  }
  return branches;
}

/** Fetches from all remotes in parallel, so that their timeouts do not add up. */
export async function fetchRemotes(
  fleet: Fleet,
  names: readonly string[] = Object.keys(fleet.config.agents),
): Promise<FetchResult> {
  const { context, store } = fleet;
  const tips = new Map<string, Oid>();
  const outcomes = await Promise.all(
    [...listBranchesByRemote(fleet, names)].map(async ([address, wanted]) => {
      context.progress(`Fetching from ${address}…`);
      const problem = await catchProblem(async () => {
        for (const [branch, tip] of await openRemote(context, address).fetch(store, wanted)) tips.set(branch, tip);
      });
      return problem ? [[address, problem] as const] : [];
    }),
  );
  const unreachable = new Map(outcomes.flat());
  // A problem without an agent affects the whole fleet, and hides the "silent" alerts of all agents.
  const problems = [...unreachable].flatMap(([address, problem]): AgentProblem[] =>
    address === getFleetRemote(fleet)
      ? [problem]
      : names.filter((agent) => getPublicRemote(fleet, agent) === address).map((agent) => ({ ...problem, agent })),
  );
  return { tips, unreachable, problems };
}
