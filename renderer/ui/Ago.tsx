import { useEffect, useState, type ReactNode } from 'react';
import { count } from '../../shared/text/wording.ts';

const MINUTE_MS = 60_000;

export function ageInWords(minutes: number): string {
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : count(Math.floor(minutes / (24 * 60)), 'day');
}

export function useMinutesSince(time: string | undefined): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE_MS / 2);
    return () => clearInterval(timer);
  }, []);
  return time === undefined ? 0 : Math.floor((now - Date.parse(time)) / MINUTE_MS);
}

export function Ago({ time }: { time: string }): ReactNode {
  const minutes = useMinutesSince(time);
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {minutes < 1 ? 'just now' : `${ageInWords(minutes)} ago`}
    </time>
  );
}
