import type { ReactNode } from 'react';
import type { Cited } from '../../../shared/documents/ledger/event.ts';
import type { Since } from '../../../shared/review/memory/found.ts';
import { Badge } from '../../ui/Badge.tsx';

/** An entry as the agent was given it, with what has become of it. */
export function CitedLine({
  cited: { text, path, status },
  since,
}: {
  cited: Cited;
  since: Since | undefined;
}): ReactNode {
  return (
    <li className="quoted">
      {text}{' '}
      <span className="muted">
        {path}
        {status !== 'approved' && `, then ${status}`}
      </span>{' '}
      {since === 'changed' && <Badge tone="amber">Changed since</Badge>}
      {since === 'rejected' && <Badge tone="red">Rejected since</Badge>}
    </li>
  );
}
