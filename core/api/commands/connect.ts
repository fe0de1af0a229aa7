import { z } from 'zod';
import { editRuntimeConfig } from '../../agent/connect/edit-config.ts';
import { command } from './command.ts';

const connectInput = z.object({
  workspace: z.string(),
  dryRun: z.boolean().optional(),
  /** The id of the edit that the user was shown. The command is refused if the edit has changed since. */
  shown: z.string().optional(),
});

export const connectCommands = {
  'connect.add': command(connectInput, (context, input) => editRuntimeConfig(context, input, 'connect')),
  'connect.remove': command(connectInput, (context, input) => editRuntimeConfig(context, input, 'disconnect')),
};
