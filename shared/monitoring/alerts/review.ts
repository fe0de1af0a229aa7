import { pluralize } from '../../base/text/format.ts';
import { formatDuration, getAgeMs } from '../../base/text/time.ts';
import type { AnnotatedChange } from '../../sync/steward/change.ts';
import type { AlertDraft } from './alert.ts';

const next = 'Open the inbox, or run `steward review`.';

/** The alerts for one agent's undecided changes. `limitMs` is how long a change may wait. */
export function getReviewAlerts(changes: readonly AnnotatedChange[], limitMs: number, now: Date): AlertDraft[] {
  const wipes = changes
    .filter(({ flags }) => flags.includes('wipe'))
    .map(({ path, held, kind, removed }): AlertDraft => ({
      kind: 'wipe',
      about: path,
      ...(held && { tone: 'amber', label: 'Wipe, restored' }),
      message:
        kind === 'delete'
          ? `${path} was wiped: the whole file was deleted.`
          : `${path} was wiped: ${pluralize(removed.length, 'line was', 'lines were')} removed.`,
      next,
    }));
  const longestWaitMs = changes.reduce((longest, { since }) => Math.max(longest, since ? getAgeMs(since, now) : 0), 0);
  const message = `${pluralize(changes.length, 'change is', 'changes are')} waiting in the inbox. The oldest has been there for ${formatDuration(longestWaitMs)}.`;
  return longestWaitMs > limitMs ? [...wipes, { kind: 'inbox-left', message, next }] : wipes;
}
