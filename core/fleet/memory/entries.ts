// Builds the agents' search indexes on the steward's computer, from what each machine last reported.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { pathsOf, type Files } from '../../../shared/base/paths/paths.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { localDay } from '../../../shared/base/text/time.ts';
import { rejectedFacts } from '../../../shared/review/inbox/rejection.ts';
import {
  decisionEntries,
  SHARED_DECISIONS,
  withSuperseded,
  workIn,
  type Work,
} from '../../../shared/review/memory/work.ts';
import { DECISIONS, entriesIn, type Entry } from '../../../shared/review/search/entry.ts';
import { SearchIndex, type Group } from '../../../shared/review/search/index.ts';
import { sharedNameOf } from '../../../shared/sync/fleet/render.ts';
import { leftOutBy } from '../../../shared/sync/fleet/policies.ts';
import { advance } from '../../../shared/sync/protocol/machine.ts';
import { unsentFor } from '../../../shared/sync/steward/steward.ts';
import { deploymentNumbered, type Agent } from '../agents/agent.ts';
import { rejectionsIn } from '../agents/decisions.ts';
import { eventsOf } from '../ledger/events.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface FleetEntry extends Entry {
  /** Absent for an approved entry of a shared file. */
  readonly agent: string | undefined;
  /** The file in the fleet that contains it. */
  readonly source: string | undefined;
  /** False for approved text that has not been sent to the agent. */
  readonly isDeployed: boolean;
}

export const workOf = async (fleet: Fleet, agent: Agent): Promise<Work> => workIn(await eventsOf(fleet, agent));

/** The input of an agent's search, with paths as in its workspace. */
export interface View {
  readonly files: Files;
  readonly approved: Files;
  /** For each path, the file in the fleet that it comes from. */
  readonly sources: Readonly<Record<string, string>>;
  /** The files after all sent deployments are applied, if they can differ from `files`. */
  readonly deployed?: Files;
  readonly rejected: ReadonlySet<string>;
  readonly unsearched: readonly string[] | undefined;
}

/** The view after the next deployment. */
export function nextView(fleet: Fleet, { standing }: Agent): View {
  const { deployment, rendering } = unsentFor(standing, fleet);
  return {
    files: advance(standing.expected, [deployment]).files,
    approved: rendering.files,
    sources: rendering.sources,
    deployed: standing.expected.files,
    rejected: new Set(rejectedFacts(rejectionsIn(fleet, standing.name)).map(({ fact }) => fact)),
    unsearched: standing.config.unsearched,
  };
}

/** The view as the machine last reported it. An agent that has not joined yet gets the view after the next deployment. */
export async function currentView(fleet: Fleet, agent: Agent): Promise<View> {
  const snapshot = agent.reported?.snapshot;
  const deployment = snapshot && (await deploymentNumbered(fleet, agent, snapshot.applied));
  if (!deployment) return nextView(fleet, agent);
  return {
    files: snapshot.files,
    approved: deployment.approved,
    sources: unsentFor(agent.standing, fleet).rendering.sources,
    rejected: new Set(deployment.rejected?.map(({ fact }) => fact)),
    unsearched: deployment.unsearched,
  };
}

export function groupsOf(
  fleet: Fleet,
  one: Agent,
  { decisions }: Work,
  view = nextView(fleet, one),
): Map<string, Group<FleetEntry>> {
  const [agent, { files, deployed = files, rejected }] = [one.standing.name, view];
  const groups = new Map<string, Group<FleetEntry>>();
  for (const name of pathsOf(files, view.approved)) {
    const [text, approved, source] = [files[name], view.approved[name], view.sources[name]];
    const isSent = deployed[name] === text;
    const read = (): FleetEntry[] => {
      const stats = source ? fs.statSync(path.join(fleet.root, source), { throwIfNoEntry: false }) : undefined;
      const entries = entriesIn({
        path: name,
        text,
        approved,
        agent,
        rejected,
        changedOn: stats && localDay(stats.mtime),
      });
      const sent = isSent ? [] : entriesIn({ path: name, text: deployed[name], approved: undefined, agent });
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
        .update(`${rejected.size} ${sharedNameOf(name) === SHARED_DECISIONS && decisions.length}`)
        .digest('hex'),
      read,
    });
  }
  const entries = decisionEntries(decisions, view.approved);
  return groups.set(DECISIONS, {
    version: shortHash(entries),
    read: () => entries.map((entry) => ({ ...entry, agent, source: undefined, isDeployed: true })),
  });
}

/** Keeps the indexes of the last fleet, because the app searches on every keystroke. */
let kept: { root: string; indexes: Map<string, SearchIndex<FleetEntry>> } | undefined;

function indexNamed({ root }: Fleet, name: string): SearchIndex<FleetEntry> {
  if (kept?.root !== root) kept = { root, indexes: new Map() };
  const index = kept.indexes.get(name) ?? new SearchIndex<FleetEntry>();
  kept.indexes.set(name, index);
  return index;
}

/** The index that the agent's own search uses in a private session. */
export function indexFor(fleet: Fleet, agent: Agent, work: Work, view: View): SearchIndex<FleetEntry> {
  const isLeftOut = leftOutBy(view.unsearched);
  const index = indexNamed(fleet, agent.standing.name);
  index.update(new Map([...groupsOf(fleet, agent, work, view)].filter(([name]) => !isLeftOut(name))));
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
