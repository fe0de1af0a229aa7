import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { approveAction } from '../../agent/hook/approve.ts';
import { preflightInput, runPreflight } from '../../agent/hook/preflight.ts';
import { readRulesFile } from '../../agent/hook/rules-file.ts';
import { openJoinedWorkspace } from '../../agent/workspace/workspace-state.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { command } from './command.ts';

const optional = z.string().optional();

export const preflightCommands = {
  'preflight.check': command(
    preflightInput.extend({ constraints: optional, agent: optional }),
    (context, { constraints, agent, ...input }) =>
      runPreflight(context, input, (folder) => {
        const readJoinedAgent = (): string => openJoinedWorkspace(context, folder).enrollment.agent;
        if (constraints !== undefined) return readRulesFile(constraints, agent ?? tryOrUndefined(readJoinedAgent));
        if (!isFleet(folder)) return undefined;
        if (agent !== undefined) getAgentConfig(Fleet.read(context, folder).config, agent);
        const file = path.join(folder, CONSTRAINTS_FILE);
        return fs.existsSync(file) ? readRulesFile(file, agent) : [];
      }),
  ),

  'preflight.approve': command(z.object({ workspace: z.string(), id: optional }), (context, { workspace, id }) =>
    approveAction(openJoinedWorkspace(context, workspace).workspaceState.spool, id),
  ),
};
