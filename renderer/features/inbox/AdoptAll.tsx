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
  // A file that a pull brings or changes after this is shown was not part of the offer.
  const [offered] = useState(() => new Set(changes.map(({ id }) => id)));
  const files = changes.filter((change) => change.agent === agent && change.kind === 'create');
  const safe = files.filter((change) => offered.has(change.id) && isSafeInBulk(change));
  const flagged = files.filter((change) => !isSafeInBulk(change)).length;
  return (
    <Note tone="grey">
      {agent} came with no approved files, and this is one that its workspace holds.{' '}
      {flagged > 0 && `${pluralize(flagged, 'file is', 'files are')} flagged, and left for you to decide one by one. `}
      {safe.length > 0 && (
        <LinkButton onClick={() => onDecide({ action: 'accept', changes: safe, how: 'bulk' })}>
          Adopt all {formatNumber(safe.length)}
          {flagged > 0 && ' unflagged'}
        </LinkButton>
      )}
    </Note>
  );
}
