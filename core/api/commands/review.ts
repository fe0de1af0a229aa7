import { z } from 'zod';
import { groupBy } from '../../../shared/base/collections.ts';
import { assertDefined } from '../../../shared/base/errors.ts';
import { memoize, once } from '../../../shared/base/memoize.ts';
import { buildAgentBootInput, type AgentBootInput } from '../../../shared/preview/boot/input.ts';
import { createReachLookup } from '../../../shared/preview/boot/reach.ts';
import { buildCardDiff, type CardDiff } from '../../../shared/review/inbox/card-diff.ts';
import { compareBoots } from '../../../shared/review/inbox/cost.ts';
import { getEditableSpan, type ReviewAction } from '../../../shared/review/inbox/decide.ts';
import { buildInbox, type InboxItem } from '../../../shared/review/inbox/inbox.ts';
import type { Change } from '../../../shared/sync/steward/change.ts';
import type { AgentSyncState } from '../../../shared/sync/steward/next-deployment.ts';
import { loadAgent, loadAgents } from '../../fleet/agents/agent.ts';
import type { Fleet } from '../../fleet/repository/fleet.ts';
import { commitDecision, type DecisionResult } from '../../fleet/review/decide.ts';
import { readInbox } from '../../fleet/review/inbox.ts';
import { selectInboxItems } from '../../fleet/review/selection.ts';
import { getToday } from '../../platform/context.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const agent = z.string();
const ids = z.array(z.string()).min(1);

/** Those of the ids that the steward had on screen. By default one id counts as read, and several as taken in bulk. */
const read = z.array(z.string()).optional();

const decideOnChanges = (
  fleet: Fleet,
  input: { ids: readonly string[]; read?: readonly string[] | undefined; reason?: string | undefined },
  action: ReviewAction,
): Promise<DecisionResult> =>
  commitDecision(fleet, input.ids, action, {
    read: input.read ?? (input.ids.length > 1 ? [] : input.ids),
    reason: input.reason || undefined,
  });

const toAccepted = ({ changes, ...counts }: DecisionResult): { accepted: Change[]; inNotes: number; left: number } => ({
  accepted: changes,
  ...counts,
});

/** The input of a boot that has the text of the changed files. */
function buildBootInput(fleet: Fleet, syncState: AgentSyncState, items: readonly InboxItem[]): AgentBootInput {
  const paths = new Set(items.flatMap(({ change, layer }) => [layer.path, change.renamedFrom]));
  return buildAgentBootInput(syncState, fleet, getToday(fleet.context), (path) => paths.has(path));
}

async function createDiffBuilder(
  fleet: Fleet,
  name: string,
): Promise<(path: string, changes: readonly string[]) => CardDiff> {
  const { syncState } = await loadAgent(fleet, name);
  const byId = groupBy(buildInbox(syncState, fleet), ({ change }) => change.id);
  const getReach = createReachLookup(syncState, fleet, getToday(fleet.context));
  const getUnchangedBoots = once(() => compareBoots(buildBootInput(fleet, syncState, []), []));
  return (path, changes) => {
    const items = changes.flatMap((id) => byId.get(id) ?? []);
    // A boot takes time in a large workspace, and changes to notes do not alter it.
    const isInNotes = items.every(({ change, layer }) =>
      [layer.path, change.renamedFrom ?? layer.path].every((each) => getReach(each).reach === 'note'),
    );
    const boots = isInNotes ? getUnchangedBoots() : compareBoots(buildBootInput(fleet, syncState, items), items);
    return buildCardDiff(boots, path, items);
  };
}

export const reviewCommands = {
  'review.list': fleetQuery({}, async (fleet) => readInbox(fleet, await loadAgents(fleet))),

  /** The text of several cards. Each has only the given changes, and leaves out any that are outdated. */
  'review.cards': fleetQuery(
    { cards: z.array(z.object({ agent, path: z.string(), changes: ids })) },
    async (fleet, input) => {
      const getDiffBuilder = memoize((name: string) => createDiffBuilder(fleet, name));
      const diffs: CardDiff[] = [];
      for (const card of input.cards) diffs.push((await getDiffBuilder(card.agent))(card.path, card.changes));
      return diffs;
    },
  ),

  /** The text that the steward starts from when rewording a change. Absent if it cannot be reworded. */
  'review.show': fleetQuery({ agent, id: z.string() }, async (fleet, input) => {
    const { syncState } = await loadAgent(fleet, input.agent);
    const item = assertDefined(selectInboxItems(buildInbox(syncState, fleet), [input.id])[0]);
    const editable = getEditableSpan(item);
    return { editable: editable?.text.slice(editable.span.from, editable.span.to) };
  }),

  'review.accept': fleetEdit({ ids, read }, async (fleet, input) =>
    toAccepted(await decideOnChanges(fleet, input, { action: 'accept' })),
  ),

  'review.edit': fleetEdit(
    { id: z.string(), text: z.string().regex(/\S/, 'The text is empty: reject the change instead'), read },
    async (fleet, input) =>
      toAccepted(
        await decideOnChanges(fleet, { ids: [input.id], read: input.read }, { action: 'accept', edited: input.text }),
      ),
  ),

  'review.both': fleetEdit({ ids, read }, async (fleet, input) =>
    toAccepted(await decideOnChanges(fleet, input, { action: 'both' })),
  ),

  'review.share': fleetEdit({ ids, read }, async (fleet, input) => {
    const { changes, left } = await decideOnChanges(fleet, input, { action: 'share' });
    return { shared: changes, left };
  }),

  'review.reject': fleetEdit(
    { ids, read, reason: z.string().trim().max(1_000, 'A reason can have at most 1,000 characters').optional() },
    async (fleet, input) => ({ rejected: (await decideOnChanges(fleet, input, { action: 'reject' })).changes }),
  ),
};
