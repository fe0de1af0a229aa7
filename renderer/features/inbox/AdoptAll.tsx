import { useState, type ReactNode } from 'react';
import { formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import { isSafeInBulk } from '../../../shared/review/inbox/bulk.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import type { DecideHandler } from '../../state/decisions.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { Note } from '../../ui/Note.tsx';

interface Props {
  readonly agent: string;
  readonly changes: readonly AnnotatedChange[];
  readonly onDecide: DecideHandler;
}

export function AdoptAll({ agent, changes, onDecide }: Props): ReactNode {
  // Files that a later pull adds or changes are not included, because the user has not seen them.
  const [shownIds] = useState(() => new Set(changes.map(({ id }) => id)));
  const files = changes.filter((change) => change.agent === agent && change.kind === 'create');
  const safe = files.filter((change) => shownIds.has(change.id) && isSafeInBulk(change));
  const flaggedCount = files.filter((change) => !isSafeInBulk(change)).length;
  return (
    <Note tone="grey">
      {agent} was added without approved files. This is one of the files in its workspace.{' '}
      {flaggedCount > 0 &&
        `${pluralize(flaggedCount, 'file is', 'files are')} flagged, and must be reviewed one by one. `}
      {safe.length > 0 && (
        <LinkButton onClick={() => onDecide({ action: 'accept', changes: safe, how: 'bulk' })}>
          Adopt all {formatNumber(safe.length)}
          {flaggedCount > 0 && ' unflagged'}
        </LinkButton>
      )}
    </Note>
  );
}
