// Reads and sets the policy of each file, which decides how an agent's edits to it are treated.
import { StewardError } from '../../../shared/base/errors.ts';
import type { Policy } from '../../../shared/base/paths/file-kinds.ts';
import { pickByKey } from '../../../shared/base/paths/files.ts';
import { CONFIG_FILE, isContentFile, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { checkPath } from '../../../shared/base/paths/path-rules.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import { stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { resolveNameCase } from '../../../shared/sync/fleet/file-references.ts';
import { createPolicyMatcher, getPolicy } from '../../../shared/sync/fleet/policies.ts';
import { renderWorkspace } from '../../../shared/sync/fleet/render.ts';
import type { AgentSyncState } from '../../../shared/sync/steward/next-deployment.ts';
import { loadAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface FilePolicy {
  readonly path: string;
  readonly policy: Policy;
  readonly shared: boolean;
}

export function listFilePolicies(fleet: Fleet, agent: string): FilePolicy[] {
  const { runtime, policies } = getAgentConfig(fleet.config, agent);
  return Object.entries(renderWorkspace(agent, fleet, getProfile(runtime)).sources).map(([path, source]) => {
    const shared = source.startsWith(SHARED_FOLDER);
    return { path, shared, policy: getPolicy(path, policies, shared) };
  });
}

/** Lists the approved files and the files that the agent has created, with paths as in its workspace. */
export const listAgentFileNames = (fleet: Fleet, { name, expected }: AgentSyncState): string[] => [
  ...new Set([
    ...listFilePolicies(fleet, name).map(({ path }) => path),
    ...Object.keys({ ...expected.files, ...expected.skipped }),
  ]),
];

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

/** `givenPath` is a path in the workspace, or a glob. A policy that equals the default is not written to steward.yaml. */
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
    if (
      policy === 'log' &&
      listFilePolicies(fleet, agent).some((file) => file.shared && [path, `@home/${path}`].includes(file.path))
    ) {
      throw new StewardError(
        'refused',
        `${path} is shared, so it cannot be a log. One agent’s edits would reach the other agents without review.`,
        'Choose review or locked.',
      );
    }
    const { policies } = getAgentConfig(fleet.config, agent);
    const others = pickByKey(policies, (name) => name !== path);
    const isDefault = !path.includes('*') && getPolicy(path, others) === policy;
    const keys = ['agents', agent, 'policies'];
    if (!isDefault) config = withSetting(config, [...keys, path], policy);
    else if (path in policies)
      config = withSetting(config, Object.keys(others).length > 0 ? [...keys, path] : keys, undefined);
  }
  await fleet.commitUndoable({ [CONFIG_FILE]: config }, `Set ${path} to ${policy} for ${formatList(agents)}`);
}
