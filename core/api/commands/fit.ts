import { z } from 'zod';
import { SESSIONS } from '../../../shared/base/sessions.ts';
import { applyOffer, offersIn } from '../project/fit.ts';
import { projectSchema, readMembers } from '../project/members.ts';
import { command } from './command.ts';

const input = projectSchema.extend({
  agent: z.string(),
  file: z.string().optional(),
  session: z.enum(SESSIONS).default('main'),
});

export const fitCommands = {
  'fit.offers': command(input, async (context, given) => {
    context.progress('Trying the fixes…');
    return { files: offersIn(await readMembers(context, given), given) };
  }),

  'fit.apply': command(input.extend({ id: z.string() }), applyOffer),
};


