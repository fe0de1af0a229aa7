import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { usualConfig } from '../../shared/boot/openclaw/survey.ts';
import { RUNTIMES } from '../../shared/boot/runtimes.ts';
import { isMarkdown } from '../../shared/files/paths.ts';
import { runtimeVariablesOf } from '../boot/host.ts';
import { command } from '../command.ts';
import { typedPath, type Context } from '../context.ts';
import { existingFolder } from '../disk/folder.ts';
import { isFleet } from '../fleet/fleet.ts';
import { projectSchema } from './members.ts';
import { recentProjects, remember } from './recent.ts';
import { revisionOf } from './revision.ts';
import { fleetView, folderView, type ProjectView } from './view.ts';

const MOST_FOLDERS = 2_000;

function kindOf(folder: string): 'fleet' | 'workspace' | 'folder' {
  if (isFleet(folder)) return 'fleet';
  return ['AGENTS.md', 'MEMORY.md', ...RUNTIMES.flatMap(({ telltales }) => telltales.filter(isMarkdown))].some((name) =>
    fs.existsSync(path.join(folder, name)),
  )
    ? 'workspace'
    : 'folder';
}

function foldersIn(folder: string): { name: string; path: string; kind: ReturnType<typeof kindOf> }[] {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter(
      (entry) =>
        entry.isDirectory() || (entry.isSymbolicLink() && fs.existsSync(path.join(folder, entry.name) + path.sep)),
    )
    .filter(({ name }) => !name.startsWith('.') || name.startsWith('.openclaw'))
    .slice(0, MOST_FOLDERS)
    .map(({ name }) => ({ name, path: path.join(folder, name), kind: kindOf(path.join(folder, name)) }))
    .toSorted((a, b) => a.name.localeCompare(b.name));
}

function unusedFolder(context: Context, name: string): string {
  for (let copy = 1; ; copy++) {
    const folder = path.join(context.userHome, copy === 1 ? name : `${name}-${copy}`);
    if (!fs.existsSync(folder)) return folder;
  }
}

export const projectCommands = {
  /** What the first screen offers. */
  'project.start': command(z.object({}), (context) => {
    const openClaw = path.dirname(usualConfig({ env: runtimeVariablesOf(context), userHome: context.userHome }));
    const workspaces = fs.existsSync(openClaw) ? foldersIn(openClaw).filter(({ kind }) => kind === 'workspace') : [];
    const sample = path.join(context.stateFolder, 'sample');
    return {
      recent: recentProjects(context),
      found: workspaces.map((workspace) => workspace.path),
      newFleet: unusedFolder(context, 'steward-fleet'),
      sample,
      hasSample: isFleet(sample),
    };
  }),

  'project.read': command(
    projectSchema.extend({ remember: z.boolean().optional() }),
    async (context, input): Promise<ProjectView & { revision: string }> => {
      const root = existingFolder(input.root);
      // Taken first, so that a change during the reading shows as one.
      const revision = revisionOf(context, { ...input, root });
      const view = isFleet(root) ? await fleetView(context, root) : folderView(context, { ...input, root });
      if (input.remember) remember(context, view);
      return { ...view, revision };
    },
  ),

  'project.revision': command(projectSchema, (context, input) => ({
    revision: revisionOf(context, { ...input, root: existingFolder(input.root) }),
  })),

  /** A browser has no dialog that gives a folder's path, so the app brings its own. */
  'project.browse': command(z.object({ folder: z.string() }), (context, input) => {
    const folder = existingFolder(typedPath(context, input.folder));
    return { folder, parent: path.dirname(folder), kind: kindOf(folder), folders: foldersIn(folder) };
  }),
};
