import { formatNumber, formatPrice, formatShortList, pluralize } from '../../base/text/format.ts';
import { formatDuration } from '../../base/text/time.ts';
import type { StatusValues } from './status.ts';

function describeBacklog({ pending, waitedMs }: NonNullable<StatusValues['inbox']>): string {
  if (pending === 0) return 'None';
  const oldest = waitedMs !== undefined && `the oldest for ${formatDuration(waitedMs)}`;
  return [pending && pluralize(pending, 'message'), oldest].filter(Boolean).join(', ');
}

function describeCrons(crons: NonNullable<StatusValues['crons']>): string {
  const failed = crons.flatMap(({ name, ok }) => (ok ? [] : name));
  if (crons.length === 0) return 'None';
  const jobs = pluralize(crons.length, 'job');
  return failed.length > 0 ? `${formatShortList(failed)} failed, out of ${jobs}` : `${jobs}, none failed`;
}

/** An unknown value is undefined. */
export function formatStatusRows(values: StatusValues): [label: string, value: string | undefined][] {
  const { workingOn, inbox, crons, cost24h, latencyMs, subagents, model } = values;
  return [
    ['Working on', workingOn === '' ? 'Nothing' : workingOn],
    ['Backlog', (inbox && describeBacklog(inbox)) || undefined],
    ['Cron jobs', crons && describeCrons(crons)],
    ['Cost, 24 h', cost24h === undefined ? undefined : formatPrice(cost24h)],
    ['Latency', latencyMs === undefined ? undefined : formatDuration(latencyMs)],
    ['Subagents', subagents === undefined ? undefined : formatNumber(subagents)],
    ['Model', model || undefined],
  ];
}
