// The sample is built with the same steps as a real fleet, so everything that it shows is real.
import fs from 'node:fs';
import path from 'node:path';
import { assertDefined, StewardError } from '../../../shared/base/errors.ts';
import type { Files } from '../../../shared/base/paths/files.ts';
import { CONFIG_FILE, getAgentFolder, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { HOUR_MS } from '../../../shared/base/text/time.ts';
import { HOOK_PROTOCOLS } from '../../../shared/runtimes/hooks.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { withListItem, withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { getFolderFiles } from '../../../shared/sync/fleet/render.ts';
import { editRuntimeConfig } from '../../agent/connect/edit-config.ts';
import { setEvalsAllowed } from '../../agent/evals/results.ts';
import { runDueEvals } from '../../agent/evals/run.ts';
import { handleToolEvent } from '../../agent/hook/hook.ts';
import { HookSpool } from '../../agent/hook/spool.ts';
import { SAMPLE_MACHINES_FOLDER } from '../../agent/workspace/separation.ts';
import { WorkspaceState } from '../../agent/workspace/workspace-state.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { addAgent } from '../../fleet/setup/add-agent.ts';
import { createFleet } from '../../fleet/setup/create.ts';
import { deploy } from '../../fleet/sync/deploy.ts';
import { pull } from '../../fleet/sync/pull.ts';
import type { Context } from '../../platform/context.ts';
import { writeAtomically } from '../../platform/disk/atomic.ts';
import { readText, replaceText } from '../../platform/disk/folder.ts';
import { toJson } from '../../platform/disk/json.ts';
import { GitStore } from '../../platform/git/store.ts';
import { createConversation } from '../mcp/tool.ts';
import { MCP_TOOLS } from '../mcp/tools.ts';
import { END, SAMPLE_AGENTS } from './agents.ts';
import { REMOVED_FACT, SAMPLE_EVALS, SAMPLE_SCRIPTS } from './monitoring.ts';

const FILES: Files = getFolderFiles(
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
  if (fs.existsSync(folder) && fs.readdirSync(folder).length > 0)
    throw new StewardError('refused', `${folder} is not empty.`, 'Give the sample a new or empty folder.');
  const past = hoursAgo(context, AGE_HOURS);
  const root = await createFleet(past, folder, { name: 'Northwind fleet' });
  await new GitStore(path.join(root, REMOTE)).init(true);
  writeAtomically(path.join(root, '.git', 'info', 'exclude'), `/${SAMPLE_MACHINES_FOLDER}/\n/${REMOTE}/\n`);
  await Fleet.edit(past, root, (fleet) => {
    const shared = Object.entries(FILES).filter(([file]) => file.startsWith(SHARED_FOLDER));
    let config = withSetting(fleet.files[CONFIG_FILE] ?? '', ['remote'], REMOTE);
    for (const [index, each] of SAMPLE_EVALS.entries()) config = withListItem(config, ['evals'], index, each, 'block');
    return fleet.commitEdits({ ...Object.fromEntries(shared), [CONFIG_FILE]: config }, 'Write the shared files');
  });

  const getWorkspace = (agent: string): string => path.join(root, SAMPLE_MACHINES_FOLDER, agent, 'workspace');
  for (const { name, runtime, limits, pins = [] } of SAMPLE_AGENTS) {
    context.progress(`Setting up ${name}…`);
    const workspace = getWorkspace(name);
    for (const [file, text] of Object.entries(getFolderFiles(FILES, getAgentFolder(name)))) {
      const hasFact = name === REMOVED_FACT.agent && file === REMOVED_FACT.file;
      writeAtomically(path.join(workspace, file), hasFact ? text + REMOVED_FACT.line : text);
    }
    const meta = { lastTouchedVersion: getProfile(runtime).version };
    const config = toJson({ meta, agents: { defaults: { ...limits, workspace } } });
    for (const [file, text] of Object.entries({ 'openclaw.json': config, ...SAMPLE_SCRIPTS }))
      writeAtomically(path.join(workspace, '..', file), text);
    await addAgent(past, root, { name, runtime, from: workspace, home: path.dirname(workspace), link: true });
    await Fleet.edit(past, root, (fleet) => {
      let text = fleet.files[CONFIG_FILE] ?? '';
      for (const [index, pin] of pins.entries()) text = withListItem(text, ['agents', name, 'pins'], index, pin);
      return fleet.commitEdits({ [CONFIG_FILE]: text }, `Pin what ${name} must not lose`);
    });
  }
  const { problems } = await deploy(past, root, { message: 'First deployment' });
  if (problems[0]) throw StewardError.from(problems[0]);

  for (const { name } of SAMPLE_AGENTS) setEvalsAllowed(new WorkspaceState(context, getWorkspace(name)), true);
  await runDueEvals(past, getWorkspace(REMOVED_FACT.agent));
  const [yesterday, editedFile] = [hoursAgo(context, 20), getAgentFolder(REMOVED_FACT.agent) + REMOVED_FACT.file];
  await Fleet.edit(yesterday, root, (fleet) =>
    fleet.commitEdits({ [editedFile]: assertDefined(FILES[editedFile]) }, `Tidy the memory of ${REMOVED_FACT.agent}`),
  );
  await deploy(yesterday, root, { message: 'Tidy up' });

  context.progress('Letting the agents work for a night…');
  for (const { name, overnight, calls, work } of SAMPLE_AGENTS) {
    const workspace = getWorkspace(name);
    const conversation = createConversation(context, workspace);
    for (const [hours, tool, input] of work)
      await MCP_TOOLS[tool].run(
        { ...conversation, context: hoursAgo(context, hours) },
        MCP_TOOLS[tool].input.parse(input),
      );
    if (context.program && calls.length > 0) await editRuntimeConfig(context, { workspace }, 'connect');
    const hook = {
      protocol: assertDefined(HOOK_PROTOCOLS.get('openclaw')),
      spool: HookSpool.find(context.stateFolder, workspace),
      workspace,
      home: path.dirname(workspace),
    };
    for (const [toolName, params] of calls)
      await handleToolEvent({ toolName, params }, { ...hook, now: context.now() });
    for (const [file, old, next] of overnight) {
      const text = readText(workspace, file);
      replaceText(workspace, file, text, old === END ? `${text ?? ''}${next}\n` : (text ?? '').replace(old, next));
    }
  }
  await Promise.all(SAMPLE_AGENTS.map(({ name }) => runDueEvals(hoursAgo(context, 0), getWorkspace(name))));
  await pull(hoursAgo(context, 0), root);
  return root;
}
