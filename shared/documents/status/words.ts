import { durationWords } from '../../base/text/time.ts';
import { amount, count, named, number } from '../../base/text/wording.ts';
import type { Values } from './status.ts';

function backlogWords({ pending, waitedMs }: NonNullable<Values['inbox']>): string {
  if (pending === 0) return 'None';
  return [pending && count(pending, 'message'), waitedMs !== undefined && `the oldest for ${durationWords(waitedMs)}`]
    .filter(Boolean)
    .join(', ');
}

function cronWords(crons: NonNullable<Values['crons']>): string {
  const failed = crons.flatMap(({ name, ok }) => (ok ? [] : name));
  return failed.length > 0
    ? `${named(failed)} failed, of ${count(crons.length, 'job')}`
    : crons.length > 0
      ? `${count(crons.length, 'job')}, none failed`
      : 'None';
}

/** An unknown value is undefined. */
export const statusRows = ({
  workingOn,
  inbox,
  crons,
  cost24h,
  latencyMs,
  subagents,
  model,
}: Values): [label: string, value: string | undefined][] => [
  ['Working on', workingOn === '' ? 'Nothing' : workingOn],
  ['Backlog', (inbox && backlogWords(inbox)) || undefined],
  ['Crons', crons && cronWords(crons)],
  ['Cost, 24 h', cost24h === undefined ? undefined : amount(cost24h)],
  ['Latency', latencyMs === undefined ? undefined : durationWords(latencyMs)],
  ['Subagents', subagents === undefined ? undefined : number(subagents)],
  ['Model', model || undefined],
];
