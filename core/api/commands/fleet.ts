import { z } from 'zod';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { describeMethods, selectChanges } from '../../../shared/review/history/origin.ts';
import { formatRuntimeSpec, getProfile } from '../../../shared/runtimes/runtimes.ts';
import { BLOCK_MODES } from '../../../shared/sync/boot-block/block.ts';
import { getAgentConfig, resolveRuntimeSpec } from '../../../shared/sync/fleet/config.ts';
import { listBlockFiles, resolveNameCase } from '../../../shared/sync/fleet/file-references.ts';
import { getSharedName } from '../../../shared/sync/fleet/render.ts';
import { checkFleetOutsideWorkspace } from '../../agent/workspace/separation.ts';
import { readAddedDecisions } from '../../fleet/agents/decisions.ts';
import { checkFleet } from '../../fleet/monitoring/check-fleet.ts';
import { walkUndoableActions, type UndoableAction } from '../../fleet/repository/actions.ts';
import { Fleet, resolveFleetFolder } from '../../fleet/repository/fleet.ts';
import { openFleetStore } from '../../fleet/repository/git-folder.ts';
import { changeSetting, readSettings, saveSettings } from '../../fleet/repository/settings.ts';
import { loadExportedKey, tryLoadSigningKey } from '../../fleet/repository/signing.ts';
import { undoAction } from '../../fleet/review/undo.ts';
import {
  addAgent,
  checkAgentName,
  newAgentSchema,
  type AddedAgent,
  type NewAgent,
} from '../../fleet/setup/add-agent.ts';
import { cloneFleet } from '../../fleet/setup/clone.ts';
import { createFleet, prepareRemote } from '../../fleet/setup/create.ts';
import { listRetiredAgents } from '../../fleet/setup/retired.ts';
import { Exchange } from '../../fleet/sync/exchange.ts';
import { pull } from '../../fleet/sync/pull.ts';
import { resolveUserPath, type Context } from '../../platform/context.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { openRemote, parseRemoteAddress } from '../../platform/git/address.ts';
import { getBranchRef, MAIN_BRANCH } from '../../platform/git/remote.ts';
import { createSample } from '../sample/create.ts';
import { command } from './command.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const root = z.string();
const rate = z.number().nonnegative().optional();
const ratesSchema = z.object({ price: rate, startsPerDay: rate });
const actionId = z.string().regex(/^[\da-f]{7,40}$/, 'That is not an action id: `steward undo --list` shows them');
const actionKind = z.enum(['decision', 'edit']).optional();

/** A remote that is down now may be up later, so a failure is only a warning. */
const probeRemote = (fleet: Fleet, address: string): Promise<Problem | undefined> =>
  catchProblem(() => openRemote(fleet.context, address).fetch(fleet.store, []));

async function addAndSync(
  context: Context,
  folder: string,
  agent: NewAgent,
): Promise<AddedAgent & { problems: readonly Problem[] }> {
  const added = await addAgent(context, folder, { ...agent, from: agent.from && resolveUserPath(context, agent.from) });
  const exchange = new Exchange(context, folder);
  if (added.linked) await exchange.syncLinked([added.name]);
  return { ...added, problems: exchange.problems };
}

export const fleetCommands = {
  'fleet.create': command(
    z.object({ folder: z.string(), remote: z.string().optional() }),
    async (context, { folder, remote }) => ({
      root: await createFleet(context, resolveUserPath(context, folder), { remote }),
    }),
  ),

  'fleet.clone': command(
    z.object({ remote: z.string(), folder: z.string(), key: z.string().optional() }),
    async (context, input) => {
      const key = input.key === undefined ? undefined : loadExportedKey(resolveUserPath(context, input.key));
      const folder = await cloneFleet(context, input.remote, resolveUserPath(context, input.folder), key);
      const { problems } = await pull(context, folder);
      return { root: folder, hasKey: tryLoadSigningKey(Fleet.read(context, folder)) !== undefined, problems };
    },
  ),

  'fleet.sample': command(z.object({ folder: z.string() }), async (context, { folder }) => ({
    root: await createSample(context, folder),
  })),

  'fleet.addAgent': command(newAgentSchema.extend({ root }), (context, input) =>
    addAndSync(context, input.root, input),
  ),

  'fleet.retired': fleetQuery({}, async (fleet) => ({ agents: await listRetiredAgents(fleet) })),

  /** Adds an open folder to a fleet as a linked agent. Creates the fleet if it does not exist. */
  'fleet.link': command(
    z.object({ root, name: z.string(), from: z.string(), runtime: z.string() }),
    async (context, input) => {
      checkAgentName(input.name);
      const givenFolder = resolveUserPath(context, input.root);
      checkFleetOutsideWorkspace(context, givenFolder, resolveUserPath(context, input.from));
      const folder = isFleet(givenFolder) ? givenFolder : await createFleet(context, givenFolder);
      return { root: folder, ...(await addAndSync(context, folder, { ...input, link: true })) };
    },
  ),

  'fleet.readSettings': command(z.object({ root }), (_, input) => readSettings(input.root)),

  'fleet.saveSettings': command(z.object({ root, seen: z.string(), text: z.string() }), saveSettings),

  'fleet.setRemote': command(
    z.object({ root, remote: z.string().nullable(), agent: z.string().optional() }),
    async (context, { agent, ...input }) => {
      const [fleet, remote] = await Fleet.edit(context, input.root, async (edited) => {
        const address = input.remote === null ? undefined : parseRemoteAddress(context, input.remote, edited.root);
        if (address) await prepareRemote(address);
        if (agent !== undefined) getAgentConfig(edited.config, agent);
        const message = `${address ? 'Set' : 'Remove'} the remote${agent === undefined ? '' : ` of ${agent}`}`;
        await changeSetting(edited, [...(agent === undefined ? [] : ['agents', agent]), 'remote'], address, message);
        return [edited, address] as const;
      });
      return { remote, warning: remote ? await probeRemote(fleet, remote) : undefined };
    },
  ),

  'fleet.setRuntime': fleetEdit({ agent: z.string(), runtime: z.string() }, async (fleet, input) => {
    getAgentConfig(fleet.config, input.agent);
    const runtime = formatRuntimeSpec(getProfile(resolveRuntimeSpec(fleet.config, input.runtime)));
    await changeSetting(fleet, ['agents', input.agent, 'runtime'], runtime, `Set ${input.agent} to ${runtime}`);
    return { runtime };
  }),

  'fleet.setRates': fleetEdit({ agent: z.string(), ...ratesSchema.shape }, async (fleet, { agent, ...input }) => {
    const rates = ratesSchema.parse(input);
    getAgentConfig(fleet.config, agent);
    const cost = Object.keys(rates).length > 0 ? rates : undefined;
    await changeSetting(fleet, ['agents', agent, 'cost'], cost, `Set the cost rates of ${agent}`);
    return rates;
  }),

  'fleet.check': fleetQuery({}, checkFleet),

  'fleet.setBlockMode': fleetEdit(
    { path: z.string(), mode: z.enum(BLOCK_MODES) },
    async (fleet, { path: givenPath, mode }) => {
      const path = resolveNameCase(listBlockFiles(fleet.files), getSharedName(givenPath));
      if (!path)
        throw new StewardError('missing', `No shared file is called ${givenPath}.`, 'Save it under shared/ first.');
      await changeSetting(fleet, ['boot', path], mode, `Set ${path} to ${mode} in the boot block`);
      return { mode };
    },
  ),

  /** The newest actions that can be undone, or have been. For a decision, `how` says whether its changes were read. */
  'fleet.actions': command(
    z.object({ root, limit: z.number().int().positive(), kind: actionKind }),
    async (_context, input) => {
      const store = openFleetStore(resolveFleetFolder(input.root));
      const actions: (UndoableAction & { readonly how: string })[] = [];
      for await (const action of walkUndoableActions(store, await store.readRef(getBranchRef(MAIN_BRANCH)))) {
        if (action.kind !== (input.kind ?? action.kind)) continue;
        if (actions.length === input.limit) return { actions, more: true };
        const decisions =
          action.kind === 'edit' ? [] : await readAddedDecisions(store, await store.readCommit(action.id), {});
        actions.push({ ...action, how: describeMethods(selectChanges(decisions, {})) });
      }
      return { actions, more: false };
    },
  ),

  'fleet.undo': fleetEdit({ id: actionId.optional(), kind: actionKind }, async (fleet, input) => ({
    undone: await undoAction(fleet, input),
  })),
};
