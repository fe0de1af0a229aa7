// Reads and sets the policy of each file, which decides how an agent's edits to it are treated.
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE, isCurated, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { checkPath } from '../../../shared/base/paths/names.ts';
import { pickFiles } from '../../../shared/base/paths/paths.ts';
import { listed } from '../../../shared/base/text/wording.ts';
import { plainName } from '../../../shared/runtimes/common/boot/host.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { spelledAsIn } from '../../../shared/sync/fleet/named-files.ts';
import { namedBy, policyFor } from '../../../shared/sync/fleet/policies.ts';
import type { Policy } from '../../../shared/base/paths/file-kinds.ts';
import { renderFor } from '../../../shared/sync/fleet/render.ts';
import type { Standing } from '../../../shared/sync/steward/steward.ts';
import { loadAgent } from '../agents/agent.ts';
import { labelled } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface FilePolicy {
  readonly path: string;
  readonly policy: Policy;
  readonly shared: boolean;
}

export function policiesOf(fleet: Fleet, agent: string): FilePolicy[] {
  const { runtime, policies } = agentConfig(fleet.config, agent);
  return Object.entries(renderFor(agent, fleet, profileFor(runtime)).sources).map(([path, source]) => {
    const shared = source.startsWith(SHARED_FOLDER);
    return { path, shared, policy: policyFor(path, policies, shared) };
  });
}

/** Lists the approved files and the files that the agent has created, with paths as in its workspace. */
export const fileNamesOf = (fleet: Fleet, { name, expected }: Standing): string[] => [
  ...new Set([
    ...policiesOf(fleet, name).map(({ path }) => path),
    ...Object.keys({ ...expected.files, ...expected.skipped }),
  ]),
];

/** Returns the name as the agents' files spell it. A glob, or the name of a boot file, may refer to a file that does not exist yet. */
async function fileMeant(fleet: Fleet, agents: readonly string[], given: string): Promise<string> {
  if (given.includes('*')) return given;
  checkPath(given);
  const names = new Set<string>();
  for (const agent of agents) {
    const { standing } = await loadAgent(fleet, agent);
    for (const name of [
      ...fileNamesOf(fleet, standing),
      ...profileFor(standing.config.runtime).bootFiles,
      ...Object.keys(standing.config.policies),
    ])
      names.add(name).add(plainName(name));
  }
  const meant = spelledAsIn([...names], given);
  if (meant ?? [...names].some(namedBy(given))) return meant ?? given;
  throw new StewardError(
    'missing',
    `No file of ${listed(agents)} is called ${given}.`,
    `\`steward policy ${agents[0]}\` lists the files. For ones that are still to come, give a pattern with *.`,
  );
}

/**
 * `given` is a path in the workspace, or a glob. Returns the path as it was stored.
 * A policy that equals the default is not written to steward.yaml.
 */
export async function setPolicy(
  fleet: Fleet,
  agents: readonly string[],
  given: string,
  policy: Policy,
): Promise<string> {
  if (isCurated(given))
    throw new StewardError(
      'invalid',
      `${given} is the fleet’s name for that file.`,
      'Name it as the workspace does, such as SOUL.md.',
    );
  const path = await fileMeant(fleet, agents, given);
  let config = fleet.files[CONFIG_FILE] ?? '';
  for (const agent of agents) {
    if (
      policy === 'log' &&
      policiesOf(fleet, agent).some((file) => file.shared && [path, `@home/${path}`].includes(file.path))
    ) {
      throw new StewardError(
        'refused',
        `${path} is shared, so it cannot be a log: what one agent wrote there would reach the others unreviewed.`,
        'Choose review or locked.',
      );
    }
    const { policies } = agentConfig(fleet.config, agent);
    const others = pickFiles(policies, (name) => name !== path);
    const isDefault = !path.includes('*') && policyFor(path, others) === policy;
    if (!isDefault) config = withSetting(config, ['agents', agent, 'policies', path], policy);
    else if (path in policies)
      config = withSetting(
        config,
        ['agents', agent, 'policies', ...(Object.keys(others).length > 0 ? [path] : [])],
        undefined,
      );
  }
  await fleet.change({ [CONFIG_FILE]: config }, labelled(`Set ${path} to ${policy} for ${listed(agents)}`, 'edit'));
  return path;
}
