// The sentences on a card, shared by the app and the command.
import { groupBy } from '../../base/collections.ts';
import { SESSION_LABELS } from '../../base/sessions.ts';
import { formatList, formatNumber, formatSigned, pluralize } from '../../base/text/format.ts';
import type { AnnotatedChange } from '../../sync/steward/change.ts';
import type { Card } from './cards.ts';
import type { ChangeCost } from './cost.ts';

function describeKind({ difference, movedTo }: AnnotatedChange): string {
  if (difference === 'file') return `moved to ${movedTo}`;
  return difference === 'order' ? 'reordered' : `in ${difference} only`;
}

/** One move can be many lines. A move into a boot file is never collapsed, so one out of it ends their loading. */
function describeMovedLines(changes: readonly AnnotatedChange[]): string {
  if (changes[0]?.difference !== 'file') return '';
  const count = changes.reduce((sum, { removed }) => sum + removed.length, 0);
  const effect = changes[0].reach === 'boots' ? ', which will no longer load' : '';
  return ` (${pluralize(count, 'line')}${effect})`;
}

/** For example "14 changes have no new words: 12 in punctuation only and 2 reordered." */
export function describeCollapsed(changes: readonly AnnotatedChange[]): string {
  const kinds = [...groupBy(changes, describeKind)];
  const counts = kinds.map(
    ([kind, own]) => `${kinds.length > 1 ? `${formatNumber(own.length)} ` : ''}${kind}${describeMovedLines(own)}`,
  );
  return `${pluralize(changes.length, 'change has', 'changes have')} no new words: ${formatList(counts)}.`;
}

export const describeSharing = ({ reaches }: Pick<Card, 'reaches'>): string =>
  `This file is shared. It reaches ${formatList(reaches)}.`;

/** Names the kind of session that the cost is for, unless it is the main one. */
export const describeBoot = ({ session }: ChangeCost): string =>
  session === 'main' ? 'boot' : `boot (${SESSION_LABELS[session]})`;

/** With `fullness`, the limit applies to something other than the file's size, so it is left out. */
export function describeFileSize(
  { delta, sourceSize, limit, fullness }: ChangeCost['files'][number],
  unit: string,
): string {
  const total = `${formatNumber(sourceSize)}${limit !== null && fullness === undefined ? ` of ${formatNumber(limit)}` : ''}`;
  return delta === 0 ? `Still ${total} ${unit}` : `${formatSigned(delta)} ${unit}, to ${total}`;
}

export const describeCutLines = (count: number): string => `${pluralize(count, 'new line is', 'new lines are')} cut.`;
