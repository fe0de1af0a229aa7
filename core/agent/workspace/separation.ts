// All that is on a fleet's disk counts as approved, so a fleet and a workspace must not lie inside one another.
import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import type { Machine } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { isWithin } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { realPath } from '../../platform/disk/real-path.ts';
import { listEnrollments } from './workspace-state.ts';

/** Where the sample keeps its pretend agents' workspaces, so that it is one folder to delete. */
export const SAMPLE_MACHINES_FOLDER = 'machines';

/** A workspace can be a large code repository, so the search for a fleet in it goes level by level, this far. */
const MAX_SEARCHED_FOLDERS = 5_000;

/** With links resolved, as far as the path exists. */
function resolveExistingPart(folder: string): string {
  const parent = path.dirname(folder);
  return (
    tryOrUndefined(() => realPath(folder)) ??
    (parent === folder ? folder : path.join(resolveExistingPart(parent), path.basename(folder)))
  );
}

const listAncestors = (folder: string): string[] =>
  path.dirname(folder) === folder ? [] : [path.dirname(folder), ...listAncestors(path.dirname(folder))];

const countExisting = (folder: string, names: readonly string[]): number =>
  names.filter((name) => fs.existsSync(path.join(folder, name))).length;

/** One stray MEMORY.md must not rule out every folder beneath it. */
const looksLikeWorkspace = (folder: string): boolean =>
  countExisting(folder, ['SOUL.md']) > 0 ||
  (countExisting(folder, ['MEMORY.md', 'IDENTITY.md', 'AGENTS.md', 'USER.md', 'CLAUDE.md', 'GEMINI.md']) > 1 &&
    countExisting(folder, ['MEMORY.md', 'IDENTITY.md']) > 0);

/** For an agent that works in the home folder there is no outside. */
const containsHome = ({ userHome }: Machine, folder: string): boolean =>
  isWithin(folder, resolveExistingPart(userHome));

const createFleetInsideError = (fleet: string, workspace: string): StewardError =>
  new StewardError(
    'refused',
    `A fleet at ${fleet} lies inside the workspace ${workspace}, so whatever the agent wrote there would count as approved.`,
    'Keep the fleet in a folder outside the workspace.',
  );

/** Refuses a fleet inside this workspace. Neither need exist yet. */
export function checkFleetOutsideWorkspace(machine: Machine, fleet: string, workspace: string): void {
  const [inner, outer] = [resolveExistingPart(fleet), resolveExistingPart(workspace)];
  if (isWithin(outer, inner) && !containsHome(machine, outer)) throw createFleetInsideError(inner, outer);
}

/** Refuses a place for a new fleet that is, or is inside, any agent's workspace. */
export function checkFleetLocation(machine: Machine, folder: string): void {
  if (countExisting(folder, ['SOUL.md', 'MEMORY.md', 'IDENTITY.md']) > 0)
    throw new StewardError(
      'refused',
      `${folder} is an agent's workspace, and a fleet needs a folder of its own.`,
      'Choose a new folder, then add this workspace to the fleet as an agent.',
    );
  const joined = listEnrollments(machine).flatMap(({ workspace, setting }) => [
    workspace,
    ...Object.values(setting?.roots ?? {}),
  ]);
  for (const workspace of [...joined, ...listAncestors(resolveExistingPart(folder)).filter(looksLikeWorkspace)])
    checkFleetOutsideWorkspace(machine, folder, workspace);
}

/** One that Steward has worked in. A repository may also hold a steward.yaml as an example. */
function findNestedFleet(workspace: string): string | undefined {
  const folders = [workspace];
  for (const folder of folders) {
    if (isFleet(folder) && fs.existsSync(path.join(folder, '.git', 'steward'))) return folder;
    if (folders.length > MAX_SEARCHED_FOLDERS) continue;
    for (const entry of tryOrUndefined(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [])
      if (entry.isDirectory() && !['.git', 'node_modules'].includes(entry.name))
        folders.push(path.join(folder, entry.name));
  }
  return undefined;
}

/** Refuses a workspace that holds a fleet, or lies in one. */
export function checkWorkspaceLocation(machine: Machine, workspace: string): void {
  const outer = listAncestors(workspace).find(
    (folder) => isFleet(folder) && !isWithin(path.join(folder, SAMPLE_MACHINES_FOLDER), workspace),
  );
  if (outer)
    throw new StewardError(
      'refused',
      `${workspace} lies inside the fleet ${outer}, which holds the approved files, so no agent may write there.`,
      'Give the folder that the agent boots from, and keep that outside the fleet.',
    );
  const inner = containsHome(machine, workspace) ? undefined : findNestedFleet(workspace);
  if (inner) throw createFleetInsideError(inner, workspace);
}
