// One sync round on an agent's machine: fetch, run the local stages, push. The local stages never wait for the network.
import { setTimeout as sleep } from 'node:timers/promises';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import type { ReportedSecret } from '../../../shared/documents/secrets/secret.ts';
import { formatAlertLine } from '../../../shared/monitoring/alerts/alert.ts';
import { findRuntimeProblems } from '../../../shared/monitoring/alerts/runtime.ts';
import type { SkipReason } from '../../../shared/runtimes/common/boot/boot.ts';
import { isHeldWipe } from '../../../shared/sync/merge/held-wipes.ts';
import { describeSetAside } from '../../../shared/sync/protocol/set-aside.ts';
import type { Context } from '../../platform/context.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import { withLock } from '../../platform/disk/lock.ts';
import { openRemote } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { repackIfDue } from '../../platform/git/repack.ts';
import { getAgentBranch, getDeployBranch, getStatusBranch } from '../../protocol/branches.ts';
import { publishPeerStatus } from '../status/peers.ts';
import type { Enrollment, WorkspaceState } from '../workspace/workspace-state.ts';
import { runLocalStages } from './stages.ts';
import type { LocalWork } from './sync-files.ts';

/** If the remote takes longer than this, the local stages run without it. */
const GRACE_MS = 1_000;

/** `steward agent sync --json` prints these fields. docs/reference/json.md describes them. */
export interface RoundResult {
  readonly agent: string;
  /** The number of the last applied deployment, or 0 if there is none. */
  readonly deployment: number;
  readonly applied: readonly number[];
  readonly written: readonly string[];
  readonly held: number;
  readonly owed: readonly string[];
  readonly skipped: Readonly<Record<string, SkipReason>>;
  readonly secrets: readonly ReportedSecret[];
  /** Warnings that do not fail the round, such as a file that was set aside or a problem with the runtime's hook. */
  readonly alerts: readonly string[];
  readonly retired: boolean;
  readonly pushed: boolean;
  /** What failed. The rest of the round still ran. */
  readonly problems: readonly Problem[];
}

interface ExchangeResult extends LocalWork {
  readonly pushed?: boolean;
  /** Why the snapshot, or the status for the other agents, did not reach the remote. */
  readonly pushProblem?: Problem | undefined;
  readonly statusProblem?: Problem | undefined;
}

/** Repeats `work` until `slowTask` settles. Errors in `work` are ignored here, because the next round reports them. */
async function repeatWhileWaiting<T>(slowTask: Promise<T>, work: () => Promise<unknown>): Promise<T> {
  const controller = new AbortController();
  const working = catchProblem(async () => {
    for (let pause = GRACE_MS; ;) {
      await sleep(pause, undefined, { signal: controller.signal });
      const start = performance.now();
      await catchProblem(work);
      // A large workspace must not keep the machine busy.
      pause = Math.max(GRACE_MS, 5 * (performance.now() - start));
    }
  });
  try {
    return await slowTask;
  } finally {
    controller.abort();
    await working;
  }
}

/** Takes a snapshot and restores locked files even if the remote is down, slow or not used. */
export async function runSyncRound(
  context: Context,
  workspaceState: WorkspaceState,
  enrollment: Enrollment,
  mode: 'join' | 'sync' | 'local',
  address = enrollment.remote,
): Promise<RoundResult> {
  const { agent } = enrollment;
  const { store } = workspaceState;
  const isJoining = mode === 'join';
  const setup = { context, workspaceState, enrollment, isJoining };
  if (!store.exists) await workspaceState.locked(() => store.init(true));

  const results: LocalWork[] = [];
  let isWaiting = true;
  async function work(tips?: ReadonlyMap<string, Oid>): Promise<LocalWork> {
    const result = await workspaceState.locked(() => runLocalStages(setup, tips));
    results.push(result);
    return result;
  }

  async function exchange(): Promise<ExchangeResult> {
    const remote = openRemote(context, address);
    const [agentBranch, statusBranch] = [getAgentBranch(agent), getStatusBranch(agent)];
    const branches = [agentBranch, getDeployBranch(agent), statusBranch];
    let tips: ReadonlyMap<string, Oid> = new Map();
    const fetchProblem = await catchProblem(async () => (tips = await remote.fetch(store, branches)));
    if (fetchProblem && isJoining) throw StewardError.from(fetchProblem);
    isWaiting = false;
    const result = await work(tips);
    isWaiting = true;

    const { tip, snapshot, halt } = result;
    const shouldPush =
      !fetchProblem && tip !== undefined && tip !== tips.get(agentBranch) && (halt?.isReported ?? true);
    const failure = shouldPush ? await catchProblem(() => remote.push(store, agentBranch, tip)) : fetchProblem;
    const publish = (): Promise<void> => publishPeerStatus(setup, remote, snapshot, tips.get(statusBranch));
    const statusProblem = failure || halt ? undefined : await catchProblem(publish);
    return { ...result, pushed: shouldPush && !failure, pushProblem: failure, statusProblem };
  }

  // Rounds with the same remote run one at a time, so that no round uses older tips than the one before. Nothing else takes this lock.
  const lock = workspaceState.file(`remote-${shortHash(address)}.lock`);
  const last: ExchangeResult =
    mode === 'local'
      ? await work()
      : await repeatWhileWaiting(withLock(lock, exchange), async () => isWaiting && !isJoining && work());
  const { pushed = false, pushProblem, statusProblem } = last;
  if (last.halt) throw StewardError.from(last.halt.problem);

  const repackProblem = await repackIfDue(context, store.gitdir);
  const { snapshot } = results.at(-1) ?? last;
  return {
    agent,
    deployment: snapshot.applied,
    applied: [...new Set(results.flatMap(({ applied }) => applied))],
    written: [...new Set(results.flatMap(({ writtenFiles }) => writtenFiles))],
    held: snapshot.holds.filter((hold) => !isHeldWipe(hold)).length,
    owed: snapshot.owed,
    skipped: snapshot.skipped,
    secrets: snapshot.secrets,
    alerts: [
      ...(snapshot.setAside ?? []).map(describeSetAside),
      ...findRuntimeProblems(snapshot).map(formatAlertLine),
      ...(statusProblem
        ? [`This agent’s status could not be shared with the other agents. ${statusProblem.message}`]
        : []),
      ...(repackProblem ? [`${repackProblem.message} ${repackProblem.next}`] : []),
    ],
    retired: snapshot.rules.retired ?? false,
    pushed,
    problems: [...last.problems, ...(pushProblem ? [pushProblem] : [])],
  };
}
