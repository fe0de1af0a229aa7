// Fetches from the remotes and pushes to them. Neither changes the fleet's files or refs, so neither needs its lock.
import { groupBy } from '../../../shared/base/collections.ts';
import type { Problem } from '../../../shared/base/errors.ts';
import { catchProblem, explainError } from '../../platform/disk/errors.ts';
import { openRemote } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { MAIN_BRANCH, RemoteTimeoutError } from '../../platform/git/remote.ts';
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
  const fleetRemote = getFleetRemote(fleet);
  const branches = new Map(fleetRemote ? [[fleetRemote, [MAIN_BRANCH]]] : []);
  for (const agent of names) {
    const address = getPublicRemote(fleet, agent);
    const agentBranches = [getAgentBranch(agent), getDeployBranch(agent)];
    if (getLinkedFolder(fleet, agent)) agentBranches.push(getStatusBranch(agent));
    if (address) branches.set(address, [...(branches.get(address) ?? []), ...agentBranches]);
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

export interface BranchPush {
  readonly address: string;
  readonly branch: string;
  readonly tip: Oid;
}

/** The new state of one agent's deployment branch. */
export interface DeployBranchUpdate {
  readonly agent: string;
  /** Undefined if the agent has no remote. */
  readonly address: string | undefined;
  readonly tip: Oid | undefined;
  /** Whether it contains a new deployment for a linked folder, which gets it without a push. */
  readonly isDelivered: boolean;
}

export interface OutgoingUpdates {
  /** Main is pushed first. If another computer got a deployment without the edits in it, its next deployment would undo them. */
  readonly main: Oid | undefined;
  readonly branches: readonly DeployBranchUpdate[];
}

/** Pushes to all remotes in parallel, one branch at a time for each. Returns the failed pushes, with their causes. */
export async function pushBranches<P extends BranchPush>(
  { context, store }: Pick<Fleet, 'context' | 'store'>,
  pushes: readonly P[],
): Promise<Map<P, Problem>> {
  const failed = new Map<P, Problem>();
  await Promise.all(
    [...groupBy(pushes, ({ address }) => address)].map(async ([address, all]) => {
      let timeout: Problem | undefined;
      context.progress(`Sending to ${address}…`);
      for (const push of all) {
        try {
          if (timeout) failed.set(push, timeout);
          else await openRemote(context, address).push(store, push.branch, push.tip);
        } catch (error) {
          failed.set(push, explainError(error));
          if (error instanceof RemoteTimeoutError) timeout = explainError(error);
        }
      }
    }),
  );
  return failed;
}
