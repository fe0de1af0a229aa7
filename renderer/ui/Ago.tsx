import { useEffect, useState, type ReactNode } from 'react';
import { count } from '../../shared/text/wording.ts';

const MINUTE_MS = 60_000;

function inWords(minutes: number): string {
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60
    ? `${Math.floor(minutes / 60)} h ago`
    : `${count(Math.floor(minutes / (24 * 60)), 'day')} ago`;
}

export function Ago({ time }: { time: string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE_MS / 2);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {inWords(Math.floor((now - Date.parse(time)) / MINUTE_MS))}
    </time>
  );
}
