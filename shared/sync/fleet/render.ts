import { assertDefined } from '../../base/errors.ts';
import { listPathsInFolder, type Files } from '../../base/paths/files.ts';
import { getAgentFolder, SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { TASKS_FILE } from '../../documents/tasks/task.ts';
import type { Profile } from '../../runtimes/common/boot/boot.ts';
import { getRuntimeRoot, stripHomePrefix, type MachineLayout } from '../../runtimes/common/boot/host.ts';
import { isInsideFolder } from '../../runtimes/common/boot/location.ts';
import type { BootSettings } from '../../runtimes/common/boot/settings.ts';
import { withoutBlock } from '../boot-block/block-region.ts';
import {
  composeBlock,
  CONSTRAINTS,
  FOUNDATION,
  getBlockMode,
  SOUL,
  type BlockMode,
  type BootBlock,
} from '../boot-block/block.ts';

/** A fleet's files by fleet path, and the steward's settings for the boot block. */
export interface FleetFiles {
  readonly files: Files;
  readonly blockModes: Readonly<Record<string, BlockMode>>;
}

export interface RenderedWorkspace {
  /** By workspace path. */
  readonly files: Files;
  /** Maps each workspace path to the fleet file that it comes from. */
  readonly sources: Readonly<Record<string, string>>;
  /** The agent's own files that cannot be delivered to its workspace. */
  readonly undelivered: readonly string[];
  readonly block: BootBlock;
}

/** An agent's own file cannot replace these. */
export const isAlwaysShared = (path: string): boolean => [FOUNDATION, CONSTRAINTS].includes(stripHomePrefix(path));

/** "Share with all" writes to these files. An agent with its own file of that name gets the shared one renamed. */
const ALTERNATE_NAMES = new Map([
  ['memory/shared.md', 'memory/fleet-shared.md'],
  ['memory/decisions.md', 'memory/fleet-decisions.md'],
]);

/** The other path that a shared file gets if the agent has its own file at `path`. Most files have none. */
export function getAlternatePath(path: string): string | undefined {
  const alternate = ALTERNATE_NAMES.get(stripHomePrefix(path));
  return alternate && path.slice(0, -stripHomePrefix(path).length) + alternate;
}

/** The name under shared/ of a shared file in a workspace. */
export const getSharedName = (path: string): string =>
  [...ALTERNATE_NAMES].find(([, alternate]) => alternate === stripHomePrefix(path))?.[0] ?? stripHomePrefix(path);

/** The files in a folder, by their paths relative to it. */
export const getFolderFiles = (files: Files, folder: string): Files =>
  Object.fromEntries(
    listPathsInFolder(files, folder).map((path) => [path.slice(folder.length), assertDefined(files[path])]),
  );

/** The fleet path for a new workspace file. The task file is always shared: an agent's copy would hide the queue. */
export const getNewFileSource = (agent: string, path: string): string =>
  isAlwaysShared(path) || stripHomePrefix(path) === TASKS_FILE
    ? SHARED_FOLDER + stripHomePrefix(path)
    : getAgentFolder(agent) + path;

/** Maps each workspace path to the fleet file that it comes from. */
function mapSources(agent: string, files: Files, { codingAgent }: Profile): Record<string, string> {
  const sources: Record<string, string> = {};
  for (const folder of [SHARED_FOLDER, getAgentFolder(agent)]) {
    const paths = listPathsInFolder(files, folder)
      .map((path) => path.slice(folder.length))
      .filter((path) => folder === SHARED_FOLDER || !isAlwaysShared(path));
    for (const path of paths.filter((each) => !getRuntimeRoot(each)))
      sources[codingAgent ? `@home/${path}` : path] = folder + path;
    for (const path of paths.filter((each) => codingAgent && getRuntimeRoot(each))) sources[path] = folder + path;
  }
  for (const [name, alternate] of ALTERNATE_NAMES) {
    const [root, shared] = [codingAgent ? '@home/' : '', SHARED_FOLDER + name];
    if (shared in files && sources[root + name] !== shared) sources[root + alternate] = shared;
  }
  return sources;
}

/** The parts of a machine's report that affect the boot block. */
export interface MachineBootInfo {
  readonly settings?: BootSettings | undefined;
  readonly layout?: MachineLayout | undefined;
}

/** The real path of a file under `@home`, for text that the agent reads. Some runtimes treat `@word` as an import. */
export function formatPathForAgent(name: string, { codingAgent }: Profile, layout: MachineLayout | undefined): string {
  const root = getRuntimeRoot(name);
  if (root !== '@home' || !codingAgent) return name;
  const folder = layout?.roots[root] ?? codingAgent.home;
  const short = layout && isInsideFolder(layout.userHome, folder) ? `~${folder.slice(layout.userHome.length)}` : folder;
  return short + name.slice(root.length);
}

export function renderWorkspace(
  agent: string,
  fleet: FleetFiles,
  profile: Profile,
  machine: MachineBootInfo = {},
): RenderedWorkspace {
  const sources = mapSources(agent, fleet.files, profile);
  const files = Object.fromEntries(Object.entries(sources).map(([path, source]) => [path, fleet.files[source] ?? '']));
  const blockFileText = files[profile.blockFile];
  if (blockFileText !== undefined) files[profile.blockFile] = withoutBlock(blockFileText).text;

  const belongsInBlock = (path: string): boolean =>
    // A file that the runtime loads by itself is not needed in the block.
    !profile.bootFiles.includes(path) &&
    path !== profile.blockFile &&
    (sources[path]?.startsWith(SHARED_FOLDER) === true ||
      (SHARED_FOLDER + stripHomePrefix(path) in fleet.files && !getAlternatePath(path)) ||
      path === `@home/${SOUL}`);
  const included = Object.entries(files).filter(([path]) => belongsInBlock(path));
  const modes = { ...fleet.blockModes };
  for (const [name, alternate] of ALTERNATE_NAMES) modes[alternate] = getBlockMode(name, fleet.blockModes);
  const block = composeBlock({
    agent,
    shared: Object.fromEntries(included.map(([path, text]) => [stripHomePrefix(path), text])),
    modes,
    fileLimit: profile.blockFileLimit(machine.settings ?? {}),
    folder: profile.codingAgent && formatPathForAgent('@home/', profile, machine.layout),
  });
  const [own, delivered] = [getAgentFolder(agent), new Set(Object.values(sources))];
  const undelivered = listPathsInFolder(fleet.files, own).filter(
    (path) => !delivered.has(path) && !isAlwaysShared(path.slice(own.length)),
  );
  return { files, sources, undelivered, block };
}

/** The text of constraints.md among a workspace's files. */
export const getConstraintsText = (files: Files): string => files[CONSTRAINTS] ?? files[`@home/${CONSTRAINTS}`] ?? '';

/** The new fleet path of `source` when the agent renames it to `path`. A shared file stays shared. */
export const getRenamedSource = (source: string, path: string): string =>
  source.startsWith(SHARED_FOLDER)
    ? SHARED_FOLDER + stripHomePrefix(path)
    : getNewFileSource(source.split('/')[1] ?? '', path);
