// A project is the fleet or plain folder that the app has open. Its members are the fleet's agents, or the folder's workspaces.
import path from 'node:path';
import { z } from 'zod';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import type { Files } from '../../../shared/base/paths/files.ts';
import { getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { buildAgentBootInput, type BootInput } from '../../../shared/preview/boot/input.ts';
import { getProfile, guessRuntime } from '../../../shared/runtimes/runtimes.ts';
import { WorkspaceState, type Enrollment } from '../../agent/workspace/workspace-state.ts';
import { loadAgents } from '../../fleet/agents/agent.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { findWorkspaces, listMarkdownFiles, readFolderBootInput } from '../../host/boot/folder.ts';
import { createHost } from '../../host/boot/host.ts';
import { getToday, type Context } from '../../platform/context.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';

/** An agent of a fleet, or a workspace in a plain folder. */
export interface BootableMember {
  readonly name: string;
  /** Its folder in the project, ending in `/`. Empty for the top folder. */
  readonly folder: string;
  readonly bootInput: BootInput;
  readonly problem?: Problem;
  /** For a workspace in a plain folder: the agent and fleet that it has joined on this computer, if any. */
  readonly enrollment?: Pick<Enrollment, 'agent' | 'fleet'>;
}

/** A plain folder cannot store its runtimes, so the app passes the user's choices, keyed by workspace folder. */
export const projectSchema = z.object({ root: z.string(), runtimes: z.record(z.string(), z.string()).optional() });
export type ProjectChoice = z.infer<typeof projectSchema>;

/** Some runtimes call every agent's folder `workspace`. The parent folder's name is used for those. */
export function getFolderDisplayName(folder: string): string {
  const name = path.basename(folder);
  return name === 'workspace' ? path.basename(path.dirname(folder)).replace(/^\./, '') || name : name;
}

const isCodingRuntime = (runtime: string): boolean => getProfile(runtime).codingAgent !== undefined;

/** Whether a plain folder belongs to a coding agent, by the user's choice or by the files in it. */
export const isCodingProject = (context: Context, { root, runtimes = {} }: ProjectChoice): boolean =>
  Object.values(runtimes).some(isCodingRuntime) || isCodingRuntime(guessRuntime(createHost(context, root)));

/** A coding agent's project is one workspace, even if its subfolders have instruction files of their own. */
function listProjectWorkspaces(context: Context, root: string, paths: readonly string[]): string[] {
  const isCode = (folder: string): boolean => isCodingProject(context, { root: path.resolve(root, folder) });
  const workspaces = findWorkspaces(paths);
  if (isCode('')) return ['', ...workspaces.filter((folder) => folder !== '' && !isCode(folder))];
  return workspaces.length > 0 ? workspaces : [''];
}

export function readFolderMembers(
  context: Context,
  { root, runtimes = {} }: ProjectChoice,
  paths: readonly string[],
  readsAll = false,
): BootableMember[] {
  const folders = listProjectWorkspaces(context, root, paths);
  const names = folders.map((folder) => getFolderDisplayName(path.resolve(root, folder)));
  return folders.map((folder, index): BootableMember => {
    const memberPaths = paths
      .filter((file) => folders.findLast((each) => file.startsWith(each)) === folder)
      .map((file) => file.slice(folder.length));
    const name = names[index] ?? folder;
    const isUnique = names.indexOf(name) === names.lastIndexOf(name);
    const { enrollment } = new WorkspaceState(context, path.resolve(root, folder));
    const runtime = Object.hasOwn(runtimes, folder) ? runtimes[folder] : undefined;
    return {
      enrollment: enrollment && { agent: enrollment.agent, fleet: enrollment.fleet },
      name: isUnique ? name : folder.slice(0, -1) || '.',
      folder,
      ...readFolderBootInput(context, root, folder, memberPaths, { runtime, readsAll, readsGuard: true }),
    };
  });
}

export interface BootableMembers {
  readonly members: readonly BootableMember[];
  /** The project's texts, by path. */
  readonly texts: Files;
}

/** Reads the text of every file, unlike the app's view, which leaves out files that cannot load. */
export async function readMembers(context: Context, choice: ProjectChoice): Promise<BootableMembers> {
  const root = requireFolder(choice.root);
  if (isFleet(root)) {
    const fleet = Fleet.read(context, root);
    const members = (await loadAgents(fleet)).map(({ syncState }) => ({
      name: syncState.name,
      folder: getAgentFolder(syncState.name),
      bootInput: buildAgentBootInput(syncState, fleet, getToday(context), () => true),
    }));
    return { members, texts: fleet.files };
  }
  const members = readFolderMembers(context, { ...choice, root }, listMarkdownFiles(root), true);
  const texts = members.flatMap(({ folder, bootInput }) =>
    Object.entries(bootInput.kind === 'folder' ? bootInput.source.files : {}).flatMap(([name, text]) =>
      text === null ? [] : [[folder + name, text] as const],
    ),
  );
  return { members, texts: Object.fromEntries(texts) };
}

export function getMember(members: readonly BootableMember[], name: string): BootableMember {
  const member = members.find((each) => each.name === name);
  if (member) return member;
  throw new StewardError(
    'missing',
    `There is no agent called "${name}" here.`,
    members.length > 0
      ? `The agents are: ${members.map((each) => each.name).join(', ')}.`
      : 'Add one with `steward add NAME`.',
  );
}
