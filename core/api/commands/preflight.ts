import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { approveAction } from '../../agent/hook/approve.ts';
import { preflight, preflightInput } from '../../agent/hook/preflight.ts';
import { rulesInFile } from '../../agent/hook/rules-file.ts';
import { joinedAt } from '../../agent/workspace/membership.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { command } from './command.ts';

const optional = z.string().optional();

export const preflightCommands = {
  'preflight.check': command(
    preflightInput.extend({ constraints: optional, agent: optional }),
    (context, { constraints, agent, ...input }) =>
      preflight(context, input, (folder) => {
        if (constraints !== undefined)
          return rulesInFile(constraints, agent ?? orNothing(() => joinedAt(context, folder).joined.agent));
        if (!isFleet(folder)) return undefined;
        if (agent !== undefined) agentConfig(Fleet.read(context, folder).config, agent);
        const file = path.join(folder, CONSTRAINTS_FILE);
        return fs.existsSync(file) ? rulesInFile(file, agent) : [];
      }),
  ),

  'preflight.approve': command(z.object({ workspace: z.string(), id: optional }), (context, { workspace, id }) =>
    approveAction(joinedAt(context, workspace).membership.desk, id),
  ),
};
