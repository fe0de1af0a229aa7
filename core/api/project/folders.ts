// The folders that can be opened, for the picker and for the first screen.
import fs from 'node:fs';
import path from 'node:path';
import { isMarkdown } from '../../../shared/base/paths/file-kinds.ts';
import { byName } from '../../../shared/base/text/sort.ts';
import { getDefaultOpenClawConfig } from '../../../shared/runtimes/openclaw/detect.ts';
import { RUNTIMES } from '../../../shared/runtimes/runtimes.ts';
import { getRuntimeVariables } from '../../host/boot/host.ts';
import type { Context } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { getFolderDisplayName } from './members.ts';

export interface PickerFolder {
  readonly name: string;
  readonly path: string;
  readonly kind: 'fleet' | 'workspace' | 'folder';
}

const MAX_FOLDERS = 2_000;
const MAX_FOUND = 8;
const MAX_DEPTH = 3;

const MARKER_FILES = ['AGENTS.md', 'MEMORY.md', ...RUNTIMES.flatMap((each) => each.markerFiles.filter(isMarkdown))];

export function getFolderKind(folder: string): PickerFolder['kind'] {
  if (isFleet(folder)) return 'fleet';
  return MARKER_FILES.some((name) => fs.existsSync(path.join(folder, name))) ? 'workspace' : 'folder';
}

const describeFolder = (folder: string): PickerFolder => ({
  name: path.basename(folder),
  path: folder,
  kind: getFolderKind(folder),
});

/** Hidden folders are left out, except those in which runtimes keep workspaces. */
const isShown = ({ name }: fs.Dirent): boolean =>
  !name.startsWith('.') ||
  RUNTIMES.some(({ workspacesFolder }) => workspacesFolder && name.startsWith(workspacesFolder));

export function listPickerFolders(folder: string): PickerFolder[] {
  const leadsToFolder = (entry: fs.Dirent): boolean =>
    entry.isSymbolicLink() && fs.existsSync(path.join(folder, entry.name) + path.sep);
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => isShown(entry) && (entry.isDirectory() || leadsToFolder(entry)))
    .toSorted(byName)
    .slice(0, MAX_FOLDERS)
    .map(({ name }) => describeFolder(path.join(folder, name)));
}

/** These contain other programs' files or are stored in a cloud. macOS also asks for permission before some are read. */
const SKIPPED_FOLDERS =
  /^(?:node_modules|go|snap|AppData|Applications|Library|Desktop|Documents|Downloads|Movies|Music|Pictures|Dropbox|OneDrive.*|iCloud.*|Google Drive)$/;

/** The workspaces and fleets nearest to the home folder, with OpenClaw's first. Reads only a limited number of names. */
export function discoverProjects(context: Context): PickerFolder[] {
  const { userHome, stateFolder } = context;
  const projects = new Map<string, PickerFolder>();
  const openClaw = path.dirname(getDefaultOpenClawConfig({ env: getRuntimeVariables(context), userHome }));
  const queue = [openClaw, userHome].map((folder) => ({ folder, depth: 1 }));
  let checkedCount = 0;
  for (const { folder, depth } of queue) {
    const entries = tryOrUndefined(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
    for (const { name } of entries.filter((entry) => entry.isDirectory() && isShown(entry)).toSorted(byName)) {
      if (projects.size === MAX_FOUND || ++checkedCount > MAX_FOLDERS) return [...projects.values()];
      if (SKIPPED_FOLDERS.test(name) || [stateFolder, openClaw].includes(path.join(folder, name))) continue;
      const inner = describeFolder(path.join(folder, name));
      if (inner.kind !== 'folder') projects.set(inner.path, { ...inner, name: getFolderDisplayName(inner.path) });
      else if (depth < MAX_DEPTH && folder !== openClaw) queue.push({ folder: inner.path, depth: depth + 1 });
    }
  }
  return [...projects.values()];
}
