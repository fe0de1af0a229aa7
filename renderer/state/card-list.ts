// The order of the cards in the inbox. It does not change while the user works through them.
import { compareNatural } from '../../shared/base/text/sort.ts';
import { CARD_SECTIONS } from '../../shared/review/inbox/cards.ts';
import type { InboxCard } from './review.ts';

export interface ListedCard extends InboxCard {
  readonly isDone: boolean;
}

const getSectionRank = ({ section }: InboxCard): number => CARD_SECTIONS.indexOf(section);

/** The waiting cards and those that were decided in this visit. `earlier` is the list at the last decision. */
export function listCards(
  waiting: readonly InboxCard[],
  earlier: readonly InboxCard[],
  outcomes: ReadonlyMap<string, unknown>,
): ListedCard[] {
  const unplaced = new Map(waiting.map((card) => [card.key, card]));
  const placed = earlier.flatMap((old): ListedCard[] => {
    const now = unplaced.get(old.key);
    unplaced.delete(old.key);
    if (now) return [{ ...now, section: now.section === 'wipe' ? 'wipe' : old.section, isDone: false }];
    return old.changes.some(({ id }) => outcomes.has(id)) ? [{ ...old, isDone: true }] : [];
  });
  return [...placed, ...[...unplaced.values()].map((card) => ({ ...card, isDone: false }))].toSorted(
    (a, b) => getSectionRank(a) - getSectionRank(b) || compareNatural(a.agent, b.agent),
  );
}

/** The waiting cards in the order in which they follow the one with `key`, which comes last. */
export function listFollowingCards(cards: readonly ListedCard[], key: string | undefined): ListedCard[] {
  const next = cards.findIndex((card) => card.key === key) + 1;
  return [...cards.slice(next), ...cards.slice(0, next)].filter(({ isDone }) => !isDone);
}
