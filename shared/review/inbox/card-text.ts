// The sentences on a card, shared by the app and the command.
import { groupBy } from '../../base/collections.ts';
import { formatList, formatNumber, pluralize } from '../../base/text/format.ts';
import type { AnnotatedChange } from '../../sync/steward/change.ts';
import type { Card } from './cards.ts';

function describeKind({ difference, movedTo }: AnnotatedChange): string {
  if (difference === 'file') return `moved to ${movedTo}`;
  return difference === 'order' ? 'reordered' : `in ${difference} only`;
}

/** For example "14 changes have no new words: 12 in punctuation only and 2 reordered." */
export function describeCollapsed(changes: readonly AnnotatedChange[]): string {
  const kinds = [...groupBy(changes, describeKind)];
  const counts = kinds.map(([kind, own]) => (kinds.length > 1 ? `${formatNumber(own.length)} ${kind}` : kind));
  return `${pluralize(changes.length, 'change has', 'changes have')} no new words: ${formatList(counts)}.`;
}

export const describeReach = ({ reaches }: Pick<Card, 'reaches'>): string =>
  `This file is shared. It reaches ${formatList(reaches)}.`;
