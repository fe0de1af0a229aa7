import { useEffect, useState, type ReactNode } from 'react';
import { formatAgo, MINUTE_MS } from '../../shared/base/text/time.ts';

export function useNow(): Date {
  const [now, setNow] = useState(() => new Date());
  useEffect(() => {
    const timer = setInterval(() => setNow(new Date()), MINUTE_MS / 2);
    return () => clearInterval(timer);
  }, []);
  return now;
}

export function TimeAgo({ time }: { time: string }): ReactNode {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {formatAgo(time, useNow())}
    </time>
  );
}

export const formatLocalDate = (time: string): string =>
  new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });

export const formatLocalDateTime = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function Timestamp({ time }: { time: string }): ReactNode {
  return <time dateTime={time}>{formatLocalDateTime(time)}</time>;
}
