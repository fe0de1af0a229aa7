// A retired agent's name stays reserved, because its branches on the remote, its ledger and its machine still use it.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { agentFolder, RECORDS_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { pathsUnder, type Edits } from '../../../shared/base/paths/paths.ts';
import { readConfig } from '../../../shared/sync/fleet/config.ts';
import { refOf } from '../../platform/git/remote.ts';
import { deployBranch } from '../../protocol/branches.ts';
import type { Fleet } from '../repository/fleet.ts';
import { agentRecord } from '../repository/records.ts';
import { lastSound } from '../repository/settings.ts';

const namesUnder = ({ files }: Fleet, folder: string): string[] =>
  pathsUnder(files, folder).flatMap((file) => file.slice(folder.length).split('/', 1));

/** An agent is retired if it was removed from steward.yaml after a deployment, or after a machine had joined. */
export async function retiredAgents(fleet: Fleet): Promise<string[]> {
  const retired: string[] = [];
  for (const name of new Set([...namesUnder(fleet, RECORDS_FOLDER), ...namesUnder(fleet, 'agents/')])) {
    if (Object.hasOwn(fleet.config.agents, name)) continue;
    if (agentRecord(fleet, name).machine ?? (await fleet.store.readRef(refOf(deployBranch(name))))) retired.push(name);
  }
  return retired;
}

export async function checkNotRetired(fleet: Fleet, name: string): Promise<void> {
  const retired = (await retiredAgents(fleet)).find((other) => other.toLowerCase() === name.toLowerCase());
  if (retired)
    throw new StewardError(
      'refused',
      `"${retired}" is a retired agent, and its files, its history and its machine still go by that name.`,
      `Give a new agent another name. To bring that one back, run \`steward add ${retired} --resume\`.`,
    );
}

/** Returns edits that delete the files of an earlier agent with this name, which was removed before any deployment. */
export function leftoversOf({ files }: Fleet, name: string): Edits {
  const records = pathsUnder(files, `${RECORDS_FOLDER}${name}/`);
  // If there are no records, the steward has prepared the folder for the new agent, so keep it.
  const left = records.length > 0 ? [...records, ...pathsUnder(files, agentFolder(name))] : [];
  return Object.fromEntries(left.map((file) => [file, null]));
}

/** Reads the last version of a retired agent's settings from the history of steward.yaml. */
export async function settingsOfRetired(fleet: Fleet, name: string): Promise<unknown> {
  const retired = await retiredAgents(fleet);
  if (!retired.includes(name))
    throw new StewardError(
      'missing',
      `This fleet has no retired agent called "${name}".`,
      retired.length > 0 ? `Its retired agents are: ${retired.join(', ')}.` : 'Add it as a new one, without --resume.',
    );
  const text = await lastSound(fleet.root, ({ agents }) => Object.hasOwn(agents, name));
  const written: unknown = text && readConfig(text).document.toJS();
  return z.object({ agents: z.record(z.string(), z.unknown()) }).safeParse(written).data?.agents[name] ?? {};
}
