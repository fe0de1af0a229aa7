import { plainName } from '../../shared/boot/host.ts';
import { StewardError } from '../../shared/errors.ts';
import { editsBetween, withEdits, type Files } from '../../shared/files/paths.ts';
import { SHARED_FOLDER } from '../../shared/fleet/layout.ts';
import { homeFor } from '../../shared/fleet/render.ts';
import { replay } from '../../shared/sync/patch.ts';
import { unsentFor } from '../../shared/sync/steward.ts';
import { TASKS } from '../../shared/tasks/task.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { publicKeyOf } from '../fleet/key.ts';
import type { Agent } from '../sync/agent.ts';
import { readDeployments } from '../sync/deployments.ts';

/**
 * The fleet's files without what the deployments after `to`, up to `from`, brought this agent. What was accepted from
 * it stays, since it was live before, and so do tasks and later edits.
 */
export async function rolledBack(
  fleet: Fleet,
  { standing, deployTip, record }: Agent,
  to: number,
  from: number,
): Promise<Files> {
  const signer = { key: publicKeyOf(fleet) ?? '', before: record.signedBefore };
  const { deployments } = await readDeployments(fleet.store, deployTip, standing.name, signer, to - 1, from);
  const undone = deployments.filter(({ number }) => number > to);
  if (undone.length === 0 || !deployments.some(({ number }) => number === to))
    throw new StewardError(
      'missing',
      `${standing.name} has had no deployment after number ${to}, or none of that number.`,
      '`steward status` shows the one that it is at.',
    );

  const { sources } = unsentFor(standing, fleet).rendering;
  const sourceOf = (file: string): string =>
    sources[file] ??
    (deployments.some(({ shared }) => shared?.includes(file))
      ? SHARED_FOLDER + plainName(file)
      : homeFor(standing.name, file));
  let { files } = fleet;
  for (const { base, approved } of undone.toReversed()) {
    for (const file of Object.keys(editsBetween(base, approved)).filter((each) => plainName(each) !== TASKS))
      files = withEdits(files, { [sourceOf(file)]: replay(approved[file], base[file], files[sourceOf(file)]) ?? null });
  }
  return files;
}
