// Everything in a fleet's folder counts as approved, so a fleet and a workspace must never be inside one another.
import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import type { LocalSystem } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { isWithin } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { realPath } from '../../platform/disk/real-path.ts';
import { listEnrollments } from './workspace-state.ts';

/** The sample keeps its agents' workspaces inside the fleet, so that there is only one folder to delete. */
export const SAMPLE_MACHINES_FOLDER = 'machines';

/** Limits the breadth-first search for a fleet in a workspace, which can be a large code repository. */
const MAX_SEARCHED_FOLDERS = 5_000;

/** Resolves the links in the part of the path that exists. */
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

/** Only SOUL.md is enough by itself, because a stray MEMORY.md must not forbid a fleet in every folder below it. */
const looksLikeWorkspace = (folder: string): boolean =>
  countExisting(folder, ['SOUL.md']) > 0 ||
  (countExisting(folder, ['MEMORY.md', 'IDENTITY.md', 'AGENTS.md', 'USER.md', 'CLAUDE.md', 'GEMINI.md']) > 1 &&
    countExisting(folder, ['MEMORY.md', 'IDENTITY.md']) > 0);

/** A workspace that contains the home folder is exempt, because the user would have nowhere else for a fleet. */
const containsHome = ({ userHome }: LocalSystem, folder: string): boolean =>
  isWithin(folder, resolveExistingPart(userHome));

const createFleetInsideError = (fleet: string, workspace: string): StewardError =>
  new StewardError(
    'refused',
    `A fleet at ${fleet} is inside the workspace ${workspace}, so anything the agent wrote there would count as approved.`,
    'Keep the fleet in a folder outside the workspace.',
  );

/** Throws if the fleet is inside this workspace. Neither has to exist yet. */
export function checkFleetOutsideWorkspace(system: LocalSystem, fleet: string, workspace: string): void {
  const [inner, outer] = [resolveExistingPart(fleet), resolveExistingPart(workspace)];
  if (isWithin(outer, inner) && !containsHome(system, outer)) throw createFleetInsideError(inner, outer);
}

/** Throws if the folder for a new fleet is an agent's workspace, or is inside one. */
export function checkFleetLocation(system: LocalSystem, folder: string): void {
  if (countExisting(folder, ['SOUL.md', 'MEMORY.md', 'IDENTITY.md']) > 0)
    throw new StewardError(
      'refused',
      `${folder} is an agent's workspace, and a fleet needs a folder of its own.`,
      'Choose a new folder, then add this workspace to the fleet as an agent.',
    );
  const folders = listEnrollments(system).flatMap(({ workspace, setting: runtimeSetup }) => [
    workspace,
    ...Object.values(runtimeSetup?.roots ?? {}),
  ]);
  for (const workspace of [...folders, ...listAncestors(resolveExistingPart(folder)).filter(looksLikeWorkspace)])
    checkFleetOutsideWorkspace(system, folder, workspace);
}

/** Finds only a fleet that Steward has worked in, because a repository may contain a steward.yaml as an example. */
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

/** Throws if the workspace contains a fleet, or is inside one. */
export function checkWorkspaceLocation(system: LocalSystem, workspace: string): void {
  const outer = listAncestors(workspace).find(
    (folder) => isFleet(folder) && !isWithin(path.join(folder, SAMPLE_MACHINES_FOLDER), workspace),
  );
  if (outer)
    throw new StewardError(
      'refused',
      `${workspace} is inside the fleet ${outer}. The fleet contains the approved files, so no agent may write there.`,
      'Give the folder that the agent boots from, and keep that outside the fleet.',
    );
  const inner = containsHome(system, workspace) ? undefined : findNestedFleet(workspace);
  if (inner) throw createFleetInsideError(inner, workspace);
}
