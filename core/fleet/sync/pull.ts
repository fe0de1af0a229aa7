import type { FleetMergeResult } from '../../../shared/preview/deploy/delivery.ts';
import { runSyncRound, type RoundResult } from '../../agent/sync/round.ts';
import type { Enrollment, WorkspaceState } from '../../agent/workspace/workspace-state.ts';
import type { Context } from '../../platform/context.ts';
import { catchProblem, tryOrUndefined } from '../../platform/disk/errors.ts';
import { getRemoteKind } from '../../platform/git/address.ts';
import { repackIfDue } from '../../platform/git/repack.ts';
import { loadAgents } from '../agents/agent.ts';
import { getLinkedRemote, getPublicRemote } from '../agents/remotes.ts';
import { Fleet } from '../repository/fleet.ts';
import { getLinkedFolder, hasUnpushedDeployment } from '../repository/records.ts';
import type { RuleResult } from '../rules/apply.ts';
import { findUndeployedSecrets } from '../secrets/withheld.ts';
import { Exchange } from './exchange.ts';
import { ensureSignedTip, findUnsignedEdits } from './remote-main.ts';
import type { AgentProblem, OutgoingUpdates } from './transfer.ts';

export interface PullResult extends FleetMergeResult {
  /** The number of notes whose changes were recorded. */
  readonly logged: number;
  /** What standing rules have accepted. */
  readonly taken: readonly RuleResult[];
  readonly problems: readonly AgentProblem[];
}

/** Lists the deployments that linked folders got while the remote was down. Unsigned edits and secrets block these too. */
async function listUnpushedUpdates(fleet: Fleet): Promise<OutgoingUpdates> {
  const agents = await loadAgents(fleet);
  if ((await findUnsignedEdits(fleet)) || (await findUndeployedSecrets(fleet, agents)).length > 0)
    return { main: undefined, branches: [] };
  const branches = agents.flatMap(({ syncState: { name }, deployTip }) =>
    hasUnpushedDeployment(fleet, name)
      ? { agent: name, address: getPublicRemote(fleet, name), tip: deployTip, isDelivered: true }
      : [],
  );
  return { main: await ensureSignedTip(fleet), branches };
}

async function runPull(context: Context, exchange: Exchange): Promise<void> {
  await exchange.receive();
  const { fleet } = exchange;
  const names = Object.keys(fleet.config.agents);
  if (!exchange.fleetRemoteProblem && names.some((name) => hasUnpushedDeployment(fleet, name)))
    await exchange.push(await exchange.edit(listUnpushedUpdates));
  await exchange.pushReports();
  // A remote that is a folder has no server to repack it.
  const folders = new Set(
    names
      .flatMap((name) => getPublicRemote(fleet, name) ?? [])
      .filter((address) => getRemoteKind(address) === 'folder'),
  );
  for (const gitdir of [fleet.store.gitdir, getLinkedRemote(fleet), ...folders]) await repackIfDue(context, gitdir);
}

export async function pull(context: Context, root: string): Promise<PullResult> {
  const exchange = new Exchange(context, root);
  await runPull(context, exchange);
  return { logged: exchange.recordedCount, taken: exchange.taken, ...exchange.merged, problems: exchange.problems };
}

/** Runs `agent sync` in a linked folder. The folder reaches the remote through the fleet, so the fleet pulls for this one agent. */
export async function syncLinkedFolder(
  context: Context,
  root: string,
  workspaceState: WorkspaceState,
  enrollment: Enrollment,
): Promise<RoundResult> {
  const { agent } = enrollment;
  const first = await runSyncRound(context, workspaceState, enrollment, 'sync', getLinkedRemote({ root }));
  const fleet = tryOrUndefined(() => Fleet.read(context, root));
  if (
    enrollment.remote === getLinkedRemote({ root }) ||
    (fleet && !(getLinkedFolder(fleet, agent) && agent in fleet.config.agents))
  )
    return first;
  const exchange = new Exchange(context, root, [agent]);
  const failure = await catchProblem(() => runPull(context, exchange));
  const rounds = [first, ...exchange.rounds];
  return {
    ...(rounds.at(-1) ?? first),
    applied: rounds.flatMap(({ applied }) => applied),
    written: [...new Set(rounds.flatMap(({ written }) => written))],
    pushed: rounds.some(({ pushed }) => pushed) && !failure && !exchange.fleetRemoteProblem,
    problems: failure ? [failure] : exchange.problems.filter((each) => each.agent === agent || each.kind === 'remote'),
  };
}
