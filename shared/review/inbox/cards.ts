// Groups the inbox into cards, one for each file's changes, in the order in which they are reviewed.
import { groupBy, groupByEach } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { memoize } from '../../base/memoize.ts';
import { shortHash } from '../../base/text/hash.ts';
import { compareNatural } from '../../base/text/sort.ts';
import { createReachLookup, type FileReach } from '../../preview/boot/reach.ts';
import { isInSubfolder } from '../../runtimes/common/boot/host.ts';
import { getProfile } from '../../runtimes/runtimes.ts';
import { renderWorkspace, type FleetFiles } from '../../sync/fleet/render.ts';
import type { AnnotatedChange, Change } from '../../sync/steward/change.ts';
import { CHANGE_FLAGS } from '../../sync/steward/flag.ts';
import { getAgentRuntime, type AgentSyncState } from '../../sync/steward/next-deployment.ts';
import type { ReachContext } from './annotate.ts';
import type { InboxItem } from './inbox.ts';

/** In the order of review. */
export const CARD_SECTIONS = ['wipe', 'boots', 'steers', 'note'] as const;
export type CardSection = (typeof CARD_SECTIONS)[number];

export const CARD_SECTION_LABELS: Record<CardSection, string> = {
  wipe: 'Wipes',
  boots: 'Boot files',
  steers: 'Other reviewed files',
  note: 'Flagged in notes',
};

export interface Card {
  /** Stays the same while the agent leaves the card's files alone, even if some of the changes are decided. */
  readonly id: string;
  readonly agent: string;
  readonly path: string;
  readonly section: CardSection;
  /** Whether its changes are recorded without counting as approved. The wipe of a note is in the section for wipes. */
  readonly isLog: boolean;
  /** The ids of its changes: held ones first, then the others in the order of the file. */
  readonly changes: readonly string[];
  /** The agents that get this file. Only a shared file has more than one. */
  readonly reaches: readonly string[];
}

/** Each change is in exactly one card. Both lists are in the order of review. */
export interface Inbox {
  readonly changes: readonly AnnotatedChange[];
  readonly groups: readonly Card[];
}

/** Accepting a card passes over these changes. */
export const needsOwnDecision = ({ flags, pinned, held }: AnnotatedChange): boolean =>
  flags.length > 0 || pinned || held;

/** Lower is riskier. */
const getRiskRank = (change: AnnotatedChange): number =>
  change.flags[0] ? CHANGE_FLAGS.indexOf(change.flags[0]) : CHANGE_FLAGS.length + Number(!needsOwnDecision(change));

/** Text that moved from one of an agent's files to another. */
export type MoveBetweenFiles = Pick<Change, 'agent' | 'path' | 'movedTo'>;

/**
 * The id covers what the agent wrote, and not the list of changes, which every decision shortens. `paths` also has the
 * files that text moved from or to, because a write there can turn a move into a plain removal.
 */
function createCardId(
  { name, expected }: AgentSyncState,
  paths: readonly string[],
  isNote: boolean,
  items: readonly InboxItem[],
): string {
  const tracks = items.flatMap(({ layer: { live } }) => (live ? (live.origins ?? [live]) : []));
  const files = new Set([...paths, ...tracks.map((track) => track.paths.work)]);
  const holds = expected.holds.flatMap((hold) => (files.has(hold.path) ? hold.id : []));
  const texts = [...files].toSorted().map((path) => [path, expected.files[path]]);
  // A note that begins to boot brings all its lines to the card, although its text is the same.
  return shortHash('card', name, paths[0], texts, holds, isNote);
}

/** An agent does not get a shared file if it has its own file of that name. */
function listReachedAgents(source: string, syncStates: readonly AgentSyncState[], fleet: FleetFiles): string[] {
  const withFile = { blockModes: fleet.blockModes, files: { [source]: '', ...fleet.files } };
  return syncStates.flatMap((syncState) => {
    const { sources } = renderWorkspace(syncState.name, withFile, getProfile(getAgentRuntime(syncState)));
    return Object.values(sources).includes(source) ? syncState.name : [];
  });
}

function chooseSection(changes: readonly AnnotatedChange[], isLog: boolean): CardSection {
  if (changes.some(({ flags }) => flags.includes('wipe'))) return 'wipe';
  if (changes.some(({ reach }) => reach === 'boots')) return 'boots';
  return isLog ? 'note' : 'steers';
}

/** `decidedMoves` keep a card's id the same after one of its moves is decided. */
export function groupIntoCards(
  changes: readonly AnnotatedChange[],
  items: readonly InboxItem[],
  { syncStates, fleet, today }: ReachContext,
  decidedMoves: readonly MoveBetweenFiles[] = [],
): Inbox {
  const itemsById = groupBy(items, ({ change }) => change.id);
  const getReachedAgents = memoize((source: string) => listReachedAgents(source, syncStates, fleet));
  const getSyncState = memoize((agent: string) => assertDefined(syncStates.find(({ name }) => name === agent)));
  const getReach = (agent: string, path: string): FileReach =>
    createReachLookup(getSyncState(agent), fleet, today)(path);
  // Text that moved is read where it is now, unless that is a note.
  const getCardPath = ({ agent, path, movedTo }: AnnotatedChange): string =>
    movedTo !== undefined && getReach(agent, movedTo).policy !== 'log' ? movedTo : path;
  const movesByFile = groupByEach([...changes, ...decidedMoves], ({ agent, path, movedTo }) =>
    movedTo === undefined ? [] : [`${agent}/${path}`, `${agent}/${movedTo}`],
  );
  const heldFirst = changes.toSorted((a, b) => Number(b.held) - Number(a.held));
  const byFile = groupBy(heldFirst, (change) => `${change.agent}/${getCardPath(change)}`);

  const cards = [...byFile.values()].map((own) => {
    const first = assertDefined(own[0]);
    const [agent, path] = [first.agent, getCardPath(first)];
    const { isNote, policy } = getReach(agent, path);
    const moveEnds = (movesByFile.get(`${agent}/${path}`) ?? []).flatMap((move) => [move.path, move.movedTo ?? path]);
    const ownItems = own.flatMap(({ id }) => itemsById.get(id) ?? []);
    const shared = new Set(ownItems.flatMap(({ change, layer }) => (change.shared ? layer.source : [])));
    const card: Card = {
      id: createCardId(getSyncState(agent), [path, ...moveEnds], isNote, ownItems),
      agent,
      path,
      section: chooseSection(own, policy === 'log'),
      isLog: policy === 'log',
      changes: own.map(({ id }) => id),
      reaches: [...new Set([agent, ...[...shared].flatMap(getReachedAgents)])],
    };
    return { card, own, risk: own.reduce((rank, change) => Math.min(rank, getRiskRank(change)), Infinity) };
  });

  const getSectionRank = ({ section }: Card): number => CARD_SECTIONS.indexOf(section);
  const sorted = cards.toSorted(
    (a, b) =>
      getSectionRank(a.card) - getSectionRank(b.card) ||
      compareNatural(a.card.agent, b.card.agent) ||
      a.risk - b.risk ||
      Number(isInSubfolder(a.card.path)) - Number(isInSubfolder(b.card.path)) ||
      compareNatural(a.card.path, b.card.path),
  );
  return { changes: sorted.flatMap(({ own }) => own), groups: sorted.map(({ card }) => card) };
}
