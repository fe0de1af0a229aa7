import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { listed } from '../../../shared/base/text/wording.ts';
import type { Fault } from '../../../shared/preview/deploy/check.ts';
import { deliveryOf, type Delivery, type Merged } from '../../../shared/preview/deploy/delivery.ts';
import { agentVersion, contentOf, contentOnceSent, planVersion } from '../../../shared/preview/deploy/version.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import { saysAnythingNew, unsentFor } from '../../../shared/sync/steward/steward.ts';
import type { Context } from '../../platform/context.ts';
import { DEFAULT_DEPLOY_MESSAGE, loadAgents, type Agent } from '../agents/agent.ts';
import { clearDecisions, decisionsOf } from '../agents/decisions.ts';
import { agentRemote } from '../agents/routes.ts';
import { constraintFaults, faultsFor } from '../preview/check.ts';
import { Fleet } from '../repository/fleet.ts';
import { signingKeyOf } from '../repository/key.ts';
import { checkNoSecret, secretRefusal } from '../repository/secrets.ts';
import { undeployedSecrets } from '../secrets/undeployed.ts';
import { Exchange } from './exchange.ts';
import type { AgentProblem } from './fetch.ts';
import type { Outgoing } from './push.ts';
import { pushedProblem, pushedTo, vouchedTip } from './pushed.ts';

/** How many times to try if the steward's other computer keeps pushing first. */
const MOST_TRIES = 4;

export interface DeployOptions {
  readonly message?: string | undefined;
  readonly force?: boolean | undefined;
  /** The version of the plan that the steward saw. Only that plan is sent, and `force` overrides only its problems. */
  readonly version?: string | undefined;
}

export interface Deployed extends Delivery {
  readonly name: string;
  /** Whether this run sent anything to the agent. */
  readonly sent: boolean;
  /** Whether something could not be sent to the agent. `problems` gives the reason. */
  readonly failed: boolean;
  /** False for an agent with neither a remote nor a linked folder. */
  readonly reachable: boolean;
}

export interface DeployResult extends Merged {
  readonly agents: readonly Deployed[];
  /** The problems that --force overrode. */
  readonly forced: readonly string[];
  readonly problems: readonly AgentProblem[];
}

export const deliveryTo = ({ standing, sent, reported }: Agent): Delivery =>
  deliveryOf(sent.at(-1)?.number ?? 0, reported?.snapshot, standing.unheard);

/** This check cannot be overridden. The machine would treat moved files as deleted, or write into somebody's code. */
function checkSamePlace({ standing: { name, config }, last }: Agent): void {
  const [before, now] = [profileFor(last?.runtime ?? config.runtime), profileFor(config.runtime)];
  if (before.runtime === now.runtime || !(before.rooted ?? now.rooted)) return;
  throw new StewardError(
    'refused',
    `Nothing was sent. ${name} was deployed to ${before.title}, and ${now.title} keeps its files elsewhere.`,
    `Set its runtime back to ${before.runtime} in steward.yaml, and add a new agent for ${now.title}.`,
  );
}

/** For each agent, the problems that block a deployment unless it is forced. */
export function deployFaults(fleet: Fleet, agents: readonly Agent[]): Map<string, Fault[]> {
  const shared = constraintFaults(fleet);
  return new Map(
    agents.map((agent) => {
      const { name } = agent.standing;
      return [name, [...shared.map((message) => ({ agent: name, message })), ...faultsFor(fleet, agent)]];
    }),
  );
}

const hasNews = (fleet: Fleet, { standing, last }: Agent): boolean =>
  saysAnythingNew(unsentFor(standing, fleet).deployment, last);

/** One run of `deploy`, which may need several attempts. */
class Deploying {
  readonly sent = new Set<string>();
  readonly forced = new Set<string>();
  /** For each agent, the decisions in its deployment. They can be cleared once the remote has that deployment. */
  readonly #carried = new Map<string, readonly string[]>();
  /** Set after the version check. For each agent, the two allowed contents of its next deployment: before sending, and after. */
  #agreed: ReadonlyMap<string, readonly string[]> | undefined;
  #isForceRecorded = false;

  constructor(
    private readonly exchange: Exchange,
    private readonly options: DeployOptions,
  ) {}

  /** The first sentence of an error message. */
  get #outcome(): string {
    return this.sent.size === 0 ? 'Nothing was sent.' : `${listed([...this.sent])} got it, and nothing else was sent.`;
  }

  #checkVersion(fleet: Fleet, agents: readonly Agent[], faults: ReadonlyMap<string, readonly Fault[]>): void {
    const { version } = this.options;
    if (version === undefined) return;
    const plans = agents.map(({ standing }) => {
      const [{ name }, { deployment }] = [standing, unsentFor(standing, fleet)];
      return { name, deployment, version: agentVersion(deployment, faults.get(name) ?? []) };
    });
    const agreed = this.#agreed;
    const isAsShown = agreed
      ? plans.every(({ name, deployment }) => agreed.get(name)?.includes(contentOf(deployment))) &&
        [...faults.values()].flat().every(({ message }) => this.forced.has(message))
      : planVersion(plans) === version;
    if (!isAsShown)
      throw new StewardError(
        'outdated',
        `${this.#outcome} The plan has changed since it was shown, and is now version ${planVersion(plans)}.`,
        'Look at it again, then deploy.',
      );
    this.#agreed ??= new Map(
      plans.map(({ name, deployment }) => [name, [contentOf(deployment), contentOnceSent(deployment)]]),
    );
  }

  /** Throws if anything blocks the deployment. Returns the deployment's message, which lists any overridden problems. */
  async #check(fleet: Fleet, agents: readonly Agent[]): Promise<string> {
    const { message = DEFAULT_DEPLOY_MESSAGE, force } = this.options;
    const pushed = await pushedTo(fleet);
    if (pushed)
      throw StewardError.from({
        ...pushedProblem(pushed),
        message: `${this.#outcome} ${pushedProblem(pushed).message}`,
      });
    const secrets = await undeployedSecrets(fleet, agents);
    if (secrets.length > 0) throw secretRefusal(this.#outcome, secrets);
    agents.forEach(checkSamePlace);

    const byAgent = deployFaults(fleet, agents);
    this.#checkVersion(fleet, agents, byAgent);
    const faults = [
      ...new Set([...constraintFaults(fleet), ...[...byAgent.values()].flat().map((each) => each.message)]),
    ];
    if (faults.length === 0) return message;
    if (!force)
      throw new StewardError(
        'refused',
        `${this.#outcome}\n${faults.join('\n')}`,
        'Mend that, or override it with --force. For a pin that is cut, `steward fit AGENT` offers fixes.',
      );
    for (const fault of faults) this.forced.add(fault);
    const label = `${message}\n\n${faults.map((fault) => `Forced past: ${fault}`).join('\n')}`;
    // Record the override on main too, so that other stewards and the fleet's history show it.
    if (!this.#isForceRecorded && agents.some((agent) => hasNews(fleet, agent))) {
      await fleet.commit(`Deploy with --force: ${label}`, { evenIfEmpty: true });
      this.#isForceRecorded = true;
    }
    return label;
  }

  /** Writes a deployment for each agent that can be reached, and delivers those for linked folders. */
  async write(): Promise<Outgoing> {
    const { exchange } = this;
    const outgoing = await exchange.edit(async (fleet) => {
      const agents = await loadAgents(fleet);
      const label = await this.#check(fleet, agents);
      const chains = [];
      for (const agent of agents) {
        const { name } = agent.standing;
        const chain = await exchange.writeChain(fleet, agent, label);
        if (!chain) continue;
        this.#carried.set(
          name,
          decisionsOf(fleet, name).map(([decision]) => decision),
        );
        if (chain.isDelivered) this.sent.add(name);
        chains.push(chain);
      }
      return { main: await vouchedTip(fleet), chains };
    });
    await exchange.syncLinked(outgoing.chains.flatMap(({ agent, isDelivered }) => (isDelivered ? agent : [])));
    return outgoing;
  }

  /** Returns a problem if the steward's other computer pushed first. */
  async push(outgoing: Outgoing): Promise<Problem | undefined> {
    const { exchange } = this;
    const { arrived, pushed, outdated } = await exchange.push(outgoing);
    for (const agent of pushed) if (!exchange.isLinked(agent)) this.sent.add(agent);
    if (outdated) return outdated;
    const main = await exchange.edit(async (fleet) => {
      // If a decision was made during the push, keep all of that agent's decisions. The next deployment clears them.
      const done = arrived.filter((agent) =>
        decisionsOf(fleet, agent).every(([name]) => this.#carried.get(agent)?.includes(name)),
      );
      await clearDecisions(fleet, done);
      return vouchedTip(fleet);
    });
    return (await exchange.push({ main, chains: [] })).outdated;
  }
}

/**
 * Commits the fleet, merges and pushes main, and sends each agent its changes.
 * Linked folders get their deployment even if the remote is down.
 */
export async function deploy(context: Context, root: string, options: DeployOptions): Promise<DeployResult> {
  await checkNoSecret('That message', options.message);
  await Fleet.edit(context, root, async (fleet) => {
    signingKeyOf(fleet);
    await fleet.commit(options.message);
  });
  const exchange = new Exchange(context, root);
  const deploying = new Deploying(exchange, options);
  const stopIfDown = (): void => {
    const down = exchange.fleetRemoteProblem;
    if (down && !exchange.hasLinked && deploying.sent.size === 0)
      throw StewardError.from({ ...down, message: `${down.message} Nothing was sent, to any agent.` });
  };
  for (let tries = 1; ; tries++) {
    await exchange.receive(() => deploying.write());
    stopIfDown();
    const outdated = await deploying.push(await deploying.write());
    stopIfDown();
    if (!outdated) break;
    if (tries === MOST_TRIES) throw StewardError.from(outdated);
  }
  await exchange.pushReports();

  const fleet = Fleet.read(context, root);
  const { problems } = exchange;
  const agents = (await loadAgents(fleet)).map((agent): Deployed => {
    const { name } = agent.standing;
    const sent = deploying.sent.has(name);
    const isAffected = problems.some((problem) => (problem.agent ?? name) === name);
    return {
      name,
      ...deliveryTo(agent),
      sent,
      failed: !sent && isAffected && hasNews(fleet, agent),
      reachable: agentRemote(fleet, name) !== undefined,
    };
  });
  return { agents, ...exchange.merged, forced: [...deploying.forced], problems };
}
