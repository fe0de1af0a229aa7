// The folders that can be opened, for the picker and for the first screen.
import fs from 'node:fs';
import path from 'node:path';
import { isMarkdown } from '../../../shared/base/paths/file-kinds.ts';
import { byName } from '../../../shared/base/text/order.ts';
import { usualConfig } from '../../../shared/runtimes/openclaw/survey.ts';
import { RUNTIMES } from '../../../shared/runtimes/runtimes.ts';
import { runtimeVariablesOf } from '../../host/boot/host.ts';
import type { Context } from '../../platform/context.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { nameOf } from './members.ts';

export interface Folder {
  readonly name: string;
  readonly path: string;
  readonly kind: 'fleet' | 'workspace' | 'folder';
}

const MOST_FOLDERS = 2_000;
const MOST_FOUND = 8;
const DEEPEST = 3;

const TELLTALES = ['AGENTS.md', 'MEMORY.md', ...RUNTIMES.flatMap(({ telltales }) => telltales.filter(isMarkdown))];

export function kindOf(folder: string): Folder['kind'] {
  if (isFleet(folder)) return 'fleet';
  return TELLTALES.some((name) => fs.existsSync(path.join(folder, name))) ? 'workspace' : 'folder';
}

const folderAt = (folder: string): Folder => ({ name: path.basename(folder), path: folder, kind: kindOf(folder) });

/** Hidden folders are left out, except those in which runtimes keep workspaces. */
const isShown = ({ name }: fs.Dirent): boolean =>
  !name.startsWith('.') ||
  RUNTIMES.some(({ workspacesFolder }) => workspacesFolder && name.startsWith(workspacesFolder));

export function foldersIn(folder: string): Folder[] {
  const leadsToFolder = (entry: fs.Dirent): boolean =>
    entry.isSymbolicLink() && fs.existsSync(path.join(folder, entry.name) + path.sep);
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => isShown(entry) && (entry.isDirectory() || leadsToFolder(entry)))
    .toSorted(byName)
    .slice(0, MOST_FOLDERS)
    .map(({ name }) => folderAt(path.join(folder, name)));
}

/** These contain other programs' files or are stored in a cloud. macOS also asks for permission before some are read. */
const PASSED_OVER =
  /^(?:node_modules|go|snap|AppData|Applications|Library|Desktop|Documents|Downloads|Movies|Music|Pictures|Dropbox|OneDrive.*|iCloud.*|Google Drive)$/;

/** The workspaces and fleets nearest to the home folder, with OpenClaw's first. Reads only a limited number of names. */
export function foundOn(context: Context): Folder[] {
  const { userHome, stateFolder } = context;
  const found = new Map<string, Folder>();
  const openClaw = path.dirname(usualConfig({ env: runtimeVariablesOf(context), userHome }));
  const toEnter = [openClaw, userHome].map((folder) => ({ folder, depth: 1 }));
  let looked = 0;
  for (const { folder, depth } of toEnter) {
    const entries = orNothing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
    for (const { name } of entries.filter((entry) => entry.isDirectory() && isShown(entry)).toSorted(byName)) {
      if (found.size === MOST_FOUND || ++looked > MOST_FOLDERS) return [...found.values()];
      if (PASSED_OVER.test(name) || [stateFolder, openClaw].includes(path.join(folder, name))) continue;
      const inner = folderAt(path.join(folder, name));
      if (inner.kind !== 'folder') found.set(inner.path, { ...inner, name: nameOf(inner.path) });
      else if (depth < DEEPEST && folder !== openClaw) toEnter.push({ folder: inner.path, depth: depth + 1 });
    }
  }
  return [...found.values()];
}
