import { useEffect, useState, type ReactNode } from 'react';
import { ago, MINUTE_MS } from '../../shared/base/text/time.ts';

export function useNow(): Date {
  const [now, setNow] = useState(() => new Date());
  useEffect(() => {
    const timer = setInterval(() => setNow(new Date()), MINUTE_MS / 2);
    return () => clearInterval(timer);
  }, []);
  return now;
}

export function Ago({ time }: { time: string }): ReactNode {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(time, useNow())}
    </time>
  );
}

export const dateOf = (time: string): string => new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });

export const momentOf = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function When({ time }: { time: string }): ReactNode {
  return <time dateTime={time}>{momentOf(time)}</time>;
}
