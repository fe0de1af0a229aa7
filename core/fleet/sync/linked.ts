// A linked folder syncs with a repository inside the fleet, so it never waits for the network.
import fs from 'node:fs';
import path from 'node:path';
import { assertDefined, type Problem } from '../../../shared/base/errors.ts';
import { checkCanJoin } from '../../agent/sync/join.ts';
import { runSyncRound, type RoundResult } from '../../agent/sync/round.ts';
import { checkFleetOutsideWorkspace } from '../../agent/workspace/separation.ts';
import { openJoinedWorkspace } from '../../agent/workspace/workspace-state.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import { withLock } from '../../platform/disk/lock.ts';
import { copyHistory, createFolderRemote } from '../../platform/git/folder-remote.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import { GitStore } from '../../platform/git/store.ts';
import { getAgentBranch, getDeployBranch, getStatusBranch } from '../../protocol/branches.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import { createInvitation, getAgentRemote, getLinkedRemote } from '../agents/remotes.ts';
import type { Fleet } from '../repository/fleet.ts';
import { readLocalRecord } from '../repository/records.ts';

export interface LinkedSyncResult {
  /** Both are absent if the folder could not be synced. The folder's key is trusted, because the folder is on this computer. */
  readonly round?: RoundResult;
  readonly key?: PublicKey;
  /** The tip of the deployment branch that the folder was given, and the tips of the branches that it writes. */
  readonly tips: ReadonlyMap<string, Oid>;
  readonly problems: readonly Problem[];
}

export const listReportBranches = (agent: string): string[] => [getAgentBranch(agent), getStatusBranch(agent)];

async function updateLinkedRemote(fleet: Fleet, agent: string, fetched: ReadonlyMap<string, Oid>): Promise<void> {
  const store = new GitStore(getLinkedRemote(fleet));
  await withLock(path.join(store.gitdir, 'steward-lock'), async () => {
    await store.init(true);
    for (const branch of [getDeployBranch(agent), ...listReportBranches(agent)]) {
      const linkedTip = await store.readRef(getBranchRef(branch));
      const fleetTip = await fleet.store.readRef(getBranchRef(branch));
      const tip = branch === getDeployBranch(agent) ? fleetTip : (fetched.get(branch) ?? linkedTip ?? fleetTip);
      if (!tip || tip === linkedTip) continue;
      await copyHistory(fleet.store, store, tip);
      // Another pull may have moved the branch since that fetch.
      if (!(await store.contains(linkedTip, tip))) await store.moveRef(getBranchRef(branch), linkedTip, tip);
    }
  });
}

async function runLinkedRound(
  fleet: Fleet,
  agent: string,
  folder: string,
): Promise<Pick<LinkedSyncResult, 'round' | 'key'>> {
  const { context } = fleet;
  const invitation = createInvitation(fleet, agent, assertDefined(getAgentRemote(fleet, agent)));
  const workspaceState = fs.existsSync(folder)
    ? checkCanJoin(context, folder, invitation)
    : openJoinedWorkspace(context, folder).workspaceState;
  const previous = workspaceState.enrollment;
  const enrollment = {
    ...previous,
    ...invitation,
    workspace: workspaceState.workspace,
    fleet: fleet.root,
    home: readLocalRecord(fleet).homes?.[agent],
  };
  if (
    previous &&
    (previous.remote !== enrollment.remote ||
      previous.fleet !== enrollment.fleet ||
      previous.stewardKey !== enrollment.stewardKey)
  )
    workspaceState.saveEnrollment(enrollment);
  const round = await runSyncRound(
    context,
    workspaceState,
    enrollment,
    previous ? 'sync' : 'join',
    getLinkedRemote(fleet),
  );
  return { round, key: workspaceState.key.publicKey };
}

/**
 * Gives the folder its deployments, syncs it, and copies its reports (snapshot and status) into the fleet's store. It needs no lock on the fleet.
 * `fetched` contains the folder's own branches on which the real remote is ahead.
 */
export async function syncLinkedAgent(
  fleet: Fleet,
  agent: string,
  folder: string,
  fetched: ReadonlyMap<string, Oid>,
): Promise<LinkedSyncResult> {
  fleet.context.progress(`Syncing ${agent}’s folder…`);
  let outcome: Pick<LinkedSyncResult, 'round' | 'key'> = {};
  const failure = await catchProblem(async () => {
    await updateLinkedRemote(fleet, agent, fetched);
    outcome = await runLinkedRound(fleet, agent, folder);
  });
  // Fetch even after a failure, because a round that stopped has reported the reason.
  let tips: LinkedSyncResult['tips'] = new Map();
  const fetchProblem = await catchProblem(async () => {
    const branches = [getDeployBranch(agent), ...listReportBranches(agent)];
    tips = await createFolderRemote(getLinkedRemote(fleet)).fetch(fleet.store, branches);
  });
  const problem = failure ?? fetchProblem;
  // The fleet or the workspace may have been moved since they were linked.
  const nestingProblem = await catchProblem(async () => checkFleetOutsideWorkspace(fleet.context, fleet.root, folder));
  const problems = problem ? [problem] : (outcome.round?.problems ?? []);
  return { ...outcome, tips, problems: nestingProblem ? [...problems, nestingProblem] : problems };
}
