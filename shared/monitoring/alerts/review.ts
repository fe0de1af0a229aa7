import { ageOf, durationWords } from '../../base/text/time.ts';
import { count } from '../../base/text/wording.ts';
import type { Appraised } from '../../sync/steward/change.ts';
import type { Raised } from './alert.ts';

const [action, next] = [{ kind: 'review' } as const, 'See `steward review`.'];

/** From one agent's undecided changes. */
export function reviewAlerts(changes: readonly Appraised[], limitMs: number, now: Date): Raised[] {
  const wipes = changes
    .filter(({ flags }) => flags.includes('wipe'))
    .map(({ path, held, kind, removed }): Raised => ({
      kind: 'wipe',
      about: path,
      tone: held ? 'amber' : 'red',
      label: held ? 'Wipe, put back' : 'Wipe',
      message:
        kind === 'delete'
          ? `${path} was wiped: the whole file is deleted.`
          : `${path} was wiped: ${count(removed.length, 'line is', 'lines are')} gone.`,
      next,
      action,
    }));
  const waited = changes.reduce((most, { since }) => Math.max(most, since ? ageOf(since, now) : 0), 0);
  const message = `${count(changes.length, 'change waits', 'changes wait')} in the inbox, the oldest for ${durationWords(waited)}.`;
  return waited > limitMs
    ? [...wipes, { kind: 'inbox-left', tone: 'amber', label: 'Inbox left', message, next, action }]
    : wipes;
}
