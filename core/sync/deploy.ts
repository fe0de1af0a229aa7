import { profileFor } from '../../shared/boot/runtimes.ts';
import { problemOf, StewardError } from '../../shared/errors.ts';
import { deliveryOf, type Delivery, type Merged } from '../../shared/sync/delivery.ts';
import { saysAnythingNew, unsentFor } from '../../shared/sync/steward.ts';
import type { Context } from '../context.ts';
import { attempt } from '../disk/errors.ts';
import { constraintFaults, faultsFor } from '../fleet/check.ts';
import { Fleet } from '../fleet/fleet.ts';
import { signingKeyOf } from '../fleet/key.ts';
import { allMerged } from '../fleet/merge-main.ts';
import { pushedProblem, pushedTo, vouchedTip } from '../fleet/pushed.ts';
import { linkOf } from '../fleet/records.ts';
import { remoteAt } from '../git/address.ts';
import { MAIN, refOf } from '../git/remote.ts';
import { checkNoSecret, secretRefusal, undeployedSecrets } from '../secrets/fleet.ts';
import { loadAgent, loadAgents, type Agent } from './agent.ts';
import { deployBranch } from './branches.ts';
import { clearDecisions, writeChain } from './chain.ts';
import { fetchAgents, type AgentProblem } from './fetch.ts';
import type { SigningKey } from './keys.ts';
import { takeIn } from './pull.ts';
import { agentRemote, fleetRemote } from './routes.ts';

/** How often to start over when the steward's other computer gets to the remote first. */
const MOST_TRIES = 4;

export interface DeployOptions {
  readonly message?: string | undefined;
  readonly force?: boolean | undefined;
}

export interface Deployed extends Delivery {
  readonly name: string;
  /** Whether this run sent it anything. */
  readonly sent: boolean;
  /** False for an agent with neither a remote nor a linked folder. */
  readonly reachable: boolean;
}

export interface DeployResult extends Merged {
  readonly agents: readonly Deployed[];
  /** The faults that --force overrode. */
  readonly forced: readonly string[];
  readonly problems: readonly AgentProblem[];
}

export const deliveryTo = ({ sent, reported }: Agent): Delivery =>
  deliveryOf(sent.at(-1)?.number ?? 0, reported?.snapshot);

/** No override: the machine would take files that have only moved for deleted, or write into somebody's code. */
function checkSamePlace({ standing: { name, config }, last }: Agent): void {
  const [before, now] = [profileFor(last?.runtime ?? config.runtime), profileFor(config.runtime)];
  if (before.runtime === now.runtime || !(before.rooted ?? now.rooted)) return;
  throw new StewardError(
    'refused',
    `Nothing was sent. ${name} was deployed to ${before.title}, and ${now.title} keeps its files elsewhere.`,
    `Set its runtime back to ${before.runtime} in steward.yaml, and add a new agent for ${now.title}.`,
  );
}

/** What the tries so far have done: the agents sent to, the files merged in, and the faults overridden. */
type Progress = Readonly<Record<'sent' | 'forced', Set<string>> & { merged: Merged[] }>;

async function tryToDeploy(
  fleet: Fleet,
  key: SigningKey,
  { message = 'Deploy', force }: DeployOptions,
  { sent, merged, forced }: Progress,
): Promise<AgentProblem[]> {
  const { context, store } = fleet;
  const fetched = await fetchAgents(fleet);
  const main = fleetRemote(fleet);
  const down = main && fetched.unreachable.get(main);
  if (down) throw StewardError.from({ ...down, message: `${down.message} Nothing was sent, to any agent.` });
  const known = Object.keys(fleet.config.agents).length;
  const taken = await takeIn(fleet, fetched);
  const problems = [...taken.problems];
  merged.push(taken);
  if (Object.keys(fleet.config.agents).length > known)
    throw new StewardError('outdated', 'Another computer added an agent.', 'Try again.');

  const pushed = await pushedTo(fleet);
  if (pushed)
    throw StewardError.from({
      ...pushedProblem(pushed),
      message: `Nothing was sent. ${pushedProblem(pushed).message}`,
    });

  const agents = await loadAgents(fleet);
  const secrets = await undeployedSecrets(fleet, agents);
  if (secrets.length > 0) throw secretRefusal('Nothing was sent.', secrets);
  agents.forEach(checkSamePlace);
  const faults = [
    ...new Set([
      ...constraintFaults(fleet),
      ...agents.flatMap((agent) => faultsFor(fleet, agent).map((fault) => fault.message)),
    ]),
  ];
  if (faults.length > 0 && !force)
    throw new StewardError(
      'refused',
      `Nothing was sent.\n${faults.join('\n')}`,
      'Mend that, or override it with --force. For a pin that is cut, `steward fit AGENT` offers fixes.',
    );
  const label =
    faults.length > 0 ? `${message}\n\n${faults.map((fault) => `Forced past: ${fault}`).join('\n')}` : message;
  const isNew = ({ standing, last }: Agent): boolean => saysAnythingNew(unsentFor(standing, fleet).deployment, last);
  // On main too, where the other stewards and the fleet's history see it.
  if (faults.length > 0 && forced.size === 0 && agents.some(isNew))
    await fleet.commit(`Deploy with --force: ${label}`, { evenIfEmpty: true });
  for (const fault of faults) forced.add(fault);

  let pushedMain = fetched.tips.get(MAIN);
  const pushMain = async (): Promise<void> => {
    const head = await vouchedTip(fleet);
    if (main && head !== pushedMain) await remoteAt(context, main).push(store, MAIN, head);
    pushedMain = head;
  };
  await pushMain();

  const done: string[] = [];
  for (const agent of agents) {
    const { name } = agent.standing;
    const address = agentRemote(fleet, name);
    if (!address || fetched.unreachable.has(address)) continue;
    const remoteTip = fetched.tips.get(deployBranch(name));
    const problem = await attempt(async () => {
      const tip = await writeChain(fleet, key, agent, remoteTip, label);
      if (!tip || tip === remoteTip) return;
      context.progress(`Sending to ${name}…`);
      // The local ref moves only after the push, so that it never claims a number that another computer has taken.
      await remoteAt(context, address).push(store, deployBranch(name), tip);
      await store.moveRef(refOf(deployBranch(name)), agent.deployTip, tip);
      sent.add(name);
    });
    if (problem?.kind === 'outdated') throw StewardError.from(problem);
    if (problem) problems.push({ ...problem, agent: name });
    else done.push(name);
  }
  await clearDecisions(fleet, done);

  const linked = [...sent].filter((name) => linkOf(fleet, name));
  if (linked.length > 0) problems.push(...(await takeIn(fleet, await fetchAgents(fleet, linked))).problems);
  await pushMain();
  return [...new Map(problems.map((problem) => [`${problem.agent} ${problem.message}`, problem])).values()];
}

/** Commits the fleet, merges and pushes main, and sends each agent whatever is new for it. */
export function deploy(context: Context, root: string, options: DeployOptions): Promise<DeployResult> {
  return Fleet.edit(context, root, async (fleet) => {
    const key = signingKeyOf(fleet);
    await checkNoSecret('That message', options.message);
    await fleet.commit(options.message);
    const [sent, forced] = [new Set<string>(), new Set<string>()];
    const merged: Merged[] = [];
    let problems: AgentProblem[] | undefined;
    for (let tries = 1; !problems; tries++) {
      try {
        problems = await tryToDeploy(fleet, key, options, { sent, merged, forced });
      } catch (error) {
        if (problemOf(error).kind !== 'outdated' || tries === MOST_TRIES) throw error;
      }
    }

    const agents: Deployed[] = [];
    for (const name of Object.keys(fleet.config.agents)) {
      agents.push({
        name,
        ...deliveryTo(await loadAgent(fleet, name)),
        sent: sent.has(name),
        reachable: agentRemote(fleet, name) !== undefined,
      });
    }
    return { agents, ...allMerged(merged), forced: [...forced], problems };
  });
}
