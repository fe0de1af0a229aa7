import { z } from 'zod';
import { rewire } from '../../agent/connect/rewire.ts';
import { command } from './command.ts';

const input = z.object({
  workspace: z.string(),
  dryRun: z.boolean().optional(),
  /** The id of the edit that the user was shown. The command is refused if the edit is different by now. */
  shown: z.string().optional(),
});

export const connectCommands = {
  'connect.add': command(input, (context, given) => rewire(context, given, 'connect')),
  'connect.remove': command(input, (context, given) => rewire(context, given, 'disconnect')),
};
