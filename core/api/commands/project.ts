import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { resolveUserPath, type Context } from '../../platform/context.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { discoverProjects, getFolderKind, listPickerFolders } from '../project/folders.ts';
import { projectSchema } from '../project/members.ts';
import { readRecentProjects, rememberProject } from '../project/recent.ts';
import { getProjectRevision } from '../project/revision.ts';
import { readFleetView, readFolderView, type ProjectView } from '../project/view.ts';
import { command } from './command.ts';

function findUnusedFolder(context: Context, name: string): string {
  for (let copy = 1; ; copy++) {
    const folder = path.join(context.userHome, copy === 1 ? name : `${name}-${copy}`);
    if (!fs.existsSync(folder)) return folder;
  }
}

export const projectCommands = {
  /** What the first screen offers. */
  'project.start': command(z.object({}), (context) => {
    const sample = path.join(context.stateFolder, 'sample');
    return {
      recent: readRecentProjects(context),
      newFleet: findUnusedFolder(context, 'steward-fleet'),
      sample,
      hasSample: isFleet(sample),
    };
  }),

  'project.find': command(z.object({}), (context) => ({ found: discoverProjects(context) })),

  'project.read': command(
    projectSchema.extend({ remember: z.boolean().optional() }),
    async (context, input): Promise<ProjectView & { revision: string }> => {
      const root = requireFolder(input.root);
      // Get the revision first, so that a change during the read triggers another read.
      const revision = getProjectRevision(context, { ...input, root });
      const view = isFleet(root) ? await readFleetView(context, root) : readFolderView(context, { ...input, root });
      if (input.remember) rememberProject(context, view);
      return { ...view, revision };
    },
  ),

  'project.revision': command(projectSchema, (context, input) => ({
    revision: getProjectRevision(context, { ...input, root: requireFolder(input.root) }),
  })),

  /** A browser has no dialog that returns a folder's path, so the app has its own picker. */
  'project.browse': command(z.object({ folder: z.string() }), (context, input) => {
    const folder = requireFolder(resolveUserPath(context, input.folder));
    return { folder, parent: path.dirname(folder), kind: getFolderKind(folder), folders: listPickerFolders(folder) };
  }),
};
