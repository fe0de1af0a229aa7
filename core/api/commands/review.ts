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
import type { Fleet } from '../../fleet/repository/fleet.ts';
import { itemsWithIds, readInbox } from '../../fleet/review/inbox.ts';
import { policiesOf, setPolicy } from '../../fleet/review/policy.ts';
import { rule } from '../../fleet/review/rule.ts';
import { todayOf } from '../../platform/context.ts';
import { MAIN, refOf } from '../../platform/git/remote.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const WEEK_MS = 7 * DAY_MS;

const agent = z.string();
const ids = z.array(z.string()).min(1);

/** Whether the steward looked at each change. The default is `one` for a single change, and `bulk` for several. */
const how = z.enum(['one', 'bulk']).optional();

const ruled = (
  fleet: Fleet,
  input: { ids: readonly string[]; how?: Method | undefined; reason?: string | undefined },
  ruling: Ruling,
): Promise<Change[]> =>
  rule(fleet, input.ids, ruling, {
    how: input.how ?? (input.ids.length > 1 ? 'bulk' : 'one'),
    reason: input.reason || undefined,
  });

function costIn(fleet: Fleet, standing: Standing, items: readonly Item[]): ChangeCost {
  const paths = new Set(items.flatMap(({ change }) => [change.path, change.renamedFrom]));
  return costOfChanges(
    agentSubject(standing, fleet, todayOf(fleet.context), (path) => paths.has(path)),
    items,
  );
}

export const reviewCommands = {
  'review.list': fleetQuery({}, async (fleet) => ({ changes: await readInbox(fleet, await loadAgents(fleet)) })),

  'review.show': fleetQuery(
    { agent, id: z.string() },
    async (fleet, input): Promise<ChangeInContext & { cost: ChangeCost }> => {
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

  /** The boot cost of each of several sets of one agent's changes. */
  'review.costs': fleetQuery({ agent, sets: z.array(ids) }, async (fleet, input) => {
    const { standing } = await loadAgent(fleet, input.agent);
    const items = inboxOf(standing, fleet);
    return input.sets.map((set) => costIn(fleet, standing, itemsWithIds(items, set)));
  }),

  'review.accept': fleetEdit({ ids, how }, async (fleet, input) => ({
    accepted: await ruled(fleet, input, { action: 'accept' }),
  })),

  'review.edit': fleetEdit(
    { id: z.string(), text: z.string().regex(/\S/, 'The text is empty: reject the change instead') },
    async (fleet, input) => ({
      accepted: await ruled(fleet, { ids: [input.id] }, { action: 'accept', edited: input.text }),
    }),
  ),

  'review.both': fleetEdit({ ids, how }, async (fleet, input) => ({
    accepted: await ruled(fleet, input, { action: 'both' }),
  })),

  'review.share': fleetEdit({ ids, how }, async (fleet, input) => ({
    shared: await ruled(fleet, input, { action: 'share' }),
  })),

  'review.reject': fleetEdit(
    { ids, how, reason: z.string().trim().max(1_000, 'A reason can have 1,000 characters at most').optional() },
    async (fleet, input) => ({ rejected: await ruled(fleet, input, { action: 'reject' }) }),
  ),

  'review.logged': fleetQuery({}, async ({ store, context }) => ({
    thisWeek: await loggedSince(store, await store.readRef(refOf(MAIN)), new Date(context.now().getTime() - WEEK_MS)),
  })),

  'review.policies': fleetQuery({ agent }, (fleet, input) => ({ files: policiesOf(fleet, input.agent) })),

  'review.setPolicy': fleetEdit(
    { agents: z.array(agent).min(1), path: z.string().min(1), policy: policySchema },
    async (fleet, { agents, path, policy }) => {
      await setPolicy(fleet, agents, path, policy);
      return { agents, path, policy };
    },
  ),
};
