import { z } from 'zod';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { parseConstraints } from '../../../shared/documents/constraints/parse.ts';
import { secretNote } from '../../../shared/documents/secrets/secret.ts';
import type { Fault } from '../../../shared/preview/deploy/check.ts';
import { profileFor, specOf } from '../../../shared/runtimes/runtimes.ts';
import { BLOCK_MODES } from '../../../shared/sync/boot-block/block.ts';
import { agentConfig, specIn } from '../../../shared/sync/fleet/config.ts';
import {
  blockFilesIn,
  spelledAsIn,
  unmatchedInAgent,
  unmatchedInFleet,
} from '../../../shared/sync/fleet/named-files.ts';
import { sharedNameOf } from '../../../shared/sync/fleet/render.ts';
import { loadAgents } from '../../fleet/agents/agent.ts';
import { checkAgent, constraintFaults, unknownAgentNotes } from '../../fleet/preview/check.ts';
import { checkFleetOutside } from '../../fleet/repository/apart.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { exportedKey, heldKeyOf } from '../../fleet/repository/key.ts';
import { changeSetting, readSettings, saveSettings } from '../../fleet/repository/settings.ts';
import { fileNamesOf } from '../../fleet/review/policy.ts';
import { falseAlarmHint, undeployedSecrets } from '../../fleet/secrets/undeployed.ts';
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
import { createSample } from '../sample/create.ts';
import { command } from './command.ts';
import { undoCommands } from './undo.ts';

const root = z.string();
const newAgent = {
  name: z.string(),
  from: z.string().optional(),
  runtime: z.string().optional(),
  home: z.string().optional(),
  link: z.boolean().optional(),
  resume: z.boolean().optional(),
};

/** A remote that is down now may be up later, so this only warns. */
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
  ...undoCommands,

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

  'fleet.retired': command(z.object({ root }), async (context, input) => ({
    agents: await retiredAgents(Fleet.read(context, input.root)),
  })),

  /** Makes an open folder a linked agent, of a fleet that is made on the spot if need be. */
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

  'fleet.setRuntime': command(z.object({ root, agent: z.string(), runtime: z.string() }), (context, input) =>
    Fleet.edit(context, input.root, async (fleet) => {
      agentConfig(fleet.config, input.agent);
      const runtime = specOf(profileFor(specIn(fleet.config, input.runtime)));
      await changeSetting(fleet, ['agents', input.agent, 'runtime'], runtime, `Set ${input.agent} to ${runtime}`);
      return { runtime };
    }),
  ),

  'fleet.setRates': command(
    z.object({
      root,
      agent: z.string(),
      price: z.number().nonnegative().optional(),
      startsPerDay: z.number().nonnegative().optional(),
    }),
    (context, { root: folder, agent, ...rates }) =>
      Fleet.edit(context, folder, async (fleet) => {
        agentConfig(fleet.config, agent);
        await changeSetting(
          fleet,
          ['agents', agent, 'cost'],
          Object.keys(rates).length > 0 ? rates : undefined,
          `Set what ${agent}’s starts cost`,
        );
        return rates;
      }),
  ),

  'fleet.check': command(z.object({ root }), async (context, input) => {
    const fleet = Fleet.read(context, input.root);
    const agents = await loadAgents(fleet);
    const checks = agents.map((agent) => checkAgent(fleet, agent));
    return {
      problems: [
        ...(await undeployedSecrets(fleet, agents)).map((secret): Partial<Fault> & { message: string } => ({
          message: `${secretNote(secret)} ${falseAlarmHint([secret])}`,
          next: 'Otherwise take it out.',
        })),
        ...constraintFaults(fleet).map((message): Partial<Fault> & { message: string } => ({
          message,
          next: 'Mend that line.',
        })),
        ...checks.flatMap(({ faults }) => faults),
      ],
      warnings: [
        ...unknownAgentNotes(fleet),
        ...unmatchedInFleet(fleet.files, fleet.config),
        ...agents.flatMap(({ standing }) =>
          unmatchedInAgent(standing.name, standing.config, fileNamesOf(fleet, standing)),
        ),
      ],
      constraints: parseConstraints(fleet.files[CONSTRAINTS_FILE] ?? '').length,
      pins: checks.flatMap(({ pins }) => pins),
      versionChanges: checks.flatMap(({ versionChanges }) => versionChanges),
    };
  }),

  'fleet.setBlockMode': command(
    z.object({ root, path: z.string(), mode: z.enum(BLOCK_MODES) }),
    (context, { root: folder, path: given, mode }) =>
      Fleet.edit(context, folder, async (fleet) => {
        const path = spelledAsIn(blockFilesIn(fleet.files), sharedNameOf(given));
        if (!path)
          throw new StewardError('missing', `No shared file is called ${given}.`, 'Save it under shared/ first.');
        await changeSetting(fleet, ['boot', path], mode, `Set ${path} to ${mode} in the boot block`);
        return { mode };
      }),
  ),
};
