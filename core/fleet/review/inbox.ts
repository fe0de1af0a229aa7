// Reads the inbox of a fleet.
import { StewardError } from '../../../shared/base/errors.ts';
import { appraise } from '../../../shared/review/inbox/appraise.ts';
import { inboxOf, type Item } from '../../../shared/review/inbox/inbox.ts';
import type { Appraised } from '../../../shared/sync/steward/change.ts';
import { todayOf } from '../../platform/context.ts';
import type { Agent } from '../agents/agent.ts';
import { rejectionsIn } from '../agents/decisions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { waitingSince } from './since.ts';

export const itemsOf = (fleet: Fleet, agents: readonly Agent[]): Item[] =>
  agents.flatMap(({ standing }) => inboxOf(standing, fleet));

export function appraised(fleet: Fleet, agents: readonly Agent[], items: readonly Item[]): Appraised[] {
  if (items.length === 0) return [];
  const standings = agents.map(({ standing }) => standing);
  return appraise(items, { standings, fleet, rejections: rejectionsIn(fleet), today: todayOf(fleet.context) });
}

/** Returns all undecided changes, the riskiest first. */
export async function readInbox(fleet: Fleet, agents: readonly Agent[]): Promise<Appraised[]> {
  const items = itemsOf(fleet, agents);
  const since = new Map<string, string>();
  for (const agent of agents) {
    const own = items.filter(({ change }) => change.agent === agent.standing.name);
    for (const [id, time] of await waitingSince(fleet.store, agent, own)) since.set(id, time);
  }
  return appraised(fleet, agents, items).map((change) => ({ ...change, since: since.get(change.id) }));
}

/** Throws if any id is outdated. Identical changes have the same id. */
export function itemsWithIds(items: readonly Item[], ids: readonly string[]): Item[] {
  const [wanted, known] = [new Set(ids), new Set(items.map(({ change }) => change.id))];
  const outdated = ids.find((id) => !known.has(id));
  if (outdated === undefined) return items.filter(({ change }) => wanted.has(change.id));
  throw new StewardError(
    'outdated',
    `No undecided change has the id "${outdated}": it was decided already, or its text has changed.`,
    'Look at the changes as they are now, with `steward review`. Nothing was decided.',
  );
}
