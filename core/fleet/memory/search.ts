import { foundOf, type Found } from '../../../shared/review/memory/found.ts';
import { failingSources } from '../../../shared/review/memory/work.ts';
import { loadAgent, loadAgents } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { currentView, fleetIndex, indexFor, workOf, type FleetEntry } from './entries.ts';

/** With an agent, finds only what that agent's own search would find now. */
export async function searchFleet(
  fleet: Fleet,
  query: string,
  most: number,
  agent: string | undefined,
): Promise<(FleetEntry & Found)[]> {
  if (agent !== undefined) {
    const one = await loadAgent(fleet, agent);
    const work = await workOf(fleet, one);
    const failing = failingSources(work, fleet.context.now());
    const hits = indexFor(fleet, one, work, await currentView(fleet, one)).search(query, most);
    return hits.map(({ entry }) => foundOf(entry, failing));
  }
  // A shared file is indexed once for each agent that gets it, so duplicates are dropped.
  const seen = new Set<string>();
  const isFirst = ({ agent: owner, source, line, text }: FleetEntry): boolean =>
    owner !== undefined || seen.size < seen.add(`${source} ${line} ${text}`).size;
  const hits = (await fleetIndex(fleet, await loadAgents(fleet))).search(query, most, isFirst);
  return hits.map(({ entry }) => foundOf(entry, new Map()));
}
