// A retired agent's name stays reserved, because its branches on the remote, its ledger and its machine still use it.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { listPathsInFolder, type Edits } from '../../../shared/base/paths/files.ts';
import { getAgentFolder, RECORDS_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { parseConfigDocument } from '../../../shared/sync/fleet/config.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import { getDeployBranch } from '../../protocol/branches.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getAgentRecord } from '../repository/records.ts';
import { findLastValidConfig } from '../repository/settings.ts';

const listSubfolders = ({ files }: Fleet, folder: string): string[] =>
  listPathsInFolder(files, folder).flatMap((file) => file.slice(folder.length).split('/', 1));

/** An agent is retired if it was removed from steward.yaml after a deployment, or after a machine had joined. */
export async function listRetiredAgents(fleet: Fleet): Promise<string[]> {
  const retired: string[] = [];
  for (const name of new Set([...listSubfolders(fleet, RECORDS_FOLDER), ...listSubfolders(fleet, 'agents/')])) {
    if (Object.hasOwn(fleet.config.agents, name)) continue;
    if (getAgentRecord(fleet, name).machine ?? (await fleet.store.readRef(getBranchRef(getDeployBranch(name)))))
      retired.push(name);
  }
  return retired;
}

export async function checkNotRetired(fleet: Fleet, name: string): Promise<void> {
  const retired = (await listRetiredAgents(fleet)).find((other) => other.toLowerCase() === name.toLowerCase());
  if (retired)
    throw new StewardError(
      'refused',
      `"${retired}" is a retired agent. Its files, its history and its machine still use that name.`,
      `Choose another name for a new agent. To bring the retired one back, run \`steward add ${retired} --resume\`.`,
    );
}

/** Returns edits that delete the files of an earlier agent with this name, which was removed before any deployment. */
export function getLeftoverDeletions({ files }: Fleet, name: string): Edits {
  const records = listPathsInFolder(files, `${RECORDS_FOLDER}${name}/`);
  // If there are no records, the steward has prepared the folder for the new agent, so keep it.
  const leftovers = records.length > 0 ? [...records, ...listPathsInFolder(files, getAgentFolder(name))] : [];
  return Object.fromEntries(leftovers.map((file) => [file, null]));
}

/** Reads the last version of a retired agent's settings from the history of steward.yaml. */
export async function readRetiredSettings(fleet: Fleet, name: string): Promise<unknown> {
  const retired = await listRetiredAgents(fleet);
  if (!retired.includes(name))
    throw new StewardError(
      'missing',
      `This fleet has no retired agent called "${name}".`,
      retired.length > 0 ? `Its retired agents are: ${retired.join(', ')}.` : 'Add it as a new one, without --resume.',
    );
  const text = await findLastValidConfig(fleet.root, ({ agents }) => Object.hasOwn(agents, name));
  const rawConfig: unknown = text && parseConfigDocument(text).document.toJS();
  return z.object({ agents: z.record(z.string(), z.unknown()) }).safeParse(rawConfig).data?.agents[name] ?? {};
}
