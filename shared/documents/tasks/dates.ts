// A task's date, as people write one.
import { GB, strict as US } from 'chrono-node/en';

export type Reading = { readonly time: number } | { readonly mistake: string };

const LONGEST = 80;

function readBy(parser: typeof US, text: string): number | undefined {
  const [found] = parser.parse(text);
  if (
    found?.text !== text ||
    found.end ||
    !(['year', 'month', 'day'] as const).every((part) => found.start.isCertain(part))
  )
    return undefined;
  const date = found.start.date();
  // A day alone means its end, or a task of today would count as stalled since midnight.
  return found.start.isCertain('hour') ? date.getTime() : date.setHours(23, 59, 59, 0);
}

/** With no zone, it is this computer's. */
export function readDate(written: string): Reading {
  const text = written
    .replace(/^(\d{4})[/.](\d\d?)[/.](\d\d?)\b/, '$1-$2-$3')
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
  // "Yesterday" would be another day at each reading.
  const isFixed = text.length <= LONGEST && /\d{4}|\d[/.-]\d\d?[/.-]\d\d\b/.test(text);
  // With dots, the day comes first wherever it is written.
  const parsers = !isFixed
    ? []
    : /^\d\d?\.\d\d?\./.test(text)
      ? [GB]
      : /^\d\d?[/-]\d\d?[/-]/.test(text)
        ? [US, GB]
        : [US];
  const [time, other = time] = parsers.flatMap((parser) => readBy(parser, text) ?? []);
  if (time === undefined)
    return { mistake: `"${written}" is not a date that Steward reads. Write it as 2026-03-23T09:00Z.` };
  return time === other
    ? { time }
    : { mistake: `"${written}" could be either of two days. Write it as 2026-03-23T09:00Z, year first.` };
}

/** For `updated`. It always differs from the `last`, so that the agent's earlier progress lapses. */
export function stampOf(now: Date, last?: string): string {
  const stamp = now.toISOString().replace(/\.\d+Z$/, 'Z');
  return last?.startsWith(stamp.slice(0, -1)) ? now.toISOString() : stamp;
}
