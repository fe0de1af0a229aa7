import { z } from 'zod';
import { command } from '../command.ts';
import { Fleet } from '../fleet/fleet.ts';
import { isFleet } from '../fleet/is-fleet.ts';
import { examineFleet } from './fleet.ts';
import { repairRecords } from './records.ts';
import { examineWorkspace } from './workspace.ts';

export const doctorCommands = {
  /** Without a `kind`, the folder is taken for what it looks like. */
  'doctor.examine': command(
    z.object({ folder: z.string(), kind: z.enum(['fleet', 'workspace']).optional() }),
    async (context, { folder, kind }) => ({
      findings: await (
        (kind ?? (isFleet(folder) ? 'fleet' : 'workspace')) === 'fleet' ? examineFleet : examineWorkspace
      )(context, folder),
    }),
  ),

  /** Makes each of the fleet's damaged records anew. */
  'doctor.repair': command(z.object({ root: z.string() }), (context, { root }) =>
    Fleet.edit(context, root, async (fleet) => ({ repaired: await repairRecords(fleet) })),
  ),
};
