// Reads the inbox of a fleet.
import { StewardError } from '../../../shared/base/errors.ts';
import { annotateChanges } from '../../../shared/review/inbox/annotate.ts';
import { buildInbox, type InboxItem } from '../../../shared/review/inbox/inbox.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { getToday } from '../../platform/context.ts';
import type { LoadedAgent } from '../agents/agent.ts';
import { listFleetRejections } from '../agents/decisions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { findChangeStartTimes } from './waiting-time.ts';

export const listInboxItems = (fleet: Fleet, agents: readonly LoadedAgent[]): InboxItem[] =>
  agents.flatMap(({ syncState }) => buildInbox(syncState, fleet));

export function annotateInboxItems(
  fleet: Fleet,
  agents: readonly LoadedAgent[],
  items: readonly InboxItem[],
): AnnotatedChange[] {
  if (items.length === 0) return [];
  const standings = agents.map(({ syncState }) => syncState);
  const rejections = listFleetRejections(fleet);
  return annotateChanges(items, { standings, fleet, rejections, today: getToday(fleet.context) });
}

/** Returns all undecided changes, the riskiest first. */
export async function readInbox(fleet: Fleet, agents: readonly LoadedAgent[]): Promise<AnnotatedChange[]> {
  const items = listInboxItems(fleet, agents);
  const since = new Map<string, string>();
  for (const agent of agents) {
    const own = items.filter(({ change }) => change.agent === agent.syncState.name);
    for (const [id, time] of await findChangeStartTimes(fleet.store, agent, own)) since.set(id, time);
  }
  return annotateInboxItems(fleet, agents, items).map((change) => ({ ...change, since: since.get(change.id) }));
}

/** Throws if any id is outdated. Identical changes have the same id. */
export function selectInboxItems(items: readonly InboxItem[], ids: readonly string[]): InboxItem[] {
  const [wanted, known] = [new Set(ids), new Set(items.map(({ change }) => change.id))];
  const outdated = ids.find((id) => !known.has(id));
  if (outdated === undefined) return items.filter(({ change }) => wanted.has(change.id));
  throw new StewardError(
    'outdated',
    `No undecided change has the id "${outdated}": it was decided already, or its text has changed.`,
    'Run `steward review` to see the current changes. Nothing was decided.',
  );
}
