// A retired agent keeps its name: its branches on the remote, its ledger and its machine all go by that.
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

/** Those that have left steward.yaml after a deployment, or after a machine had joined. */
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

/** Deletes what an agent of this name left that was added and removed again before any deployment. */
export function leftoversOf({ files }: Fleet, name: string): Edits {
  const records = pathsUnder(files, `${RECORDS_FOLDER}${name}/`);
  // With no record, the folder is one that the steward has prepared for the new agent.
  const left = records.length > 0 ? [...records, ...pathsUnder(files, agentFolder(name))] : [];
  return Object.fromEntries(left.map((file) => [file, null]));
}

/** A retired agent's part of steward.yaml, as it last stood. */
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
