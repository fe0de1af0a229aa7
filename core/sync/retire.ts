import type { Problem } from '../../shared/errors.ts';
import { withSetting } from '../../shared/fleet/config-edit.ts';
import { CONFIG_FILE } from '../../shared/fleet/layout.ts';
import { attempt } from '../disk/errors.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { signingKeyOf } from '../fleet/key.ts';
import { vouchedTip } from '../fleet/pushed.ts';
import { undoable } from '../fleet/undo.ts';
import { remoteAt } from '../git/address.ts';
import { MAIN, refOf } from '../git/remote.ts';
import { loadAgent } from './agent.ts';
import { deployBranch } from './branches.ts';
import { writeChain } from './chain.ts';
import { fetchAgents } from './fetch.ts';
import { takeIn } from './pull.ts';
import { agentRemote, fleetRemote } from './routes.ts';

/** A last deployment that changes no file, and tells the machine to rest. */
async function tellMachine(fleet: Fleet, name: string, address: string): Promise<void> {
  const { store, context } = fleet;
  const fetched = await fetchAgents(fleet, [name]);
  await takeIn(fleet, fetched);
  const agent = await loadAgent(fleet, name);
  const { last, deployTip } = agent;
  if (!last) return;
  const farewell = { ...last, number: last.number + 1, base: last.approved, verdicts: [], reopened: [], retired: true };
  const tip = await writeChain(
    fleet,
    signingKeyOf(fleet),
    agent,
    fetched.tips.get(deployBranch(name)),
    'Retire',
    farewell,
  );
  if (!tip) return;
  await remoteAt(context, address).push(store, deployBranch(name), tip);
  await store.moveRef(refOf(deployBranch(name)), deployTip, tip);
}

/** Its files and decisions stay in the fleet, so that an undo, or adding the name again, goes on where it left off. */
export async function retire(fleet: Fleet, name: string): Promise<Problem | undefined> {
  const address = agentRemote(fleet, name);
  let untold = address ? await attempt(() => tellMachine(fleet, name, address)) : undefined;
  const config = withSetting(fleet.files[CONFIG_FILE] ?? '', ['agents', name], undefined);
  await fleet.change({ [CONFIG_FILE]: config }, undoable(`Retire ${name}`, 'edit'));
  // Or the steward's other computer would go on deploying to it.
  const main = fleetRemote(fleet);
  if (main)
    untold ??= await attempt(async () =>
      remoteAt(fleet.context, main).push(fleet.store, MAIN, await vouchedTip(fleet)),
    );
  return (
    untold && {
      ...untold,
      message: `Its machine, or your other computer, may not hear of it. ${untold.message}`,
      next: 'Deploy once that is mended, and stop `steward agent sync` on its machine yourself.',
    }
  );
}
