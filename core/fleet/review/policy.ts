// Reads and sets the policy of each file, which decides how an agent's edits to it are treated.
import { StewardError } from '../../../shared/base/errors.ts';
import type { Policy } from '../../../shared/base/paths/file-kinds.ts';
import { CONFIG_FILE, getAgentFolder, isContentFile, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { checkPath } from '../../../shared/base/paths/path-rules.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import { createReachLookup, type FileReach } from '../../../shared/preview/boot/reach.ts';
import { getRuntimeRoot, stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { resolveNameCase } from '../../../shared/sync/fleet/file-references.ts';
import { createPolicyMatcher } from '../../../shared/sync/fleet/policies.ts';
import { getNewFileSource, renderWorkspace, type RenderedWorkspace } from '../../../shared/sync/fleet/render.ts';
import type { AgentSyncState } from '../../../shared/sync/steward/next-deployment.ts';
import { getToday } from '../../platform/context.ts';
import { loadAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface FilePolicy extends FileReach {
  readonly path: string;
  readonly shared: boolean;
}

const getSources = (fleet: Fleet, agent: string): RenderedWorkspace['sources'] =>
  renderWorkspace(agent, fleet, getProfile(getAgentConfig(fleet.config, agent).runtime)).sources;

/** Also lists the files that only the workspace has, because all of their text is still undecided. */
export async function listFilePolicies(fleet: Fleet, agent: string): Promise<FilePolicy[]> {
  const { syncState } = await loadAgent(fleet, agent);
  const getReach = createReachLookup(syncState, fleet, getToday(fleet.context));
  const sources = getSources(fleet, agent);
  return Object.keys({ ...sources, ...syncState.expected.files }).map((path) => ({
    path,
    shared: (sources[path] ?? getNewFileSource(agent, path)).startsWith(SHARED_FOLDER),
    ...getReach(path),
  }));
}

/** Returns a function that finds one of the agent's own files by its path in the fleet. The file need not exist. */
export async function createAgentFileLookup(
  fleet: Fleet,
  agent: string,
): Promise<(source: string) => { path: string; reach: FileReach }> {
  const { syncState } = await loadAgent(fleet, agent);
  const getReach = createReachLookup(syncState, fleet, getToday(fleet.context));
  const { codingAgent } = getProfile(syncState.config.runtime);
  return (source) => {
    const name = source.slice(getAgentFolder(agent).length);
    const path = codingAgent && !getRuntimeRoot(name) ? `@home/${name}` : name;
    return { path, reach: getReach(path) };
  };
}

/** Lists the fleet's files and the files that the agent has created, with paths as in its workspace. */
export const listAgentFileNames = (fleet: Fleet, { name, expected }: AgentSyncState): string[] =>
  Object.keys({ ...getSources(fleet, name), ...expected.files, ...expected.skipped });

/** Returns the name as the agents' files spell it. A glob, or the name of a boot file, may refer to a file that does not exist yet. */
async function resolveFileName(fleet: Fleet, agents: readonly string[], givenPath: string): Promise<string> {
  if (givenPath.includes('*')) return givenPath;
  checkPath(givenPath);
  const names = new Set<string>();
  for (const agent of agents) {
    const { syncState } = await loadAgent(fleet, agent);
    const { runtime, policies } = syncState.config;
    const known = [...listAgentFileNames(fleet, syncState), ...getProfile(runtime).bootFiles, ...Object.keys(policies)];
    for (const name of known) names.add(name).add(stripHomePrefix(name));
  }
  const match = resolveNameCase([...names], givenPath);
  if (match ?? [...names].some(createPolicyMatcher(givenPath))) return match ?? givenPath;
  throw new StewardError(
    'missing',
    `There is no file called ${givenPath} for ${formatList(agents)}.`,
    `Run \`steward policy ${agents[0]}\` to list the files. For files that do not exist yet, give a pattern with *.`,
  );
}

/** `givenPath` is a path in the workspace, or a glob. The choice is stored even if it equals the default, which can change. */
export async function setPolicy(
  fleet: Fleet,
  agents: readonly string[],
  givenPath: string,
  policy: Policy,
): Promise<void> {
  if (isContentFile(givenPath))
    throw new StewardError(
      'invalid',
      `${givenPath} is the file’s path in the fleet.`,
      'Give its path in the workspace, such as SOUL.md.',
    );
  const path = await resolveFileName(fleet, agents, givenPath);
  let config = fleet.configText;
  for (const agent of agents) {
    const sources = getSources(fleet, agent);
    if (policy === 'log' && [path, `@home/${path}`].some((name) => sources[name]?.startsWith(SHARED_FOLDER))) {
      throw new StewardError(
        'refused',
        `${path} is shared, so it cannot be a log. One agent’s edits would reach the other agents without review.`,
        'Choose review or locked.',
      );
    }
    config = withSetting(config, ['agents', agent, 'policies', path], policy);
  }
  await fleet.commitUndoable({ [CONFIG_FILE]: config }, `Set ${path} to ${policy} for ${formatList(agents)}`);
}
