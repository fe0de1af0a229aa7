// Builds the agents' search indexes on the steward's computer, from what each machine last reported.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { memoize, memoizeRecent } from '../../../shared/base/memoize.ts';
import { listAllPaths, type Files } from '../../../shared/base/paths/files.ts';
import { SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { formatLocalDay } from '../../../shared/base/text/time.ts';
import { createDeployedNoteTest, createReachLookup } from '../../../shared/preview/boot/reach.ts';
import { listRejectedFacts } from '../../../shared/review/inbox/past-rejections.ts';
import { toMemoryResult, type MemoryResult } from '../../../shared/review/memory/search-result.ts';
import {
  buildWorkLog,
  findFailingSources,
  SHARED_DECISIONS,
  toDecisionEntries,
  withSuperseded,
  type WorkLog,
} from '../../../shared/review/memory/work-log.ts';
import { DECISIONS_PSEUDO_PATH, getSearchEntries, type SearchEntry } from '../../../shared/review/search/entry.ts';
import { SearchIndex, type EntryGroup } from '../../../shared/review/search/search-index.ts';
import { createUnsearchedFilter } from '../../../shared/sync/fleet/policies.ts';
import { getSharedName } from '../../../shared/sync/fleet/render.ts';
import { applyDeployments } from '../../../shared/sync/protocol/machine.ts';
import { buildNextDeployment } from '../../../shared/sync/steward/next-deployment.ts';
import { getToday } from '../../platform/context.ts';
import { findDeployment, loadAgent, loadAgents, type LoadedAgent } from '../agents/agent.ts';
import { listFleetRejections } from '../agents/decisions.ts';
import { readAgentEvents } from '../ledger/events.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface FleetSearchEntry extends SearchEntry {
  /** Absent for an approved entry of a shared file. */
  readonly agent: string | undefined;
  /** The file in the fleet that contains it. */
  readonly source: string | undefined;
  /** False for approved text that has not been sent to the agent. */
  readonly isDeployed: boolean;
}

export const readAgentWork = async (fleet: Fleet, agent: LoadedAgent): Promise<WorkLog> =>
  buildWorkLog(await readAgentEvents(fleet, agent));

/** The input of an agent's search, with paths as in its workspace. */
export interface MemoryView {
  readonly files: Files;
  readonly approved: Files;
  /** Whether a file is a note, whose text nobody has approved. */
  readonly isNote: (path: string) => boolean;
  /** For each path, the file in the fleet that it comes from. */
  readonly sources: Readonly<Record<string, string>>;
  /** The files after all sent deployments are applied, if they can differ from `files`. */
  readonly deployed?: Files;
  /** The hashes of the facts that the steward has rejected. */
  readonly rejected: ReadonlySet<string>;
  readonly unsearched: readonly string[] | undefined;
}

/** The view after the next deployment. */
export function getNextMemoryView(fleet: Fleet, { syncState }: LoadedAgent): MemoryView {
  const { deployment, rendering } = buildNextDeployment(syncState, fleet);
  const getReach = createReachLookup(syncState, fleet, getToday(fleet.context));
  return {
    files: applyDeployments(syncState.expected, [deployment]).files,
    approved: rendering.files,
    isNote: (name) => getReach(name).isNote,
    sources: rendering.sources,
    deployed: syncState.expected.files,
    rejected: new Set(listRejectedFacts(listFleetRejections(fleet, syncState.name)).map(({ fact }) => fact)),
    unsearched: syncState.config.unsearched,
  };
}

/** The view as the machine last reported it. An agent that has not joined yet gets the view after the next deployment. */
async function readCurrentMemoryView(fleet: Fleet, agent: LoadedAgent): Promise<MemoryView> {
  const snapshot = agent.reported?.snapshot;
  const deployment = snapshot && (await findDeployment(fleet, agent, snapshot.applied));
  if (!deployment) return getNextMemoryView(fleet, agent);
  return {
    files: snapshot.files,
    approved: deployment.approved,
    isNote: createDeployedNoteTest(agent.syncState.name, snapshot, deployment, getToday(fleet.context)),
    sources: buildNextDeployment(agent.syncState, fleet).rendering.sources,
    rejected: new Set(deployment.rejected?.map(({ fact }) => fact)),
    unsearched: deployment.unsearched,
  };
}

export function buildSearchGroups(
  fleet: Fleet,
  loaded: LoadedAgent,
  { decisions }: WorkLog,
  view = getNextMemoryView(fleet, loaded),
): Map<string, EntryGroup<FleetSearchEntry>> {
  const [agent, { files, deployed = files, rejected }] = [loaded.syncState.name, view];
  const groups = new Map<string, EntryGroup<FleetSearchEntry>>();
  for (const name of listAllPaths(files, view.approved)) {
    const [text, approved, source] = [files[name], view.approved[name], view.sources[name]];
    const [isSent, isNote] = [deployed[name] === text, view.isNote(name)];
    const read = (): FleetSearchEntry[] => {
      const stats = source ? fs.statSync(path.join(fleet.root, source), { throwIfNoEntry: false }) : undefined;
      const changedOn = stats && formatLocalDay(stats.mtime);
      const entries = getSearchEntries({ path: name, text, approved, isNote, agent, rejected, changedOn });
      const sent = isSent ? [] : getSearchEntries({ path: name, text: deployed[name], approved: undefined, agent });
      const sentTexts = new Set(sent.map((entry) => entry.text));
      return withSuperseded(entries, decisions).map((entry) => ({
        ...entry,
        agent: entry.status === 'approved' && source?.startsWith(SHARED_FOLDER) ? undefined : agent,
        source: entry.status === 'unreviewed' ? undefined : source,
        isDeployed: isSent || entry.status !== 'approved' || sentTexts.has(entry.text),
      }));
    };
    groups.set(name, {
      version: createHash('sha1')
        .update(`${text}\0${approved}\0${isSent || deployed[name]}\0`)
        .update(`${isNote} ${rejected.size} ${getSharedName(name) === SHARED_DECISIONS && decisions.length}`)
        .digest('hex'),
      read,
    });
  }
  const entries = toDecisionEntries(decisions, view.approved);
  return groups.set(DECISIONS_PSEUDO_PATH, {
    version: shortHash(entries),
    read: () => entries.map((entry) => ({ ...entry, agent, source: undefined, isDeployed: true })),
  });
}

/** Keeps the indexes of the last fleet, because the app searches on every keystroke. */
const getCachedIndexes = memoizeRecent(1, (_root: string) =>
  memoize((_agent: string) => new SearchIndex<FleetSearchEntry>()),
);

/** The index that the agent's own search uses in a private session. */
export function getAgentIndex(
  fleet: Fleet,
  agent: LoadedAgent,
  work: WorkLog,
  view: MemoryView,
): SearchIndex<FleetSearchEntry> {
  const isUnsearched = createUnsearchedFilter(view.unsearched);
  const index = getCachedIndexes(fleet.root)(agent.syncState.name);
  index.update(new Map([...buildSearchGroups(fleet, agent, work, view)].filter(([name]) => !isUnsearched(name))));
  return index;
}

/** With `name`, finds only what that agent's own search would find now. */
export async function searchFleet(
  fleet: Fleet,
  { query, limit, agent: name }: { query: string; limit: number; agent?: string },
): Promise<(FleetSearchEntry & MemoryResult)[]> {
  if (name !== undefined) {
    const loaded = await loadAgent(fleet, name);
    const work = await readAgentWork(fleet, loaded);
    const failingSources = findFailingSources(work, fleet.context.now());
    const hits = getAgentIndex(fleet, loaded, work, await readCurrentMemoryView(fleet, loaded)).search(query, limit);
    return hits.map(({ entry }) => toMemoryResult(entry, failingSources));
  }
  const groups = new Map<string, EntryGroup<FleetSearchEntry>>();
  for (const agent of await loadAgents(fleet))
    for (const [file, group] of buildSearchGroups(fleet, agent, await readAgentWork(fleet, agent)))
      groups.set(`${agent.syncState.name} ${file}`, group);
  const index = getCachedIndexes(fleet.root)('');
  index.update(groups);
  // A shared file is indexed once for each agent that gets it, so duplicates are dropped.
  const seen = new Set<string>();
  const isFirst = ({ agent: owner, source, line, text }: FleetSearchEntry): boolean =>
    owner !== undefined || seen.size < seen.add(`${source} ${line} ${text}`).size;
  return index.search(query, limit, isFirst).map(({ entry }) => toMemoryResult(entry, new Map()));
}
