import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import { withReach } from '../../../shared/preview/boot/reach.ts';
import type { DeployProblem } from '../../../shared/preview/deploy/check.ts';
import { getDelivery, type Delivery, type FleetMergeResult } from '../../../shared/preview/deploy/delivery.ts';
import {
  getAgentPlanVersion,
  getPlanVersion,
  hashContentAfterSending,
  hashDeploymentContent,
} from '../../../shared/preview/deploy/version.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { buildNextDeployment, hasChangesToDeploy } from '../../../shared/sync/steward/next-deployment.ts';
import { getToday, type Context } from '../../platform/context.ts';
import { DEFAULT_DEPLOY_MESSAGE, loadAgents, type LoadedAgent } from '../agents/agent.ts';
import { clearDeployedDecisions, listUndeployedDecisions } from '../agents/decisions.ts';
import { getAgentRemote } from '../agents/remotes.ts';
import { describeConstraintMistakes, findAgentProblems } from '../preview/check.ts';
import { Fleet } from '../repository/fleet.ts';
import { checkNoSecret, createSecretError } from '../repository/secrets.ts';
import { loadSigningKey } from '../repository/signing.ts';
import { findUndeployedSecrets } from '../secrets/withheld.ts';
import { Exchange } from './exchange.ts';
import { describeUnsignedEdits, ensureSignedTip, findUnsignedEdits } from './remote-main.ts';
import type { AgentProblem, OutgoingUpdates } from './transfer.ts';

/** How many times to try if the steward's other computer keeps pushing first. */
const MAX_ATTEMPTS = 4;

export interface DeployOptions {
  readonly message?: string | undefined;
  readonly force?: boolean | undefined;
  /** The version of the plan that the steward saw. Only that plan is sent, and `force` overrides only its problems. */
  readonly version?: string | undefined;
}

interface AgentDeployResult extends Delivery {
  readonly name: string;
  /** Whether this run sent anything to the agent. */
  readonly sent: boolean;
  /** Whether something could not be sent to the agent. `problems` gives the reason. */
  readonly failed: boolean;
  /** False for an agent with neither a remote nor a linked folder. */
  readonly reachable: boolean;
}

export interface DeployResult extends FleetMergeResult {
  readonly agents: readonly AgentDeployResult[];
  /** The problems that --force overrode. */
  readonly forced: readonly string[];
  readonly problems: readonly AgentProblem[];
}

export const getAgentDelivery = ({ syncState, sent, reported }: LoadedAgent): Delivery =>
  getDelivery(sent.at(-1), reported?.snapshot, syncState.staleReason);

/** This check cannot be overridden. The machine would treat moved files as deleted, or write into somebody's code. */
function checkRuntimeLayoutUnchanged({ syncState: { name, config }, last }: LoadedAgent): void {
  const [before, now] = [getProfile(last?.runtime ?? config.runtime), getProfile(config.runtime)];
  if (before.runtime === now.runtime || !(before.codingAgent ?? now.codingAgent)) return;
  throw new StewardError(
    'refused',
    `Nothing was sent. ${name} was deployed to ${before.title}, and ${now.title} keeps its files in a different place.`,
    `Set its runtime back to ${before.runtime} in steward.yaml, and add a new agent for ${now.title}.`,
  );
}

/** For each agent, the problems that block a deployment unless it is forced. */
export function findDeployProblems(fleet: Fleet, agents: readonly LoadedAgent[]): Map<string, DeployProblem[]> {
  const mistakes = describeConstraintMistakes(fleet);
  return new Map(
    agents.map((agent) => {
      const { name } = agent.syncState;
      return [name, [...mistakes.map((message) => ({ agent: name, message })), ...findAgentProblems(fleet, agent)]];
    }),
  );
}

const hasUndeployedChanges = (fleet: Fleet, { syncState, last }: LoadedAgent): boolean =>
  hasChangesToDeploy(buildNextDeployment(syncState, fleet).deployment, last);

/** One run of `deploy`, which may need several attempts. */
class DeployRun {
  readonly sent = new Set<string>();
  readonly forced = new Set<string>();
  /** For each agent, the decisions in its deployment. They can be cleared once the remote has that deployment. */
  readonly #sentDecisions = new Map<string, readonly string[]>();
  /** Set by the first version check. For each agent, the two hashes that its next deployment may have: before sending, and after. */
  #allowedContents: ReadonlyMap<string, readonly string[]> | undefined;
  #isForceRecorded = false;

  constructor(
    private readonly exchange: Exchange,
    private readonly options: DeployOptions,
  ) {}

  /** The first sentence of an error message. */
  get #outcome(): string {
    return this.sent.size === 0
      ? 'Nothing was sent.'
      : `${formatList([...this.sent])} received the deployment, but nothing else was sent.`;
  }

  #checkVersion(
    fleet: Fleet,
    agents: readonly LoadedAgent[],
    problems: ReadonlyMap<string, readonly DeployProblem[]>,
  ): void {
    const { version } = this.options;
    if (version === undefined) return;
    const plans = agents.map(({ syncState }) => {
      const [{ name }, deployment] = [
        syncState,
        withReach(buildNextDeployment(syncState, fleet).deployment, syncState, fleet, getToday(fleet.context)),
      ];
      return { name, deployment, version: getAgentPlanVersion(deployment, problems.get(name) ?? []) };
    });
    const allowedContents = this.#allowedContents;
    const isAsShown = allowedContents
      ? plans.every(({ name, deployment }) => allowedContents.get(name)?.includes(hashDeploymentContent(deployment))) &&
        [...problems.values()].flat().every(({ message }) => this.forced.has(message))
      : getPlanVersion(plans) === version;
    if (!isAsShown)
      throw new StewardError(
        'outdated',
        `${this.#outcome} The plan has changed since it was shown, and is now version ${getPlanVersion(plans)}.`,
        'Review the new plan, then deploy again.',
      );
    this.#allowedContents ??= new Map(
      plans.map(({ name, deployment }) => [
        name,
        [hashDeploymentContent(deployment), hashContentAfterSending(deployment)],
      ]),
    );
  }

  /** Throws if anything blocks the deployment. Returns the deployment's message, which lists any overridden problems. */
  async #check(fleet: Fleet, agents: readonly LoadedAgent[]): Promise<string> {
    const { message = DEFAULT_DEPLOY_MESSAGE, force } = this.options;
    const unsignedEdits = await findUnsignedEdits(fleet);
    const unsigned = unsignedEdits && describeUnsignedEdits(unsignedEdits);
    if (unsigned) throw StewardError.from({ ...unsigned, message: `${this.#outcome} ${unsigned.message}` });
    const secrets = await findUndeployedSecrets(fleet, agents);
    if (secrets.length > 0) throw createSecretError(this.#outcome, secrets);
    agents.forEach(checkRuntimeLayoutUnchanged);

    const byAgent = findDeployProblems(fleet, agents);
    this.#checkVersion(fleet, agents, byAgent);
    const problems = [
      ...new Set([...describeConstraintMistakes(fleet), ...[...byAgent.values()].flat().map((each) => each.message)]),
    ];
    if (problems.length === 0) return message;
    if (!force)
      throw new StewardError(
        'refused',
        `${this.#outcome}\n${problems.join('\n')}`,
        'Fix these problems, or override them with --force. For a pin that is cut, `steward fit AGENT` offers fixes.',
      );
    for (const problem of problems) this.forced.add(problem);
    const fullMessage = `${message}\n\n${problems.map((problem) => `Overridden: ${problem}`).join('\n')}`;
    // Record the override on main too, so that other stewards and the fleet's history show it.
    if (!this.#isForceRecorded && agents.some((agent) => hasUndeployedChanges(fleet, agent))) {
      await fleet.commit(`Deploy with --force: ${fullMessage}`, { evenIfEmpty: true });
      this.#isForceRecorded = true;
    }
    return fullMessage;
  }

  /** Writes a deployment for each agent that can be reached, and delivers those for linked folders. */
  async write(): Promise<OutgoingUpdates> {
    const { exchange } = this;
    const outgoing = await exchange.edit(async (fleet) => {
      const agents = await loadAgents(fleet);
      const fullMessage = await this.#check(fleet, agents);
      const branches = [];
      for (const agent of agents) {
        const { name } = agent.syncState;
        const update = await exchange.prepareDeployment(fleet, agent, fullMessage);
        if (!update) continue;
        const decisions = listUndeployedDecisions(fleet, name).map(([decision]) => decision);
        this.#sentDecisions.set(name, decisions);
        if (update.isDelivered) this.sent.add(name);
        branches.push(update);
      }
      return { main: await ensureSignedTip(fleet), branches };
    });
    await exchange.syncLinked(outgoing.branches.flatMap(({ agent, isDelivered }) => (isDelivered ? agent : [])));
    return outgoing;
  }

  /** Returns a problem if the steward's other computer pushed first. */
  async push(outgoing: OutgoingUpdates): Promise<Problem | undefined> {
    const { exchange } = this;
    const { upToDate, pushed, outdated } = await exchange.push(outgoing);
    for (const agent of pushed) if (!exchange.isSyncedLocally(agent)) this.sent.add(agent);
    if (outdated) return outdated;
    const main = await exchange.edit(async (fleet) => {
      // If a decision was made during the push, keep all of that agent's decisions. The next deployment clears them.
      const finishedAgents = upToDate.filter((agent) =>
        listUndeployedDecisions(fleet, agent).every(([name]) => this.#sentDecisions.get(agent)?.includes(name)),
      );
      await clearDeployedDecisions(fleet, finishedAgents);
      return ensureSignedTip(fleet);
    });
    return (await exchange.push({ main, branches: [] })).outdated;
  }
}

/**
 * Commits the fleet, merges and pushes main, and sends each agent its changes.
 * Linked folders get their deployment even if the remote is down.
 */
export async function deploy(context: Context, root: string, options: DeployOptions): Promise<DeployResult> {
  await checkNoSecret('That message', options.message);
  await Fleet.edit(context, root, async (fleet) => {
    loadSigningKey(fleet);
    await fleet.commit(options.message);
  });
  const exchange = new Exchange(context, root);
  const run = new DeployRun(exchange, options);
  const stopIfDown = (): void => {
    const remoteProblem = exchange.fleetRemoteProblem;
    if (remoteProblem && !exchange.hasSyncedFolder && run.sent.size === 0)
      throw StewardError.from({ ...remoteProblem, message: `${remoteProblem.message} Nothing was sent to any agent.` });
  };
  for (let attempt = 1; ; attempt++) {
    await exchange.receive(() => run.write());
    stopIfDown();
    const outdated = await run.push(await run.write());
    stopIfDown();
    if (!outdated) break;
    if (attempt === MAX_ATTEMPTS) throw StewardError.from(outdated);
  }
  await exchange.pushReports();

  const fleet = Fleet.read(context, root);
  const { problems } = exchange;
  const agents = (await loadAgents(fleet)).map((agent): AgentDeployResult => {
    const { name } = agent.syncState;
    const sent = run.sent.has(name);
    const isAffected = problems.some((problem) => (problem.agent ?? name) === name);
    return {
      name,
      ...getAgentDelivery(agent),
      sent,
      failed: !sent && isAffected && hasUndeployedChanges(fleet, agent),
      reachable: getAgentRemote(fleet, name) !== undefined,
    };
  });
  return { agents, ...exchange.merged, forced: [...run.forced], problems };
}
