import { z } from 'zod';
import { sure } from '../../../shared/base/errors.ts';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import { agentSubject } from '../../../shared/preview/boot/subject.ts';
import { contextOf } from '../../../shared/review/inbox/context.ts';
import { costOfChanges, type ChangeCost } from '../../../shared/review/inbox/cost.ts';
import { editableSpan, type Ruling } from '../../../shared/review/inbox/decide.ts';
import { inboxOf, type Item } from '../../../shared/review/inbox/inbox.ts';
import { policySchema } from '../../../shared/sync/fleet/policies.ts';
import type { Change, ChangeInContext } from '../../../shared/sync/steward/change.ts';
import type { Method } from '../../../shared/sync/steward/decision.ts';
import type { Standing } from '../../../shared/sync/steward/steward.ts';
import { loadAgent, loadAgents } from '../../fleet/agents/agent.ts';
import { loggedSince } from '../../fleet/repository/actions.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { itemsWithIds, readInbox } from '../../fleet/review/inbox.ts';
import { policiesOf, setPolicy } from '../../fleet/review/policy.ts';
import { rule } from '../../fleet/review/rule.ts';
import { todayOf, type Context } from '../../platform/context.ts';
import { MAIN, refOf } from '../../platform/git/remote.ts';
import { command } from './command.ts';

const WEEK_MS = 7 * DAY_MS;

const root = z.string();
const agent = z.string();
const ids = z.array(z.string()).min(1);

/** Whether the steward looked at each change. By default, that is so for a single one. */
const how = z.enum(['one', 'bulk']).optional();

const ruled = (
  context: Context,
  input: { root: string; ids: readonly string[]; how?: Method | undefined; reason?: string | undefined },
  ruling: Ruling,
): Promise<Change[]> =>
  Fleet.edit(context, input.root, (fleet) =>
    rule(fleet, input.ids, ruling, {
      how: input.how ?? (input.ids.length > 1 ? 'bulk' : 'one'),
      reason: input.reason || undefined,
    }),
  );

function costIn(fleet: Fleet, standing: Standing, items: readonly Item[]): ChangeCost {
  const paths = new Set(items.flatMap(({ change }) => [change.path, change.renamedFrom]));
  return costOfChanges(
    agentSubject(standing, fleet, todayOf(fleet.context), (path) => paths.has(path)),
    items,
  );
}

export const reviewCommands = {
  'review.list': command(z.object({ root }), async (context, input) => {
    const fleet = Fleet.read(context, input.root);
    return { changes: await readInbox(fleet, await loadAgents(fleet)) };
  }),

  'review.show': command(
    z.object({ root, agent, id: z.string() }),
    async (context, input): Promise<ChangeInContext & { cost: ChangeCost }> => {
      const fleet = Fleet.read(context, input.root);
      const { standing } = await loadAgent(fleet, input.agent);
      const items = itemsWithIds(inboxOf(standing, fleet), [input.id]);
      const editable = editableSpan(sure(items[0]));
      return {
        lines: contextOf(sure(items[0])),
        editable: editable?.text.slice(editable.span.from, editable.span.to),
        cost: costIn(fleet, standing, items),
      };
    },
  ),

  /** What each of several sets of one agent's changes costs at boot. */
  'review.costs': command(z.object({ root, agent, sets: z.array(ids) }), async (context, input) => {
    const fleet = Fleet.read(context, input.root);
    const { standing } = await loadAgent(fleet, input.agent);
    const items = inboxOf(standing, fleet);
    return input.sets.map((set) => costIn(fleet, standing, itemsWithIds(items, set)));
  }),

  'review.accept': command(z.object({ root, ids, how }), async (context, input) => ({
    accepted: await ruled(context, input, { action: 'accept' }),
  })),

  'review.edit': command(
    z.object({ root, id: z.string(), text: z.string().regex(/\S/, 'The text is empty: reject the change instead') }),
    async (context, input) => ({
      accepted: await ruled(context, { ...input, ids: [input.id] }, { action: 'accept', edited: input.text }),
    }),
  ),

  'review.both': command(z.object({ root, ids, how }), async (context, input) => ({
    accepted: await ruled(context, input, { action: 'both' }),
  })),

  'review.share': command(z.object({ root, ids, how }), async (context, input) => ({
    shared: await ruled(context, input, { action: 'share' }),
  })),

  'review.reject': command(
    z.object({
      root,
      ids,
      how,
      reason: z.string().trim().max(1_000, 'A reason can have 1,000 characters at most').optional(),
    }),
    async (context, input) => ({ rejected: await ruled(context, input, { action: 'reject' }) }),
  ),

  'review.logged': command(z.object({ root }), async (context, input) => {
    const { store } = Fleet.read(context, input.root);
    return {
      thisWeek: await loggedSince(store, await store.readRef(refOf(MAIN)), new Date(context.now().getTime() - WEEK_MS)),
    };
  }),

  'review.policies': command(z.object({ root, agent }), (context, input) => ({
    files: policiesOf(Fleet.read(context, input.root), input.agent),
  })),

  'review.setPolicy': command(
    z.object({ root, agents: z.array(agent).min(1), path: z.string().min(1), policy: policySchema }),
    async (context, { root: folder, agents, path, policy }) => {
      await Fleet.edit(context, folder, (fleet) => setPolicy(fleet, agents, path, policy));
      return { agents, path, policy };
    },
  ),
};
