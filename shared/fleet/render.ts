import { composeBlock, CONSTRAINTS, FOUNDATION, type BlockMode, type BootBlock } from '../boot/block.ts';
import { withoutBlock } from '../boot/block-region.ts';
import type { Profile } from '../boot/boot.ts';
import type { BootSettings } from '../boot/settings.ts';
import { pickFiles, type Files } from '../files/paths.ts';
import { agentFolder, SHARED_FOLDER } from './layout.ts';

/** A fleet's files by their paths in it, and the steward's choices for the boot block. */
export interface FleetFiles {
  readonly files: Files;
  readonly blockModes: Readonly<Record<string, BlockMode>>;
}

export interface Rendering {
  /** By their paths in the workspace. */
  readonly files: Files;
  /** For each of those, the fleet's file that it comes from. */
  readonly sources: Readonly<Record<string, string>>;
  readonly block: BootBlock;
}

/** No agent's own file can take the place of these. */
export const isAlwaysShared = (path: string): boolean => path === FOUNDATION || path === CONSTRAINTS;

export const filesUnder = (files: Files, folder: string): Files =>
  Object.fromEntries(
    Object.entries(files).flatMap(([path, text]) =>
      path.startsWith(folder) ? [[path.slice(folder.length), text]] : [],
    ),
  );

/** The fleet's file that a workspace's new file would become. */
export const homeFor = (agent: string, path: string): string =>
  (isAlwaysShared(path) ? SHARED_FOLDER : agentFolder(agent)) + path;

export function renderFor(agent: string, fleet: FleetFiles, profile: Profile, settings: BootSettings): Rendering {
  const shared = filesUnder(fleet.files, SHARED_FOLDER);
  const own = pickFiles(filesUnder(fleet.files, agentFolder(agent)), (path) => !isAlwaysShared(path));
  const files = { ...shared, ...own };
  const carrier = files[profile.blockFile];
  if (carrier !== undefined) files[profile.blockFile] = withoutBlock(carrier).text;

  const block = composeBlock({
    agent,
    // A shared file that the runtime loads by its name needs no help.
    shared: pickFiles(files, (path) => path in shared && !profile.bootFiles.includes(path)),
    modes: fleet.blockModes,
    fileLimit: profile.blockFileLimit(settings),
  });
  const sources = Object.fromEntries(
    Object.keys(files).map((path) => [path, (path in own ? agentFolder(agent) : SHARED_FOLDER) + path]),
  );
  return { files, sources, block };
}
