import { memoize } from '../../../shared/base/memoize.ts';
import { SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import type { CitedEntry } from '../../../shared/documents/ledger/event.ts';
import { MASK } from '../../../shared/documents/secrets/secret.ts';
import { createReachLookup } from '../../../shared/preview/boot/reach.ts';
import { isCitationOutdated, type CitationState } from '../../../shared/review/memory/search-result.ts';
import {
  containsDecision,
  indexBySupersededId,
  SHARED_DECISIONS,
  type AgentDecision,
} from '../../../shared/review/memory/work-log.ts';
import { DECISIONS_PSEUDO_PATH, getEntryId } from '../../../shared/review/search/entry.ts';
import { getWithheldFiles } from '../../../shared/sync/protocol/snapshot.ts';
import { getToday } from '../../platform/context.ts';
import type { LoadedAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { buildSearchGroups, getNextMemoryView, readAgentWork } from './indexes.ts';

export const FLEET_DECISIONS_FILE = SHARED_FOLDER + SHARED_DECISIONS;

export interface CheckedAgentDecision extends Omit<AgentDecision, 'restsOn'> {
  readonly agent: string;
  readonly restsOn: readonly (CitedEntry & { readonly since: CitationState })[];
  /** True if it cites text that has since been changed or rejected, and no later decision replaces it. */
  readonly isShaken: boolean;
  readonly supersededBy: string | undefined;
  readonly isShared: boolean;
}

/** Format 1 called an agent's logs approved, and a signed ledger cannot be corrected. So the label is corrected when it is read. */
export function createNoteLabeller(fleet: Fleet, { syncState }: LoadedAgent): (cited: CitedEntry) => CitedEntry {
  const getReach = createReachLookup(syncState, fleet, getToday(fleet.context));
  return (cited) => (cited.status === 'approved' && getReach(cited.path).isNote ? { ...cited, status: 'note' } : cited);
}

export async function createCitationChecker(
  fleet: Fleet,
  agent: LoadedAgent,
): Promise<(cited: CitedEntry) => CitationState> {
  const view = getNextMemoryView(fleet, agent);
  const groups = buildSearchGroups(fleet, agent, await readAgentWork(fleet, agent), view);
  const getCurrentEntries = memoize((path: string) =>
    (groups.get(path)?.read() ?? []).filter(({ status }) => status !== 'superseded'),
  );
  const getCurrentIds = memoize((path: string) => new Set(getCurrentEntries(path).map(getEntryId)));
  const withheld = getWithheldFiles(agent.syncState.expected);
  return ({ id, path, text, fact }) => {
    if (getCurrentIds(path).has(id)) return 'stands';
    if (view.rejected.has(fact)) return 'rejected';
    // Text that was only moved, for example by Share with all, is still current.
    const isSame = (entry: { text: string }): boolean =>
      entry.text.startsWith(text.slice(0, -1)) && getEntryId({ path, text: entry.text }) === id;
    if ([...groups.keys()].some((other) => getCurrentEntries(other).some(isSame))) return 'stands';
    const decisionId = /\(decision (\w+)\)$/.exec(text)?.[1];
    if (path === DECISIONS_PSEUDO_PATH && containsDecision(fleet.files[FLEET_DECISIONS_FILE], decisionId))
      return 'stands';
    return text.includes(MASK) || withheld.includes(path) ? 'unknown' : 'changed';
  };
}

/** Lists the newest first. */
export async function listAgentDecisions(fleet: Fleet, agent: LoadedAgent): Promise<CheckedAgentDecision[]> {
  const { decisions } = await readAgentWork(fleet, agent);
  if (decisions.length === 0) return [];
  const [checkCitation, superseded] = [await createCitationChecker(fleet, agent), indexBySupersededId(decisions)];
  const labelNote = createNoteLabeller(fleet, agent);
  return decisions.toReversed().map((decision) => {
    const restsOn = decision.restsOn.map((cited) => ({ ...labelNote(cited), since: checkCitation(cited) }));
    const supersededBy = superseded.get(decision.id)?.id;
    return {
      ...decision,
      agent: agent.syncState.name,
      restsOn,
      isShaken:
        !supersededBy && restsOn.some((cited) => cited.status !== 'superseded' && isCitationOutdated(cited.since)),
      supersededBy,
      isShared: containsDecision(fleet.files[FLEET_DECISIONS_FILE], decision.id),
    };
  });
}
