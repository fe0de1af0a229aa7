import { useMemo } from 'react';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { useReview, type InboxActionKind, type InboxCard } from '../../state/review.ts';

/** `gone` is a change that was decided elsewhere, or that the agent undid. */
export type EntryState = 'waiting' | 'gone' | InboxActionKind;

export interface CardEntries {
  readonly changes: readonly AnnotatedChange[];
  readonly states: ReadonlyMap<string, EntryState>;
  readonly waiting: readonly AnnotatedChange[];
  /** Whether the file has changes that the card does not show. */
  readonly isOutdated: boolean;
}

const needsCloserLook = (now: AnnotatedChange, shown: AnnotatedChange): boolean =>
  now.flags.some((flag) => !shown.flags.includes(flag)) ||
  (now.pinned && !shown.pinned) ||
  (now.held && !shown.held) ||
  (shown.collapsed && !now.collapsed);

/** Compares the card as it is shown with `now`, which has its changes that are still waiting. */
export function useCardEntries(card: InboxCard, now: InboxCard | undefined): CardEntries {
  const outcomes = useReview((state) => state.outcomes);
  return useMemo(() => {
    const current = new Map(now?.changes.map((change) => [change.id, change]));
    const changes = card.changes.map((shown) => {
      // A new reason to look counts at once. One that was dropped stays, so that nothing moves.
      const change = current.get(shown.id);
      return change && needsCloserLook(change, shown) ? change : shown;
    });
    const isOutdated = changes.filter(({ id }) => current.has(id)).length < current.size;
    // A change that the agent has rewritten can still be chosen. The core then refuses, and the new text is shown.
    const getState = (id: string): EntryState =>
      current.has(id) ? 'waiting' : (outcomes.get(id) ?? (isOutdated ? 'waiting' : 'gone'));
    const states = new Map(changes.map(({ id }) => [id, getState(id)]));
    return { changes, states, waiting: changes.filter(({ id }) => states.get(id) === 'waiting'), isOutdated };
  }, [card, now, outcomes]);
}
