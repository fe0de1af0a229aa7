import type { ReactNode } from 'react';
import { formatValues } from '../../shared/review/rules/labels.ts';
import type { NumberUpdate } from '../../shared/review/rules/section-events.ts';
import { VisibleText } from '../ui/Excerpt.tsx';

/** A line in which only numbers changed, with the old and the new values. */
export function UpdateLine({ update }: { update: NumberUpdate }): ReactNode {
  return (
    <p>
      <VisibleText text={update.text} /> <span className="muted">({formatValues(update)})</span>
    </p>
  );
}
