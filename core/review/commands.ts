import { z } from 'zod';
import type { ChangeInContext } from '../../shared/review/change.ts';
import { contextOf } from '../../shared/review/context.ts';
import { editableSpan } from '../../shared/review/decide.ts';
import { changesOf, inboxOf } from '../../shared/review/inbox.ts';
import { command } from '../command.ts';
import { Fleet } from '../fleet/fleet.ts';
import { loadAgent } from '../sync/agent.ts';
import { itemsIn, itemWithId, rule } from './rule.ts';

const root = z.string();
const ids = z.array(z.string()).min(1);

export const reviewCommands = {
  'review.list': command(z.object({ root }), async (context, input) => ({
    changes: changesOf(await itemsIn(Fleet.read(context, input.root))),
  })),

  'review.show': command(
    z.object({ root, agent: z.string(), id: z.string() }),
    async (context, input): Promise<ChangeInContext> => {
      const fleet = Fleet.read(context, input.root);
      const item = itemWithId(inboxOf((await loadAgent(fleet, input.agent)).standing, fleet), input.id);
      const editable = editableSpan(item);
      return { lines: contextOf(item), editable: editable?.text.slice(editable.span.from, editable.span.to) };
    },
  ),

  'review.accept': command(z.object({ root, ids }), async (context, input) => ({
    accepted: await Fleet.edit(context, input.root, (fleet) => rule(fleet, input.ids, { action: 'accept' })),
  })),

  'review.edit': command(
    z.object({ root, id: z.string(), text: z.string().regex(/\S/, 'The text is empty: reject the change instead') }),
    async (context, input) => ({
      accepted: await Fleet.edit(context, input.root, (fleet) =>
        rule(fleet, [input.id], { action: 'accept', edited: input.text }),
      ),
    }),
  ),

  'review.reject': command(z.object({ root, ids }), async (context, input) => ({
    rejected: await Fleet.edit(context, input.root, (fleet) => rule(fleet, input.ids, { action: 'reject' })),
  })),
};
