// Turns the ids that the steward gave, of changes or of cards, into the changes to decide.
import { StewardError } from '../../../shared/base/errors.ts';
import { needsOwnDecision, type Inbox } from '../../../shared/review/inbox/cards.ts';
import type { ReviewAction } from '../../../shared/review/inbox/decide.ts';
import type { InboxItem } from '../../../shared/review/inbox/inbox.ts';

export interface Selection {
  /** Identical changes have the same id, so one id can select several items. */
  readonly items: InboxItem[];
  /** The ids of the changes that the steward had on screen. */
  readonly read: string[];
  /** How many changes of the given cards stay undecided. */
  readonly left: number;
}

const createOutdatedError = (id: string): StewardError =>
  new StewardError(
    'outdated',
    `No undecided change has the id "${id}": it was decided already, or its text has changed.`,
    'Run `steward review` to see the current changes. Nothing was decided.',
  );

/** Throws if any id is outdated. */
export function selectInboxItems(items: readonly InboxItem[], ids: readonly string[]): InboxItem[] {
  const [wanted, known] = [new Set(ids), new Set(items.map(({ change }) => change.id))];
  const outdated = ids.find((id) => !known.has(id));
  if (outdated !== undefined) throw createOutdatedError(outdated);
  return items.filter(({ change }) => wanted.has(change.id));
}

/** `getInbox` is called only if there is an id of a card, because the flags take time to work out. */
export function selectChangesAndCards(
  items: readonly InboxItem[],
  getInbox: () => Inbox,
  ids: readonly string[],
  read: readonly string[],
  review: ReviewAction,
): Selection {
  const known = new Set(items.map(({ change }) => change.id));
  const [chosen, seen] = [new Set(ids.filter((id) => known.has(id))), new Set(read)];
  const skipped: string[] = [];
  for (const id of ids.filter((each) => !known.has(each))) {
    const { changes, groups } = getInbox();
    const card = groups.find((each) => each.id === id);
    if (!card) throw createOutdatedError(id);
    if (review.action === 'accept' && review.edited !== undefined)
      throw new StewardError('invalid', `"${id}" is the id of a card.`, 'Give the id of the one change to reword.');
    const onCard = new Set(card.changes);
    for (const change of changes.filter((each) => onCard.has(each.id))) {
      if (review.action === 'reject' || !needsOwnDecision(change)) chosen.add(change.id);
      else skipped.push(change.id);
      if (seen.has(id) && !change.collapsed) seen.add(change.id);
    }
  }
  return {
    items: selectInboxItems(items, [...chosen]),
    read: [...seen],
    left: new Set(skipped.filter((id) => !chosen.has(id))).size,
  };
}
