// What the stories of one agent's lines are told from. It is loaded once, however many lines match.
import { once } from '../../../shared/base/memoize.ts';
import { getAgentFolder, getContentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import type { TimedEvent } from '../../../shared/documents/ledger/event.ts';
import { createReachLookup } from '../../../shared/preview/boot/reach.ts';
import { buildInbox, type InboxItem } from '../../../shared/review/inbox/inbox.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { renderWorkspace } from '../../../shared/sync/fleet/render.ts';
import { getUndoneNames } from '../../../shared/sync/steward/decision.ts';
import { getToday } from '../../platform/context.ts';
import { loadAgent, type LoadedAgent } from '../agents/agent.ts';
import { listDecisionRecords, toNamedDecisions, type DecisionRecord } from '../agents/decisions.ts';
import { openHistory, type HistorySource } from '../history/source.ts';
import { readAgentEvents } from '../ledger/events.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface StoryAgent {
  readonly name: string;
  readonly fleet: Fleet;
  readonly loaded: LoadedAgent;
  /** Maps each path in the workspace to its file in the fleet. */
  readonly sources: Readonly<Record<string, string>>;
  /** These take a path in the fleet. The file need not exist any more. */
  readonly getWorkspacePath: (file: string) => string;
  readonly isNote: (file: string) => boolean;
  readonly history: HistorySource;
  readonly inbox: readonly InboxItem[];
  /** The rejections that are not undone, newest first. */
  readonly rejections: readonly DecisionRecord[];
  readonly readEvents: () => Promise<TimedEvent[]>;
}

export async function loadStoryAgent(fleet: Fleet, name: string): Promise<StoryAgent> {
  const [loaded, records] = [await loadAgent(fleet, name), listDecisionRecords(fleet, name)];
  const undone = getUndoneNames(toNamedDecisions(records));
  const getReach = createReachLookup(loaded.syncState, fleet, getToday(fleet.context));
  const { sources } = renderWorkspace(name, fleet, getProfile(loaded.syncState.config.runtime));
  const paths = new Map(Object.entries(sources).map(([path, source]) => [source, path]));
  const getWorkspacePath = (file: string): string => paths.get(file) ?? file.slice(getContentFolder(file).length);
  return {
    name,
    fleet,
    loaded,
    sources,
    getWorkspacePath,
    isNote: (file) => file.startsWith(getAgentFolder(name)) && getReach(getWorkspacePath(file)).isNote,
    history: await openHistory(fleet.context, fleet.root),
    inbox: buildInbox(loaded.syncState, fleet),
    rejections: records.filter((each) => each.decision.action === 'reject' && !undone.has(each.name)).toReversed(),
    readEvents: once(() => readAgentEvents(fleet, loaded)),
  };
}
