// Communicates with the remotes and the linked folders during one pull, deployment or retirement.
// It takes the fleet's lock only between fetches and pushes, so that other work never waits for the network.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { uniqueBy } from '../../../shared/base/collections.ts';
import type { Problem } from '../../../shared/base/errors.ts';
import type { FleetMergeResult } from '../../../shared/preview/deploy/delivery.ts';
import type { Deployment } from '../../../shared/sync/protocol/deployment.ts';
import type { RoundResult } from '../../agent/sync/round.ts';
import type { Context } from '../../platform/context.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef, MAIN_BRANCH } from '../../platform/git/remote.ts';
import { getAgentBranch, getDeployBranch } from '../../protocol/branches.ts';
import type { LoadedAgent } from '../agents/agent.ts';
import { getFleetRemote, getPublicRemote } from '../agents/remotes.ts';
import { Fleet } from '../repository/fleet.ts';
import { getLinkedFolder, readLocalRecord, setUnpushed, updateLocalRecord } from '../repository/records.ts';
import type { RuleResult } from '../rules/apply.ts';
import { closeVerifiedTasks } from '../tasks/board.ts';
import { appendDeployments } from './deployment-branch.ts';
import { findUntrustedSnapshot, importDeployments, importReport, recordPushedDeployment } from './import.ts';
import { listReportBranches, syncLinkedAgent, type LinkedSyncResult } from './linked.ts';
import { combineMergeResults, NOTHING_MERGED } from './merge-main.ts';
import { describeUnsignedEdits, findUnsignedEdits, importRemoteMain } from './remote-main.ts';
import {
  fetchRemotes,
  listBranchesByRemote,
  pushBranches,
  type AgentProblem,
  type BranchPush,
  type DeployBranchUpdate,
  type FetchResult,
  type OutgoingUpdates,
} from './transfer.ts';

/** How long linked folders wait for the remotes. If the remotes answer in time, the folders get both computers' work in one deployment. */
const REMOTE_WAIT_MS = 2_500;

const settlesWithin = (work: Promise<unknown>, ms: number): Promise<boolean> =>
  Promise.race([Promise.allSettled([work]).then(() => true), sleep(ms, false, { ref: false })]);

export interface PushResult {
  /** `upToDate` lists the agents whose remote now has all their deployments, or that have no remote. `pushed` lists those that needed a push. */
  readonly upToDate: readonly string[];
  readonly pushed: readonly string[];
  /** Set if another computer pushed first. */
  readonly outdated: Problem | undefined;
}

export class Exchange {
  merged: FleetMergeResult = NOTHING_MERGED;
  /** The number of notes whose changes were recorded. */
  recordedCount = 0;
  /** What standing rules have accepted. */
  readonly taken: RuleResult[] = [];
  /** The sync rounds that linked folders have run, in order. */
  readonly rounds: RoundResult[] = [];
  #fleet: Fleet | undefined;
  #fetched: FetchResult | undefined;
  #isPullRecorded = false;
  /** The remotes' branches, as last fetched or pushed. */
  #tips = new Map<string, Oid>();
  readonly #linked = new Map<string, LinkedSyncResult>();
  /** What could not be imported, and what is not trusted. The key is an agent, or '' for the whole fleet. */
  readonly #importProblems = new Map<string, AgentProblem | undefined>();
  readonly #trustProblems = new Map<string, AgentProblem | undefined>();
  /** The key is a branch. */
  readonly #pushProblems = new Map<string, AgentProblem>();

  /** With `onlyAgents`, all other agents are skipped. */
  constructor(
    private readonly context: Context,
    private readonly root: string,
    private readonly onlyAgents?: readonly string[],
  ) {}

  /** What could not be fetched or sent. */
  get remoteProblems(): AgentProblem[] {
    return [...(this.#fetched?.problems ?? []), ...this.#pushProblems.values()];
  }

  get #failures(): AgentProblem[] {
    return [
      ...this.remoteProblems,
      ...[...this.#linked].flatMap(([agent, { problems }]) => problems.map((problem) => ({ ...problem, agent }))),
      ...[...this.#importProblems.values()].flatMap((problem) => problem ?? []),
    ];
  }

  get problems(): AgentProblem[] {
    const all = [...this.#failures, ...[...this.#trustProblems.values()].flatMap((problem) => problem ?? [])];
    return uniqueBy(all, ({ agent, message }) => `${agent} ${message}`);
  }

  /** Why main cannot be pushed. Without main, no deployment is pushed either. */
  get fleetRemoteProblem(): Problem | undefined {
    return this.#fetched?.problems.find(({ agent }) => agent === undefined) ?? this.#pushProblems.get(MAIN_BRANCH);
  }

  /** Whether the agent is a linked folder that has synced during this exchange. */
  isSyncedLocally(agent: string): boolean {
    return this.#linked.get(agent)?.round !== undefined;
  }

  get hasSyncedFolder(): boolean {
    return [...this.#linked.keys()].some((agent) => this.isSyncedLocally(agent));
  }

  /** The fleet as it was last read or edited. */
  get fleet(): Fleet {
    return (this.#fleet ??= Fleet.read(this.context, this.root));
  }

  /** With `onlyAgents`, keeps the recorded failures of other agents, and the time of the last full pull. */
  #recordFailures(fleet: Fleet, { unreachable }: FetchResult): void {
    const { onlyAgents } = this;
    const recorded = readLocalRecord(fleet).failures ?? [];
    const failures = [
      ...recorded.filter(({ agent }) => onlyAgents && agent !== undefined && !onlyAgents.includes(agent)),
      ...this.#failures.map(({ agent, message, next }) => ({ ...(agent && { agent }), message, next })),
    ];
    const isPull = !onlyAgents && !this.#isPullRecorded && unreachable.size === 0;
    this.#isPullRecorded ||= isPull;
    if (isPull || !isDeepStrictEqual(failures, recorded))
      updateLocalRecord(fleet, { failures, ...(isPull && { pulledAt: this.context.now().toISOString() }) });
  }

  /** Runs `work` under the fleet's lock, and then records the failures so far for the alerts. */
  edit<T>(work: (fleet: Fleet) => Promise<T>): Promise<T> {
    return Fleet.edit(this.context, this.root, async (fleet) => {
      this.#fleet = fleet;
      const result = await work(fleet);
      if (this.#fetched) this.#recordFailures(fleet, this.#fetched);
      return result;
    });
  }

  get #agents(): string[] {
    return Object.keys(this.fleet.config.agents).filter((agent) => this.onlyAgents?.includes(agent) ?? true);
  }

  #isReachable(address: string | undefined): address is string {
    return address !== undefined && this.#fetched !== undefined && !this.#fetched.unreachable.has(address);
  }

  /** Finds the branches on which the remote is ahead of a linked folder, for example after a restored backup or another machine's push. */
  async #findUnseenTips(agent: string): Promise<Map<string, Oid>> {
    const unseen = new Map<string, Oid>();
    const linked = this.#linked.get(agent);
    for (const branch of linked ? listReportBranches(agent) : []) {
      const tip = this.#tips.get(branch);
      if (tip && !(await this.fleet.store.contains(linked?.tips.get(branch), tip))) unseen.set(branch, tip);
    }
    return unseen;
  }

  async #runRounds(agents: readonly string[]): Promise<void> {
    for (const agent of agents) {
      const folder = getLinkedFolder(this.fleet, agent);
      if (!folder) continue;
      const synced = await syncLinkedAgent(this.fleet, agent, folder, await this.#findUnseenTips(agent));
      this.#linked.set(agent, synced);
      if (synced.round) this.rounds.push(synced.round);
    }
  }

  async #importReports(fleet: Fleet, agents: readonly string[]): Promise<void> {
    for (const agent of agents.filter((name) => Object.hasOwn(fleet.config.agents, name))) {
      const linked = this.#linked.get(agent);
      const tip = (linked?.tips ?? this.#tips).get(getAgentBranch(agent));
      if (!tip || (await this.#findUnseenTips(agent)).has(getAgentBranch(agent))) continue;
      const { logged, taken, failure } = await importReport(fleet, agent, tip, linked?.key);
      this.recordedCount += logged;
      this.taken.push(...taken);
      this.#importProblems.set(agent, failure);
      this.#trustProblems.set(agent, await findUntrustedSnapshot(fleet, agent));
    }
    this.#importProblems.set('', await catchProblem(() => closeVerifiedTasks(fleet)));
  }

  /** Syncs these linked folders and imports their reports, without contacting any remote. */
  async syncLinked(agents: readonly string[]): Promise<void> {
    if (agents.length === 0) return;
    await this.#runRounds(agents);
    await this.edit((fleet) => this.#importReports(fleet, agents));
  }

  /** Returns the linked agents that must sync again, because the remote had something new for them. */
  async #importFetched(fleet: Fleet): Promise<string[]> {
    const main = this.#tips.get(MAIN_BRANCH);
    if (main) this.merged = combineMergeResults([this.merged, await importRemoteMain(fleet, main)]);
    const unsignedEdits = await findUnsignedEdits(fleet);
    this.#trustProblems.set('', unsignedEdits && describeUnsignedEdits(unsignedEdits));
    const agentsBehind: string[] = [];
    for (const agent of this.#agents) {
      const [branch, linked] = [getDeployBranch(agent), this.#linked.get(agent)];
      const tip = this.#tips.get(branch);
      if (tip) await importDeployments(fleet, agent, tip);
      if (!linked) continue;
      const hasAll = linked.tips.get(branch) === (await fleet.store.readRef(getBranchRef(branch)));
      if (!hasAll || (await this.#findUnseenTips(agent)).size > 0) agentsBehind.push(agent);
    }
    await this.#importReports(fleet, this.#agents);
    return agentsBehind;
  }

  /** Fetches, syncs the linked folders, and imports the results. If a remote is slow, imports the linked folders first and runs `whileWaiting`. */
  async receive(whileWaiting?: () => Promise<unknown>): Promise<void> {
    const describeRemotes = (): string => JSON.stringify([...listBranchesByRemote(this.fleet, this.#agents)]);
    this.#fetched = undefined;
    this.#tips.clear();
    this.#pushProblems.clear();
    await this.edit(async () => undefined);
    const [before, agents] = [describeRemotes(), this.#agents];
    const fetching = fetchRemotes(this.fleet, agents);
    await this.#runRounds(agents);
    if (this.#linked.size > 0 && !(await settlesWithin(fetching, REMOTE_WAIT_MS))) {
      await this.edit((fleet) => this.#importReports(fleet, [...this.#linked.keys()]));
      await whileWaiting?.();
    }
    this.#fetched = await fetching;
    this.#tips = new Map(this.#fetched.tips);
    await this.syncLinked(await this.edit((fleet) => this.#importFetched(fleet)));
    // The merge can add agents from another computer, or change the remote.
    if (describeRemotes() !== before) await this.receive(whileWaiting);
  }

  /** Writes an agent's next deployment, if the agent can be reached. The caller must hold the fleet's lock. */
  async prepareDeployment(
    fleet: Fleet,
    agent: LoadedAgent,
    message: string,
    replacement?: Deployment,
  ): Promise<DeployBranchUpdate | undefined> {
    const { name } = agent.syncState;
    const [branch, address] = [getDeployBranch(name), getPublicRemote(fleet, name)];
    const isLocal = this.isSyncedLocally(name) || (!address && this.#linked.has(name));
    if (!isLocal && !this.#isReachable(address)) return undefined;
    let update: DeployBranchUpdate | undefined;
    const problem = await catchProblem(async () => {
      const tip = await appendDeployments(fleet, agent, this.#tips.get(branch), message, replacement);
      const isDelivered = isLocal && tip !== undefined && tip !== agent.deployTip;
      // For other agents the ref moves only after the push, so that it never uses a number that another computer has taken.
      if (isDelivered) {
        if (address) setUnpushed(fleet, name, true);
        await fleet.store.moveRef(getBranchRef(branch), agent.deployTip, tip);
      }
      update = { agent: name, address, tip, isDelivered };
    });
    if (problem) this.#pushProblems.set(branch, { ...problem, agent: name });
    return update;
  }

  /** Returns a problem if another computer pushed first. That is not a failure yet, because the next fetch resolves it. */
  async #pushAll(pushes: readonly (BranchPush & { readonly agent?: string })[]): Promise<Problem | undefined> {
    const due = pushes.filter(
      ({ address, branch, tip }) => this.#isReachable(address) && tip !== this.#tips.get(branch),
    );
    const failed = await pushBranches(this.fleet, due);
    for (const push of due) {
      const problem = failed.get(push);
      if (!problem) this.#tips.set(push.branch, push.tip);
      else if (problem.kind !== 'outdated') this.#pushProblems.set(push.branch, { ...problem, agent: push.agent });
    }
    if (failed.size > 0) await this.edit(async () => undefined);
    return [...failed.values()].find(({ kind }) => kind === 'outdated');
  }

  async push({ main, branches }: OutgoingUpdates): Promise<PushResult> {
    const isOnRemote = ({ agent, address, tip }: DeployBranchUpdate): boolean =>
      !address || tip === this.#tips.get(getDeployBranch(agent));
    const [remote, due] = [getFleetRemote(this.fleet), branches.filter((update) => !isOnRemote(update))];
    let outdated: Problem | undefined;
    if (main && remote && !this.fleetRemoteProblem)
      outdated = await this.#pushAll([{ address: remote, branch: MAIN_BRANCH, tip: main }]);
    if (!main || !this.fleetRemoteProblem)
      outdated ??= await this.#pushAll(
        due.flatMap(({ agent, address, tip }) =>
          address && tip ? { agent, address, branch: getDeployBranch(agent), tip } : [],
        ),
      );
    const pushed = due.filter(isOnRemote);
    if (pushed.length > 0)
      await this.edit(async (fleet) => {
        for (const { agent, tip } of pushed) if (tip) await recordPushedDeployment(fleet, agent, tip);
      });
    const names = (updates: readonly DeployBranchUpdate[]): string[] => updates.map(({ agent }) => agent);
    return { upToDate: names(branches.filter(isOnRemote)), pushed: names(pushed), outdated };
  }

  /** Pushes the reports of linked folders, but only once the remote has every deployment that a report can mention. */
  async pushReports(): Promise<void> {
    const pushes = [];
    for (const agent of this.#pushProblems.has(MAIN_BRANCH) ? [] : this.#agents) {
      const [address, tips] = [getPublicRemote(this.fleet, agent), this.#linked.get(agent)?.tips];
      if (!address || !tips) continue;
      const deployBranch = getDeployBranch(agent);
      const deliveredTip = tips.get(deployBranch);
      if (deliveredTip && !(await this.fleet.store.contains(this.#tips.get(deployBranch), deliveredTip))) continue;
      for (const [branch, tip] of tips) if (branch !== deployBranch) pushes.push({ agent, address, branch, tip });
    }
    await this.#pushAll(pushes);
  }
}
