import { z } from 'zod';
import { applyOffer, fitInput, listFileOffers } from '../project/fit.ts';
import { readMembers } from '../project/members.ts';
import { command } from './command.ts';

export const fitCommands = {
  'fit.offers': command(fitInput, async (context, input) => {
    context.progress('Trying the fixes…');
    return { files: listFileOffers(await readMembers(context, input), input) };
  }),

  'fit.apply': command(fitInput.extend({ id: z.string() }), applyOffer),
};
