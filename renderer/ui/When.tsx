import type { ReactNode } from 'react';

export const dateOf = (time: string): string => new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });

export const momentOf = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function When({ time }: { time: string }): ReactNode {
  return <time dateTime={time}>{momentOf(time)}</time>;
}
