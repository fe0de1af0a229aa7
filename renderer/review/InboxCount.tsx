import type { ReactNode } from 'react';
import type { Appraised } from '../../shared/review/change.ts';
import { count, number } from '../../shared/text/wording.ts';
import { ageInWords, useMinutesSince } from '../ui/Ago.tsx';
import { Badge } from '../ui/Badge.tsx';

const WEEK_MINUTES = 7 * 24 * 60;

/** How many changes wait, and for how long the oldest has. A queue fails by filling up unseen. */
export function InboxCount({ changes }: { changes: readonly Appraised[] }): ReactNode {
  const [oldest] = changes.flatMap(({ since }) => since ?? []).toSorted();
  const minutes = useMinutesSince(oldest);
  if (changes.length === 0) return null;
  const age = ageInWords(Math.max(1, minutes));
  const title = `${count(changes.length, 'change')}${oldest ? `, the oldest waiting for ${age}` : ''}`;
  const text = `${number(changes.length)}${oldest ? ` · ${age.replace(/ days$/, ' d')}` : ''}`;
  return minutes >= WEEK_MINUTES ? (
    <Badge tone="amber" title={title}>
      {text}
    </Badge>
  ) : (
    <span className="muted inbox-count" title={title}>
      {text}
    </span>
  );
}
