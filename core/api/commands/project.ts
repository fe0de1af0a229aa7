import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { typedPath, type Context } from '../../platform/context.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { foldersIn, foundOn, kindOf } from '../project/folders.ts';
import { projectSchema } from '../project/members.ts';
import { recentProjects, remember } from '../project/recent.ts';
import { revisionOf } from '../project/revision.ts';
import { fleetView, folderView, type ProjectView } from '../project/view.ts';
import { command } from './command.ts';

function unusedFolder(context: Context, name: string): string {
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
      recent: recentProjects(context),
      newFleet: unusedFolder(context, 'steward-fleet'),
      sample,
      hasSample: isFleet(sample),
    };
  }),

  'project.find': command(z.object({}), (context) => ({ found: foundOn(context) })),

  'project.read': command(
    projectSchema.extend({ remember: z.boolean().optional() }),
    async (context, input): Promise<ProjectView & { revision: string }> => {
      const root = existingFolder(input.root);
      // Get the revision first, so that a change during the read triggers another read.
      const revision = revisionOf(context, { ...input, root });
      const view = isFleet(root) ? await fleetView(context, root) : folderView(context, { ...input, root });
      if (input.remember) remember(context, view);
      return { ...view, revision };
    },
  ),

  'project.revision': command(projectSchema, (context, input) => ({
    revision: revisionOf(context, { ...input, root: existingFolder(input.root) }),
  })),

  /** A browser has no dialog that returns a folder's path, so the app has its own picker. */
  'project.browse': command(z.object({ folder: z.string() }), (context, input) => {
    const folder = existingFolder(typedPath(context, input.folder));
    return { folder, parent: path.dirname(folder), kind: kindOf(folder), folders: foldersIn(folder) };
  }),
};
