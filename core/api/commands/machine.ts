// These commands run every few minutes on an agent's machine, so this file must not load the fleet's code up front.
import { z } from 'zod';
import { runDueEvals } from '../../agent/evals/run.ts';
import { joinFleet } from '../../agent/sync/join.ts';
import { syncWorkspace } from '../../fleet/sync/workspace.ts';
import { parseInvitationToken } from '../../protocol/token.ts';
import { command } from './command.ts';

const [workspace, optional] = [z.string(), z.string().optional()];

export const machineCommands = {
  'machine.join': command(
    z.object({ workspace, token: z.string(), config: optional, install: optional, home: optional }),
    (context, input) => joinFleet(context, input.workspace, parseInvitationToken(input.token), input),
  ),

  'machine.sync': command(z.object({ workspace, local: z.boolean().optional() }), (context, input) =>
    syncWorkspace(context, input.workspace, input.local),
  ),

  'machine.runDueEvals': command(z.object({ workspace }), async (context, input) => ({
    results: await runDueEvals(context, input.workspace),
  })),
};
