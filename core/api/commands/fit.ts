import { z } from 'zod';
import { applyOffer, fitInput, listCutUntilEdited, listFileOffers } from '../project/fit.ts';
import { readMembers } from '../project/members.ts';
import { command } from './command.ts';

export const fitCommands = {
  'fit.offers': command(fitInput, async (context, input) => {
    context.progress('Trying the fixes…');
    const project = await readMembers(context, input);
    return { files: listFileOffers(project, input), cutUntilEdited: listCutUntilEdited(project, input) };
  }),

  'fit.apply': command(fitInput.extend({ id: z.string() }), applyOffer),
};
