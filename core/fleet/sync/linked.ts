// A linked folder syncs with a repository inside the fleet, so it never waits for the network.
import fs from 'node:fs';
import path from 'node:path';
import { sure, type Problem } from '../../../shared/base/errors.ts';
import { joinable } from '../../agent/sync/join.ts';
import { joinedAt } from '../../agent/workspace/membership.ts';
import { syncRound, type RoundResult } from '../../agent/sync/round.ts';
import { attempt } from '../../platform/disk/errors.ts';
import { withLock } from '../../platform/disk/lock.ts';
import { copyHistory, folderRemote } from '../../platform/git/folder-remote.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { refOf } from '../../platform/git/remote.ts';
import { Store } from '../../platform/git/store.ts';
import { agentBranch, cardBranch, deployBranch } from '../../protocol/branches.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import { agentRemote, invitationFor, privateRemote } from '../agents/routes.ts';
import { checkFleetOutside } from '../repository/apart.ts';
import type { Fleet } from '../repository/fleet.ts';
import { localRecord } from '../repository/records.ts';

export interface LinkedSync {
  /** Both are absent if the folder could not be synced. The key is trusted, because it belongs to this computer. */
  readonly round?: RoundResult;
  readonly key?: PublicKey;
  /** The tip of the deployment branch that the folder was given, and the tips of the branches that it writes. */
  readonly tips: ReadonlyMap<string, Oid>;
  readonly problems: readonly Problem[];
}

export const reportBranches = (agent: string): string[] => [agentBranch(agent), cardBranch(agent)];

async function handOver(fleet: Fleet, agent: string, fetched: ReadonlyMap<string, Oid>): Promise<void> {
  const store = new Store(privateRemote(fleet));
  await withLock(path.join(store.gitdir, 'steward-lock'), async () => {
    await store.init(true);
    for (const branch of [deployBranch(agent), ...reportBranches(agent)]) {
      const [there, own] = [await store.readRef(refOf(branch)), await fleet.store.readRef(refOf(branch))];
      const tip = branch === deployBranch(agent) ? own : (fetched.get(branch) ?? there ?? own);
      if (!tip || tip === there) continue;
      await copyHistory(fleet.store, store, tip);
      // Another pull may have moved the branch since that fetch.
      if (!(await store.contains(there, tip))) await store.moveRef(refOf(branch), there, tip);
    }
  });
}

async function runRound(fleet: Fleet, agent: string, folder: string): Promise<Pick<LinkedSync, 'round' | 'key'>> {
  const { context } = fleet;
  const invitation = invitationFor(fleet, agent, sure(agentRemote(fleet, agent)));
  const membership = fs.existsSync(folder)
    ? joinable(context, folder, invitation)
    : joinedAt(context, folder).membership;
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
  const round = await syncRound(context, membership, joined, known ? 'sync' : 'join', privateRemote(fleet));
  return { round, key: membership.key.publicKey };
}

/**
 * Gives the folder its deployments, syncs it, and copies its reports into the fleet's store. It does not need the fleet's lock.
 * `fetched` contains the folder's own branches on which the real remote is ahead.
 */
export async function syncLinked(
  fleet: Fleet,
  agent: string,
  folder: string,
  fetched: ReadonlyMap<string, Oid>,
): Promise<LinkedSync> {
  fleet.context.progress(`Syncing ${agent}’s folder…`);
  let done: Pick<LinkedSync, 'round' | 'key'> = {};
  const failure = await attempt(async () => {
    await handOver(fleet, agent, fetched);
    done = await runRound(fleet, agent, folder);
  });
  // Fetch even after a failure, because a round that stopped has reported the reason.
  let tips: LinkedSync['tips'] = new Map();
  const unread = await attempt(async () => {
    tips = await folderRemote(privateRemote(fleet)).fetch(fleet.store, [deployBranch(agent), ...reportBranches(agent)]);
  });
  const problem = failure ?? unread;
  // Either folder may have been moved since they were linked.
  const nested = await attempt(async () => checkFleetOutside(fleet.context, fleet.root, folder));
  return {
    ...done,
    tips,
    problems: [...(problem ? [problem] : (done.round?.problems ?? [])), ...(nested ? [nested] : [])],
  };
}
