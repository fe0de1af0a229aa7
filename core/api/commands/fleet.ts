import { z } from 'zod';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { profileFor, specOf } from '../../../shared/runtimes/runtimes.ts';
import { BLOCK_MODES } from '../../../shared/sync/boot-block/block.ts';
import { agentConfig, specIn } from '../../../shared/sync/fleet/config.ts';
import { blockFilesIn, spelledAsIn } from '../../../shared/sync/fleet/named-files.ts';
import { sharedNameOf } from '../../../shared/sync/fleet/render.ts';
import { checkFleet } from '../../fleet/monitoring/check-fleet.ts';
import { actionsFrom, type Action } from '../../fleet/repository/actions.ts';
import { checkFleetOutside } from '../../fleet/repository/apart.ts';
import { Fleet, fleetFolder } from '../../fleet/repository/fleet.ts';
import { exportedKey, heldKeyOf } from '../../fleet/repository/key.ts';
import { changeSetting, readSettings, saveSettings } from '../../fleet/repository/settings.ts';
import { fleetStore } from '../../fleet/repository/store.ts';
import { undo } from '../../fleet/review/undo.ts';
import { addAgent, checkAgentName, type NewAgent } from '../../fleet/setup/add-agent.ts';
import { cloneFleet } from '../../fleet/setup/clone.ts';
import { createFleet, prepareRemote } from '../../fleet/setup/create.ts';
import { retiredAgents } from '../../fleet/setup/retired.ts';
import { Exchange } from '../../fleet/sync/exchange.ts';
import { pull } from '../../fleet/sync/pull.ts';
import { typedPath, type Context } from '../../platform/context.ts';
import { attempt } from '../../platform/disk/errors.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { checkAddress, remoteAt } from '../../platform/git/address.ts';
import { MAIN, refOf } from '../../platform/git/remote.ts';
import { createSample } from '../sample/create.ts';
import { command } from './command.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const root = z.string();
const newAgent = {
  name: z.string(),
  from: z.string().optional(),
  runtime: z.string().optional(),
  home: z.string().optional(),
  link: z.boolean().optional(),
  resume: z.boolean().optional(),
};
const rate = z.number().nonnegative().optional();
const ratesSchema = z.object({ price: rate, startsPerDay: rate });
const actionKind = z.enum(['decision', 'edit']).optional();

/** A remote that is down now may be up later, so a failure is only a warning. */
const probe = (fleet: Fleet, address: string): Promise<Problem | undefined> =>
  attempt(() => remoteAt(fleet.context, address).fetch(fleet.store, []));

async function addAndSync(
  context: Context,
  folder: string,
  agent: NewAgent,
): Promise<Awaited<ReturnType<typeof addAgent>> & { problems: readonly Problem[] }> {
  const added = await addAgent(context, folder, { ...agent, from: agent.from && typedPath(context, agent.from) });
  const exchange = new Exchange(context, folder);
  if (added.linked) await exchange.syncLinked([added.name]);
  return { ...added, problems: exchange.problems };
}

export const fleetCommands = {
  'fleet.create': command(
    z.object({ folder: z.string(), remote: z.string().optional() }),
    async (context, { folder, remote }) => ({
      root: await createFleet(context, typedPath(context, folder), { remote }),
    }),
  ),

  'fleet.clone': command(
    z.object({ remote: z.string(), folder: z.string(), key: z.string().optional() }),
    async (context, input) => {
      const folder = await cloneFleet(
        context,
        input.remote,
        typedPath(context, input.folder),
        input.key === undefined ? undefined : exportedKey(typedPath(context, input.key)),
      );
      const { problems } = await pull(context, folder);
      return { root: folder, hasKey: heldKeyOf(Fleet.read(context, folder)) !== undefined, problems };
    },
  ),

  'fleet.sample': command(z.object({ folder: z.string() }), async (context, { folder }) => ({
    root: await createSample(context, folder),
  })),

  'fleet.addAgent': command(z.object({ root, ...newAgent }), (context, input) =>
    addAndSync(context, input.root, input),
  ),

  'fleet.retired': fleetQuery({}, async (fleet) => ({ agents: await retiredAgents(fleet) })),

  /** Adds an open folder to a fleet as a linked agent. Creates the fleet if it does not exist. */
  'fleet.link': command(
    z.object({ root, name: z.string(), from: z.string(), runtime: z.string() }),
    async (context, input) => {
      checkAgentName(input.name);
      const typed = typedPath(context, input.root);
      checkFleetOutside(context, typed, typedPath(context, input.from));
      const folder = isFleet(typed) ? typed : await createFleet(context, typed);
      return { root: folder, ...(await addAndSync(context, folder, { ...input, link: true })) };
    },
  ),

  'fleet.readSettings': command(z.object({ root }), (_, input) => readSettings(input.root)),

  'fleet.saveSettings': command(z.object({ root, seen: z.string(), text: z.string() }), (context, input) =>
    saveSettings(context, input.root, input.seen, input.text),
  ),

  'fleet.setRemote': command(
    z.object({ root, remote: z.string().nullable(), agent: z.string().optional() }),
    async (context, { agent, ...input }) => {
      const [fleet, remote] = await Fleet.edit(context, input.root, async (edited) => {
        const address = input.remote === null ? undefined : checkAddress(context, input.remote, edited.root);
        if (address) await prepareRemote(address);
        if (agent !== undefined) agentConfig(edited.config, agent);
        const message = `${address ? 'Set' : 'Remove'} the remote${agent === undefined ? '' : ` of ${agent}`}`;
        await changeSetting(edited, [...(agent === undefined ? [] : ['agents', agent]), 'remote'], address, message);
        return [edited, address] as const;
      });
      return { remote, warning: remote ? await probe(fleet, remote) : undefined };
    },
  ),

  'fleet.setRuntime': fleetEdit({ agent: z.string(), runtime: z.string() }, async (fleet, input) => {
    agentConfig(fleet.config, input.agent);
    const runtime = specOf(profileFor(specIn(fleet.config, input.runtime)));
    await changeSetting(fleet, ['agents', input.agent, 'runtime'], runtime, `Set ${input.agent} to ${runtime}`);
    return { runtime };
  }),

  'fleet.setRates': fleetEdit({ agent: z.string(), ...ratesSchema.shape }, async (fleet, { agent, ...input }) => {
    const rates = ratesSchema.parse(input);
    agentConfig(fleet.config, agent);
    await changeSetting(
      fleet,
      ['agents', agent, 'cost'],
      Object.keys(rates).length > 0 ? rates : undefined,
      `Set what ${agent}’s starts cost`,
    );
    return rates;
  }),

  'fleet.check': fleetQuery({}, checkFleet),

  'fleet.setBlockMode': fleetEdit(
    { path: z.string(), mode: z.enum(BLOCK_MODES) },
    async (fleet, { path: given, mode }) => {
      const path = spelledAsIn(blockFilesIn(fleet.files), sharedNameOf(given));
      if (!path)
        throw new StewardError('missing', `No shared file is called ${given}.`, 'Save it under shared/ first.');
      await changeSetting(fleet, ['boot', path], mode, `Set ${path} to ${mode} in the boot block`);
      return { mode };
    },
  ),

  /** The newest actions that can be undone, or have been. */
  'fleet.actions': command(
    z.object({ root, most: z.number().int().positive(), kind: actionKind }),
    async (_context, input) => {
      const store = fleetStore(fleetFolder(input.root));
      const actions: Action[] = [];
      for await (const action of actionsFrom(store, await store.readRef(refOf(MAIN)))) {
        if (action.kind !== (input.kind ?? action.kind)) continue;
        if (actions.length === input.most) return { actions, more: true };
        actions.push(action);
      }
      return { actions, more: false };
    },
  ),

  'fleet.undo': fleetEdit(
    {
      id: z
        .string()
        .regex(/^[\da-f]{7,40}$/, 'That is no action’s id: `steward undo --list` shows them')
        .optional(),
      kind: actionKind,
    },
    async (fleet, input) => ({ undone: await undo(fleet, input) }),
  ),
};
