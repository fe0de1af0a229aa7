import { z } from 'zod';
import { findRecordDamage } from '../../fleet/monitoring/damaged-records.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { diagnoseFleet } from '../doctor/fleet.ts';
import { diagnoseWorkspace } from '../doctor/workspace.ts';
import { command } from './command.ts';
import { fleetEdit } from './fleet-command.ts';

export const doctorCommands = {
  /** Without a `kind`, it is detected from the folder. */
  'doctor.examine': command(
    z.object({ folder: z.string(), kind: z.enum(['fleet', 'workspace']).optional() }),
    async (context, { folder, kind = isFleet(folder) ? 'fleet' : 'workspace' }) => ({
      findings: await (kind === 'fleet' ? diagnoseFleet : diagnoseWorkspace)(context, folder),
    }),
  ),

  /** Rebuilds the fleet's damaged records, and describes each damage that was repaired. */
  'doctor.repair': fleetEdit({}, async (fleet) => {
    const damage = findRecordDamage(fleet);
    for (const { repair } of damage) await repair();
    return { repaired: damage.map(({ message }) => message) };
  }),
};
