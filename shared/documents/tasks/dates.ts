// Parses a task's date in the formats that people write.
import { GB, strict as US } from 'chrono-node/en';

export type ParsedTaskDate = { readonly time: number } | { readonly mistake: string };

const MAX_DATE_LENGTH = 80;

function parseFullDate(parser: typeof US, text: string): number | undefined {
  const [match] = parser.parse(text);
  if (match?.text !== text || match.end) return undefined;
  if (!(['year', 'month', 'day'] as const).every((part) => match.start.isCertain(part))) return undefined;
  const date = match.start.date();
  // A date without a time means the end of that day. Otherwise a task dated today would count as stalled since midnight.
  return match.start.isCertain('hour') ? date.getTime() : date.setHours(23, 59, 59, 0);
}

function pickParsers(text: string): (typeof US)[] {
  // In a date with dots, the day always comes first.
  if (/^\d\d?\.\d\d?\./.test(text)) return [GB];
  return /^\d\d?[/-]\d\d?[/-]/.test(text) ? [US, GB] : [US];
}

/** A date without a time zone is in local time. */
export function parseTaskDate(input: string): ParsedTaskDate {
  const text = input
    .replace(/^(\d{4})[/.](\d\d?)[/.](\d\d?)\b/, '$1-$2-$3')
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
  // Require a year, because a relative date such as "yesterday" would change every day.
  const hasYear = text.length <= MAX_DATE_LENGTH && /\d{4}|\d[/.-]\d\d?[/.-]\d\d\b/.test(text);
  const parsers = hasYear ? pickParsers(text) : [];
  const [time, other = time] = parsers.flatMap((parser) => parseFullDate(parser, text) ?? []);
  if (time === undefined)
    return { mistake: `"${input}" is not a date that Steward can read. Write it as 2026-03-23T09:00Z.` };
  return time === other
    ? { time }
    : { mistake: `"${input}" could mean two different days. Write it as 2026-03-23T09:00Z, year first.` };
}

/** A value for `updated`. It always differs from `last`, so that the agent's earlier progress is discarded. */
export function formatTaskTimestamp(now: Date, last?: string): string {
  const stamp = now.toISOString().replace(/\.\d+Z$/, 'Z');
  return last?.startsWith(stamp.slice(0, -1)) ? now.toISOString() : stamp;
}
