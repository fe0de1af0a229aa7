// The memory plane as the steward sees it: the same search and briefing, over what each machine last reported.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pathsOf } from '../../shared/files/paths.ts';
import { SHARED_FOLDER } from '../../shared/fleet/layout.ts';
import { decisionEntries, SHARED_DECISIONS, withSuperseded, workIn, type Work } from '../../shared/memory/work.ts';
import { rejectedFacts } from '../../shared/review/rejection.ts';
import { DECISIONS, entriesIn, type Entry } from '../../shared/search/entry.ts';
import { SearchIndex, type Group } from '../../shared/search/index.ts';
import { leftOutBy } from '../../shared/search/unsearched.ts';
import { advance } from '../../shared/sync/machine.ts';
import { unsentFor } from '../../shared/sync/steward.ts';
import { shortHash } from '../../shared/text/hash.ts';
import { localDay } from '../../shared/text/time.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { eventsOf } from '../ledger/events.ts';
import { rejectionsIn } from '../review/rejections.ts';
import type { Agent } from '../sync/agent.ts';

export interface FleetEntry extends Entry {
  /** Absent for an approved entry of a shared file. */
  readonly agent: string | undefined;
  /** The fleet's file that has it. */
  readonly source: string | undefined;
}

export const workOf = async (fleet: Fleet, agent: Agent): Promise<Work> => workIn(await eventsOf(fleet, agent));

/** One agent's files as they will be after the next deployment, by their names in its workspace. */
export function groupsOf(fleet: Fleet, { standing }: Agent, { decisions }: Work): Map<string, Group<FleetEntry>> {
  const { name: agent, expected } = standing;
  const { deployment, rendering } = unsentFor(standing, fleet);
  const { files } = advance(expected, [deployment]);
  const rejected = new Set(rejectedFacts(rejectionsIn(fleet, agent)).map(({ fact }) => fact));
  const groups = new Map<string, Group<FleetEntry>>();
  for (const name of pathsOf(files, rendering.files)) {
    const [text, approved, source] = [files[name], rendering.files[name], rendering.sources[name]];
    const read = (): FleetEntry[] => {
      const stats = source ? fs.statSync(path.join(fleet.root, source), { throwIfNoEntry: false }) : undefined;
      return withSuperseded(
        entriesIn({
          path: name,
          text,
          approved,
          agent,
          rejected,
          changedOn: stats && localDay(stats.mtime),
        }),
        decisions,
      ).map((entry) => ({
        ...entry,
        agent: entry.status === 'approved' && source?.startsWith(SHARED_FOLDER) ? undefined : agent,
        source: entry.status === 'unreviewed' ? undefined : source,
      }));
    };
    groups.set(name, {
      version: createHash('sha1')
        .update(`${text}\0${approved}\0${rejected.size} ${name.endsWith(SHARED_DECISIONS) && decisions.length}`)
        .digest('hex'),
      read,
    });
  }
  const read = (): FleetEntry[] =>
    decisionEntries(decisions, rendering.files).map((entry) => ({ ...entry, agent, source: undefined }));
  return groups.set(DECISIONS, {
    version: shortHash(
      decisions.map(({ id }) => id),
      fleet.files[SHARED_FOLDER + SHARED_DECISIONS],
    ),
    read,
  });
}

/** The last fleet's are kept, since the app searches at every key. */
let kept: { root: string; indexes: Map<string, SearchIndex<FleetEntry>> } | undefined;

function indexNamed({ root }: Fleet, name: string): SearchIndex<FleetEntry> {
  if (kept?.root !== root) kept = { root, indexes: new Map() };
  const index = kept.indexes.get(name) ?? new SearchIndex<FleetEntry>();
  kept.indexes.set(name, index);
  return index;
}

/** What that agent's own search finds in a private session. */
export function indexFor(fleet: Fleet, agent: Agent, work: Work): SearchIndex<FleetEntry> {
  const isLeftOut = leftOutBy(agent.standing.config.unsearched);
  const index = indexNamed(fleet, agent.standing.name);
  index.update(new Map([...groupsOf(fleet, agent, work)].filter(([name]) => !isLeftOut(name))));
  return index;
}

export async function fleetIndex(fleet: Fleet, agents: readonly Agent[]): Promise<SearchIndex<FleetEntry>> {
  const groups = new Map<string, Group<FleetEntry>>();
  for (const agent of agents)
    for (const [name, group] of groupsOf(fleet, agent, await workOf(fleet, agent)))
      groups.set(`${agent.standing.name} ${name}`, group);
  const index = indexNamed(fleet, '');
  index.update(groups);
  return index;
}
