import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import type { Deployment } from '../../../shared/sync/protocol/deployment.ts';
import type { Context } from '../../platform/context.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import { loadAgent } from '../agents/agent.ts';
import { hasUnpushedDeployment } from '../repository/records.ts';
import { changeSetting } from '../repository/settings.ts';
import { Exchange } from './exchange.ts';
import { ensureSignedTip } from './remote-main.ts';

/** The final deployment changes no files. It tells the machine that the agent is retired. */
function toFinalDeployment(last: Deployment): Deployment {
  return { ...last, number: last.number + 1, base: last.approved, verdicts: [], reopened: [], retired: true };
}

async function sendFinalDeployment(exchange: Exchange, name: string): Promise<void> {
  await exchange.receive();
  const { main, update } = await exchange.edit(async (fleet) => {
    // The final deployment contains no edits, so it can be sent without main while the fleet's remote is down.
    const tip = hasUnpushedDeployment(fleet, name) ? await ensureSignedTip(fleet) : undefined;
    const agent = await loadAgent(fleet, name);
    const final = agent.last && toFinalDeployment(agent.last);
    return { main: tip, update: final && (await exchange.prepareDeployment(fleet, agent, 'Retire', final)) };
  });
  if (update?.isDelivered) await exchange.syncLinked([name]);
  const outdated = update && (await exchange.push({ main, branches: [update] })).outdated;
  if (outdated) throw StewardError.from(outdated);
}

/** The agent's files and decisions stay in the fleet, so that it can be resumed later. */
export async function retireAgent(context: Context, root: string, name: string): Promise<Problem | undefined> {
  const exchange = new Exchange(context, root, [name]);
  getAgentConfig(exchange.fleet.config, name);
  const failure = await catchProblem(() => sendFinalDeployment(exchange, name));
  const main = await exchange.edit(async (fleet) => {
    await changeSetting(fleet, ['agents', name], undefined, `Retire ${name}`);
    return ensureSignedTip(fleet);
  });
  // Push main, or the steward's other computer would keep deploying to the agent.
  const { outdated } = await exchange.push({ main, branches: [] });
  const problem = failure ?? exchange.remoteProblems[0] ?? outdated;
  return (
    problem && {
      ...problem,
      message: `The agent’s machine or your other computer may not know that the agent is retired. ${problem.message}`,
      next: 'Fix that and deploy. Also stop `steward agent sync` on its machine yourself.',
    }
  );
}
