// The sample is built with the same steps as a real fleet, so everything that it shows is real.
import fs from 'node:fs';
import path from 'node:path';
import { StewardError, sure } from '../../../shared/base/errors.ts';
import { agentFolder, CONFIG_FILE, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import type { Files } from '../../../shared/base/paths/paths.ts';
import { HOUR_MS } from '../../../shared/base/text/time.ts';
import { PROTOCOLS } from '../../../shared/runtimes/hooks.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import { withItem, withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { filesUnder } from '../../../shared/sync/fleet/render.ts';
import { rewire } from '../../agent/connect/rewire.ts';
import { setAllowed } from '../../agent/evals/results.ts';
import { runDueEvals } from '../../agent/evals/run.ts';
import { Desk } from '../../agent/hook/desk.ts';
import { replyTo } from '../../agent/hook/hook.ts';
import { Membership } from '../../agent/workspace/membership.ts';
import { SAMPLE_MACHINES } from '../../fleet/repository/apart.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { addAgent } from '../../fleet/setup/add-agent.ts';
import { createFleet } from '../../fleet/setup/create.ts';
import { deploy } from '../../fleet/sync/deploy.ts';
import { pull } from '../../fleet/sync/pull.ts';
import type { Context } from '../../platform/context.ts';
import { writeAtomically } from '../../platform/disk/atomic.ts';
import { readText, replaceText } from '../../platform/disk/folder.ts';
import { toJson } from '../../platform/disk/json.ts';
import { Store } from '../../platform/git/store.ts';
import { conversationAt } from '../mcp/tool.ts';
import { TOOLS } from '../mcp/tools.ts';
import { AGENTS } from './story.ts';
import { EVALS, SCRIPTS, TIDIED } from './watching.ts';

const FILES: Files = filesUnder(
  import.meta.glob<string>('./files/**/*.md', { query: '?raw', import: 'default', eager: true }),
  './files/',
);
const REMOTE = 'remote.git';

/** The fleet is created this long ago, so that its agents have a history. */
const AGE_HOURS = 7 * 24;

const hoursAgo = (context: Context, hours: number): Context => ({
  ...context,
  now: () => new Date(context.now().getTime() - hours * HOUR_MS),
  progress: () => undefined,
});

export async function createSample(context: Context, folder: string): Promise<string> {
  if (fs.existsSync(folder) && fs.readdirSync(folder).length > 0) {
    throw new StewardError('refused', `${folder} is not empty.`, 'Give the sample a new or empty folder.');
  }
  const past = hoursAgo(context, AGE_HOURS);
  const root = await createFleet(past, folder, { name: 'Northwind fleet' });
  await new Store(path.join(root, REMOTE)).init(true);
  writeAtomically(path.join(root, '.git', 'info', 'exclude'), `/${SAMPLE_MACHINES}/\n/${REMOTE}/\n`);
  await Fleet.edit(past, root, (fleet) => {
    const shared = Object.entries(FILES).filter(([file]) => file.startsWith(SHARED_FOLDER));
    const config = EVALS.reduce(
      (text: string, it, index) => withItem(text, ['evals'], index, it, 'block'),
      withSetting(fleet.files[CONFIG_FILE] ?? '', ['remote'], REMOTE),
    );
    return fleet.change({ ...Object.fromEntries(shared), [CONFIG_FILE]: config }, 'Write the shared files');
  });

  const workspaceOf = (agent: string): string => path.join(root, SAMPLE_MACHINES, agent, 'workspace');
  for (const { name, runtime, limits, pins = [] } of AGENTS) {
    context.progress(`Setting up ${name}…`);
    const workspace = workspaceOf(name);
    for (const [file, text] of Object.entries(filesUnder(FILES, agentFolder(name))))
      writeAtomically(
        path.join(workspace, file),
        name === TIDIED.agent && file === TIDIED.file ? text + TIDIED.line : text,
      );
    writeAtomically(
      path.join(workspace, '..', 'openclaw.json'),
      toJson({
        meta: { lastTouchedVersion: profileFor(runtime).version },
        agents: { defaults: { ...limits, workspace } },
      }),
    );
    for (const [file, text] of Object.entries(SCRIPTS)) writeAtomically(path.join(workspace, '..', file), text);
    await addAgent(past, root, { name, runtime, from: workspace, home: path.dirname(workspace), link: true });
    await Fleet.edit(past, root, (fleet) => {
      const config = pins.reduce(
        (text: string, pin, index) => withItem(text, ['agents', name, 'pins'], index, pin),
        fleet.files[CONFIG_FILE] ?? '',
      );
      return fleet.change({ [CONFIG_FILE]: config }, `Pin what ${name} must not lose`);
    });
  }
  const { problems } = await deploy(past, root, { message: 'First deployment' });
  if (problems[0]) throw StewardError.from(problems[0]);

  for (const { name } of AGENTS) setAllowed(new Membership(context, workspaceOf(name)), true);
  await runDueEvals(past, workspaceOf(TIDIED.agent));
  const [yesterday, tidied] = [hoursAgo(context, 20), agentFolder(TIDIED.agent) + TIDIED.file];
  await Fleet.edit(yesterday, root, (fleet) =>
    fleet.change({ [tidied]: sure(FILES[tidied]) }, `Tidy the memory of ${TIDIED.agent}`),
  );
  await deploy(yesterday, root, { message: 'Tidy up' });

  context.progress('Letting the agents work for a night…');
  for (const { name, overnight, calls, work } of AGENTS) {
    const workspace = workspaceOf(name);
    const conversation = conversationAt(context, workspace);
    for (const [hours, tool, input] of work)
      await TOOLS[tool].run({ ...conversation, context: hoursAgo(context, hours) }, TOOLS[tool].input.parse(input));
    if (context.program && calls.length > 0) await rewire(context, { workspace }, 'connect');
    const hook = {
      protocol: sure(PROTOCOLS.get('openclaw')),
      desk: Desk.around(context.stateFolder, workspace),
      workspace,
      home: path.dirname(workspace),
    };
    for (const [toolName, params] of calls) await replyTo({ toolName, params }, { ...hook, now: context.now() });
    for (const [file, edit] of Object.entries(overnight)) {
      const text = readText(workspace, file);
      replaceText(workspace, file, text, edit(text ?? ''));
    }
  }
  await Promise.all(AGENTS.map(({ name }) => runDueEvals(hoursAgo(context, 0), workspaceOf(name))));
  await pull(hoursAgo(context, 0), root);
  return root;
}
