import { z } from 'zod';
import { installService, serviceOptionsSchema, uninstallService } from '../../agent/service/install.ts';
import { openJoinedWorkspace } from '../../agent/workspace/workspace-state.ts';
import { command } from './command.ts';

export const serviceCommands = {
  'service.install': command(serviceOptionsSchema, installService),

  'service.uninstall': command(z.object({ workspace: z.string() }), (context, input) => ({
    removed: uninstallService(context, openJoinedWorkspace(context, input.workspace).workspaceState) ?? null,
  })),
};
