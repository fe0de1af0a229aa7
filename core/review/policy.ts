// What happens to an agent's edits, file by file.
import { profileFor } from '../../shared/boot/runtimes.ts';
import { StewardError } from '../../shared/errors.ts';
import { checkPath, pickFiles } from '../../shared/files/paths.ts';
import { withSetting } from '../../shared/fleet/config-edit.ts';
import { agentConfig } from '../../shared/fleet/config.ts';
import { CONFIG_FILE, isCurated, SHARED_FOLDER } from '../../shared/fleet/layout.ts';
import { policyFor, type Policy } from '../../shared/fleet/policies.ts';
import { renderFor } from '../../shared/fleet/render.ts';
import { listed } from '../../shared/text/wording.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { undoable } from '../fleet/undo.ts';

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

/** `path` is as the workspace has it, and may be a glob. A choice that only repeats the default leaves no line in steward.yaml. */
export async function setPolicy(fleet: Fleet, agents: readonly string[], path: string, policy: Policy): Promise<void> {
  if (!path.includes('*')) checkPath(path);
  if (isCurated(path))
    throw new StewardError(
      'invalid',
      `${path} is the fleet’s name for that file.`,
      'Name it as the workspace does, such as SOUL.md.',
    );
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
  await fleet.change({ [CONFIG_FILE]: config }, undoable(`Set ${path} to ${policy} for ${listed(agents)}`, 'edit'));
}
