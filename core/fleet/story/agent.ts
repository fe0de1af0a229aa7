// What the stories of one agent's lines are told from. It is loaded once, however many lines match.
import { once } from '../../../shared/base/memoize.ts';
import type { TimedEvent } from '../../../shared/documents/ledger/event.ts';
import { buildInbox, type InboxItem } from '../../../shared/review/inbox/inbox.ts';
import { getUndoneNames } from '../../../shared/sync/steward/decision.ts';
import { loadAgent, type LoadedAgent } from '../agents/agent.ts';
import { listDecisionRecords, toNamedDecisions, type DecisionRecord } from '../agents/decisions.ts';
import { mapAgentFiles, type AgentFiles } from '../history/notes.ts';
import { openHistory, type HistorySource } from '../history/source.ts';
import { readAgentEvents } from '../ledger/events.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface StoryAgent extends AgentFiles {
  readonly name: string;
  readonly fleet: Fleet;
  readonly loaded: LoadedAgent;
  readonly history: HistorySource;
  readonly inbox: readonly InboxItem[];
  /** The rejections that are not undone, newest first. */
  readonly rejections: readonly DecisionRecord[];
  readonly readEvents: () => Promise<TimedEvent[]>;
}

export async function loadStoryAgent(fleet: Fleet, name: string): Promise<StoryAgent> {
  const [loaded, records] = [await loadAgent(fleet, name), listDecisionRecords(fleet, name)];
  const undone = getUndoneNames(toNamedDecisions(records));
  return {
    ...mapAgentFiles(fleet, loaded),
    name,
    fleet,
    loaded,
    history: await openHistory(fleet.context, fleet.root),
    inbox: buildInbox(loaded.syncState, fleet),
    rejections: records.filter((each) => each.decision.action === 'reject' && !undone.has(each.name)).toReversed(),
    readEvents: once(() => readAgentEvents(fleet, loaded)),
  };
}
