import { z } from 'zod';
import { SESSION_KINDS } from '../../../shared/base/sessions.ts';
import { applyOffer, listFileOffers } from '../project/fit.ts';
import { projectSchema, readMembers } from '../project/members.ts';
import { command } from './command.ts';

const fitInput = projectSchema.extend({
  agent: z.string(),
  file: z.string().optional(),
  session: z.enum(SESSION_KINDS).default('main'),
});

export const fitCommands = {
  'fit.offers': command(fitInput, async (context, given) => {
    context.progress('Trying the fixes…');
    return { files: listFileOffers(await readMembers(context, given), given) };
  }),

  'fit.apply': command(fitInput.extend({ id: z.string() }), applyOffer),
};
