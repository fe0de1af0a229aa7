import type { ReactNode } from 'react';
import type { ContextLine } from '../../../shared/sync/steward/change.ts';
import { Excerpt } from '../../ui/Excerpt.tsx';

export function Difference({ lines }: { lines: readonly ContextLine[] }): ReactNode {
  return lines.length > 0 ? (
    <Excerpt label="The difference" lines={lines} />
  ) : (
    <p className="muted">No line differs.</p>
  );
}
