import { pluralize } from './format.ts';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const UNITS: readonly (readonly [name: RegExp, ms: number])[] = [
  [/^(?:ms|milliseconds?)$/, 1],
  [/^(?:s|secs?|seconds?)$/, 1_000],
  [/^(?:m|mins?|minutes?)$/, MINUTE_MS],
  [/^(?:h|hrs?|hours?)$/, HOUR_MS],
  [/^(?:d|days?)$/, DAY_MS],
  [/^(?:w|weeks?)$/, 7 * DAY_MS],
];

/** Converts `2h` or `1.5 days` to milliseconds. Undefined for anything else, including a bare number. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,9}(?:\.\d+)?) ?([a-z]+)$/.exec(text.trim().toLowerCase()) ?? [];
  const row = UNITS.find(([name]) => name.test(unit));
  return row && Math.round(Number(amount) * row[1]);
}

export const DURATION_HINT = 'Write a duration with its unit, such as 30s, 15m, 2h or 7d.';

export function formatDuration(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < MINUTE_MS) return `${Math.round(ms / 100) / 10} s`;
  if (ms < HOUR_MS) return `${Math.floor(ms / MINUTE_MS)} min`;
  return ms < 2 * DAY_MS ? `${Math.floor(ms / HOUR_MS)} h` : pluralize(Math.floor(ms / DAY_MS), 'day');
}

export const getAgeMs = (time: string, now: Date): number => now.getTime() - Date.parse(time);

export const formatAgo = (time: string, now: Date): string =>
  getAgeMs(time, now) < MINUTE_MS ? 'just now' : `${formatDuration(getAgeMs(time, now))} ago`;

/** Formats as `2026-03-23 09:00`, in local time. `toLocaleString` would add half of Node's own start-up time. */
export const formatLocalMinute = (time: Date): string =>
  Number.isNaN(time.getTime())
    ? ''
    : new Date(time.getTime() - time.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16).replace('T', ' ');

export const formatLocalDay = (time: Date): string => formatLocalMinute(time).slice(0, 10);

const MAX_BACKOFF_MS = 30 * MINUTE_MS;

/** Doubles with each failure in a row, up to 30 minutes. `jitter` (0 to 1) keeps machines from all retrying at once. */
export const getBackoffDelay = (failures: number, intervalMs: number, jitter: number): number =>
  failures === 0
    ? intervalMs
    : Math.max(intervalMs, Math.min(MAX_BACKOFF_MS, intervalMs * 2 ** failures) * (0.75 + jitter / 4));
