// What the inbox shows: the open card, the entry that the keys act on, and what has been decided in this visit.
import { useMemo } from 'react';
import { create } from 'zustand';
import type { Problem } from '../../shared/base/errors.ts';
import { SerialQueue } from '../../shared/base/serial-queue.ts';
import { needsOwnDecision, type Card } from '../../shared/review/inbox/cards.ts';
import type { AnnotatedChange } from '../../shared/sync/steward/change.ts';
import { recordViewMove } from './key-guard.ts';
import { useProject, type LoadedProject } from './project.ts';
import { navigate } from './route.ts';

export type InboxActionKind = 'accept' | 'edit' | 'reject' | 'both' | 'share';

/** A card with its changes as they were at one moment. */
export interface InboxCard extends Omit<Card, 'changes'> {
  /** Names the agent's file. Unlike a card's id, it stays the same when the agent writes again. */
  readonly key: string;
  readonly changes: readonly AnnotatedChange[];
}

/** What the right pane shows. After a refused decision, the view in which it was made is restored. */
export interface InboxView {
  /** The card as it was opened. A pull does not change it, so no text is swapped under a key. */
  readonly card?: InboxCard | undefined;
  /** The id of the change that the keys act on. Without it they act on the card. */
  readonly focus?: string | undefined;
  /** The text box that is open. */
  readonly typing?: 'wording' | 'reason' | undefined;
  /** The agent whose notes are shown instead of a card. */
  readonly digest?: string | undefined;
}

export type CardView = InboxView & { readonly card: InboxCard };

export interface RefusedDecision {
  readonly problem: Problem;
  readonly view: CardView;
}

interface EditedText {
  readonly text: string;
  /** It was typed before the whole passage had loaded, so it covers only the change's own lines. */
  readonly isEarly: boolean;
}

interface ReviewState extends InboxView {
  /** Changes whose decisions are being recorded. They count as decided at once, so that no key has to wait. */
  readonly deciding: ReadonlySet<string>;
  /** What was decided in this visit, by the change's id. */
  readonly outcomes: ReadonlyMap<string, InboxActionKind>;
  /** The cards as they were listed at the last decision. A decided card keeps its place. */
  readonly listed: readonly InboxCard[];
  /** The number of undos in progress. An undo moves the focus, so decisions are ignored until it is done. */
  readonly undoing: number;
  /** Counts the moves, so that a late response can tell whether the user has moved on. */
  readonly moves: number;
  /** The typed text, by the id of a change or a card. */
  readonly wordings: Readonly<Record<string, EditedText | undefined>>;
  readonly reasons: Readonly<Record<string, string | undefined>>;
  /** The agent whose cards are listed. Empty for all agents. */
  readonly agent: string;
  /** Each is shown until the user has seen its card and moved on. */
  readonly refusals: readonly RefusedDecision[];
}

const EMPTY_VIEW: InboxView = { card: undefined, focus: undefined, typing: undefined, digest: undefined };

export const useReview = create<ReviewState>(() => ({
  deciding: new Set(),
  outcomes: new Map(),
  listed: [],
  undoing: 0,
  moves: 0,
  wordings: {},
  reasons: {},
  agent: '',
  refusals: [],
}));

/** Decisions and undos reach the core in the order in which the user made them. */
export const decisionQueue = new SerialQueue();

function listWaitingCards(project: LoadedProject | undefined, deciding: ReadonlySet<string>): InboxCard[] {
  if (project?.kind !== 'fleet') return [];
  const byId = new Map(project.changes.map((change) => [change.id, change]));
  return project.groups.flatMap((card) => {
    const changes = card.changes.flatMap((id) => (deciding.has(id) ? [] : (byId.get(id) ?? [])));
    return changes.length > 0 ? { ...card, key: `${card.agent}/${card.path}`, changes } : [];
  });
}

export const getWaitingCards = (): InboxCard[] =>
  listWaitingCards(useProject.getState().project, useReview.getState().deciding);

export function useWaitingCards(project: LoadedProject): readonly InboxCard[] {
  const deciding = useReview((state) => state.deciding);
  return useMemo(() => listWaitingCards(project, deciding), [project, deciding]);
}

export function useUndecidedChanges(project: LoadedProject): readonly AnnotatedChange[] {
  const cards = useWaitingCards(project);
  return useMemo(() => cards.flatMap(({ changes }) => changes), [cards]);
}

/** The keys act on the card while it has changes to accept together, and else on its first change. */
export function findFirstFocus(waiting: readonly AnnotatedChange[]): string | undefined {
  const isOneEntry = waiting.length === 1 && !waiting[0]?.collapsed;
  return isOneEntry || waiting.every(needsOwnDecision) ? waiting[0]?.id : undefined;
}

export const getOpeningView = (card: InboxCard | undefined): InboxView => ({
  ...EMPTY_VIEW,
  card,
  focus: findFirstFocus(card?.changes ?? []),
});

export function setInboxView(view: InboxView, movedBy: 'user' | 'app' = 'user'): void {
  recordViewMove(movedBy);
  useReview.setState((state) => {
    const { card } = { ...state, ...view };
    const leftKey = card?.key === state.card?.key ? undefined : state.card?.key;
    return {
      ...view,
      agent: card && card.agent !== state.agent ? '' : state.agent,
      refusals: state.refusals.filter((refusal) => refusal.view.card.key !== leftKey),
      moves: state.moves + 1,
    };
  });
}

export const openDigest = (agent: string): void => setInboxView({ ...EMPTY_VIEW, digest: agent });

/** `agent` is empty for all. */
export function filterInbox(agent: string): void {
  useReview.setState(({ moves }) => ({ ...EMPTY_VIEW, agent, moves: moves + 1 }));
}

export function openInbox(agent: string): void {
  filterInbox(agent);
  navigate({ screen: 'inbox' });
}

export const forgetDoneCards = (): void => useReview.setState({ listed: [] });

/** Forgets the open card and the decided ones. Typed text is kept. */
export const endInboxVisit = (): void =>
  useReview.setState({ ...EMPTY_VIEW, outcomes: new Map(), listed: [], refusals: [] });
