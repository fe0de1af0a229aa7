import { toMemoryResult, type MemoryResult } from '../../../shared/review/memory/search-result.ts';
import { findFailingSources } from '../../../shared/review/memory/work-log.ts';
import { loadAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import {
  getAgentIndex,
  getFleetIndex,
  readAgentWork,
  readCurrentMemoryView,
  type FleetSearchEntry,
} from './indexes.ts';

/** With an agent, finds only what that agent's own search would find now. */
export async function searchFleet(
  fleet: Fleet,
  query: string,
  limit: number,
  agent: string | undefined,
): Promise<(FleetSearchEntry & MemoryResult)[]> {
  if (agent !== undefined) {
    const loaded = await loadAgent(fleet, agent);
    const work = await readAgentWork(fleet, loaded);
    const failingSources = findFailingSources(work, fleet.context.now());
    const hits = getAgentIndex(fleet, loaded, work, await readCurrentMemoryView(fleet, loaded)).search(query, limit);
    return hits.map(({ entry }) => toMemoryResult(entry, failingSources));
  }
  // A shared file is indexed once for each agent that gets it, so duplicates are dropped.
  const seen = new Set<string>();
  const isFirst = ({ agent: owner, source, line, text }: FleetSearchEntry): boolean =>
    owner !== undefined || seen.size < seen.add(`${source} ${line} ${text}`).size;
  const hits = (await getFleetIndex(fleet)).search(query, limit, isFirst);
  return hits.map(({ entry }) => toMemoryResult(entry, new Map()));
}
