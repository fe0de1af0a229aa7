import { z } from 'zod';
import { BLOCK_MODES } from '../../shared/boot/block.ts';
import { profileFor, specOf } from '../../shared/boot/runtimes.ts';
import { parseConstraints } from '../../shared/constraints/parse.ts';
import { StewardError, type Problem } from '../../shared/errors.ts';
import { agentConfig, specIn } from '../../shared/fleet/config.ts';
import { CONSTRAINTS_FILE } from '../../shared/fleet/layout.ts';
import { blockFilesIn, spelledAsIn, unmatchedInAgent, unmatchedInFleet } from '../../shared/fleet/named-files.ts';
import { sharedNameOf } from '../../shared/fleet/render.ts';
import { secretNote } from '../../shared/secrets/secret.ts';
import type { Fault } from '../../shared/sync/check.ts';
import { command } from '../command.ts';
import { typedPath, type Context } from '../context.ts';
import { attempt } from '../disk/errors.ts';
import { checkAddress, remoteAt } from '../git/address.ts';
import { fileNamesOf } from '../review/policy.ts';
import { createSample } from '../sample/create.ts';
import { falseAlarmHint, undeployedSecrets } from '../secrets/fleet.ts';
import { loadAgents } from '../sync/agent.ts';
import { Exchange } from '../sync/exchange.ts';
import { pull } from '../sync/pull.ts';
import { addAgent, checkAgentName, type NewAgent } from './add-agent.ts';
import { checkFleetOutside } from './apart.ts';
import { checkAgent, constraintFaults, unknownAgentNotes } from './check.ts';
import { cloneFleet } from './clone.ts';
import { createFleet, prepareRemote } from './create.ts';
import { Fleet } from './fleet.ts';
import { isFleet } from './is-fleet.ts';
import { exportedKey, heldKeyOf } from './key.ts';
import { retiredAgents } from './retired.ts';
import { changeSetting, readSettings, saveSettings } from './settings.ts';
import { undoCommands } from './undo-commands.ts';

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
