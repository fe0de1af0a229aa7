import type { Merged } from '../../../shared/preview/deploy/delivery.ts';
import { syncRound, type RoundResult } from '../../agent/sync/round.ts';
import type { Joined, Membership } from '../../agent/workspace/membership.ts';
import type { Context } from '../../platform/context.ts';
import { attempt, orNothing } from '../../platform/disk/errors.ts';
import { kindOf } from '../../platform/git/address.ts';
import { repackIfDue } from '../../platform/git/repack.ts';
import { loadAgents } from '../agents/agent.ts';
import { privateRemote, publicRemote } from '../agents/routes.ts';
import { Fleet } from '../repository/fleet.ts';
import { isUnpushed, linkOf } from '../repository/records.ts';
import { undeployedSecrets } from '../secrets/undeployed.ts';
import { Exchange } from './exchange.ts';
import type { AgentProblem } from './fetch.ts';
import type { Outgoing } from './push.ts';
import { pushedTo, vouchedTip } from './pushed.ts';

export interface PullResult extends Merged {
  /** The number of entries in agents' own logs that were accepted automatically. */
  readonly logged: number;
  readonly problems: readonly AgentProblem[];
}

/** Lists the deployments that linked folders got while the remote was down. Unsigned edits and secrets block these too. */
async function leftToPush(fleet: Fleet): Promise<Outgoing> {
  const agents = await loadAgents(fleet);
  if ((await pushedTo(fleet)) || (await undeployedSecrets(fleet, agents)).length > 0)
    return { main: undefined, chains: [] };
  const chains = agents.flatMap(({ standing: { name }, deployTip }) =>
    isUnpushed(fleet, name)
      ? { agent: name, address: publicRemote(fleet, name), tip: deployTip, isDelivered: true }
      : [],
  );
  return { main: await vouchedTip(fleet), chains };
}

async function run(context: Context, exchange: Exchange): Promise<void> {
  await exchange.receive();
  const { fleet } = exchange;
  const names = Object.keys(fleet.config.agents);
  if (!exchange.fleetRemoteProblem && names.some((name) => isUnpushed(fleet, name)))
    await exchange.push(await exchange.edit(leftToPush));
  await exchange.pushReports();
  // A remote that is a folder has no server to repack it.
  const folders = new Set(
    names.flatMap((name) => publicRemote(fleet, name) ?? []).filter((address) => kindOf(address) === 'folder'),
  );
  for (const gitdir of [fleet.store.gitdir, privateRemote(fleet), ...folders]) await repackIfDue(context, gitdir);
}

export async function pull(context: Context, root: string): Promise<PullResult> {
  const exchange = new Exchange(context, root);
  await run(context, exchange);
  return { logged: exchange.logged, ...exchange.merged, problems: exchange.problems };
}

/** Runs `agent sync` in a linked folder. The folder reaches the remote through the fleet, so the fleet pulls for this one agent. */
export async function syncLinkedFolder(
  context: Context,
  root: string,
  membership: Membership,
  joined: Joined,
): Promise<RoundResult> {
  const { agent } = joined;
  const first = await syncRound(context, membership, joined, 'sync', privateRemote({ root }));
  const fleet = orNothing(() => Fleet.read(context, root));
  if (joined.remote === privateRemote({ root }) || (fleet && !(linkOf(fleet, agent) && agent in fleet.config.agents)))
    return first;
  const exchange = new Exchange(context, root, [agent]);
  const failure = await attempt(() => run(context, exchange));
  const rounds = [first, ...exchange.rounds];
  return {
    ...(rounds.at(-1) ?? first),
    applied: rounds.flatMap(({ applied }) => applied),
    written: [...new Set(rounds.flatMap(({ written }) => written))],
    pushed: rounds.some(({ pushed }) => pushed) && !failure && !exchange.fleetRemoteProblem,
    problems: failure ? [failure] : exchange.problems.filter((each) => each.agent === agent || each.kind === 'remote'),
  };
}
