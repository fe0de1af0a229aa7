import type { ReactNode } from 'react';
import { ageOf, durationWords, MINUTE_MS } from '../../../shared/base/text/time.ts';
import { count, number } from '../../../shared/base/text/wording.ts';
import type { Appraised } from '../../../shared/sync/steward/change.ts';
import { useNow } from '../../ui/Ago.tsx';
import { Badge } from '../../ui/Badge.tsx';

/** How many changes wait, and for how long the oldest has. A queue fails by filling up unseen. */
export function InboxCount({ changes, isLeft }: { changes: readonly Appraised[]; isLeft: boolean }): ReactNode {
  const [oldest] = changes.flatMap(({ since }) => since ?? []).toSorted();
  const now = useNow();
  if (changes.length === 0) return null;
  const age = durationWords(Math.max(MINUTE_MS, oldest ? ageOf(oldest, now) : 0));
  const title = `${count(changes.length, 'change')}${oldest ? `, the oldest waiting for ${age}` : ''}`;
  const text = `${number(changes.length)}${oldest ? ` · ${age.replace(/ days$/, ' d')}` : ''}`;
  return isLeft ? (
    <Badge tone="amber" title={title}>
      {text}
    </Badge>
  ) : (
    <span className="muted inbox-count" title={title}>
      {text}
    </span>
  );
}
