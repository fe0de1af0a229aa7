export const number = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

export const count = (value: number, one: string, many = `${one}s`): string =>
  `${number(value)} ${value === 1 ? one : many}`;

/** Rounds to 0% or 100% only if that is exact, so that a small loss stays visible. */
export function percent(share: number): string {
  if (share <= 0) return '0%';
  return share >= 1 ? '100%' : `${Math.min(99, Math.max(1, Math.round(share * 100)))}%`;
}

export const listed = (items: readonly string[], last = 'and'): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${last} ${items.at(-1)}`;

const MOST_NAMED = 8;

/** Ends a long list with "and N more". */
export const named = (titles: readonly string[]): string =>
  listed(
    titles.length > MOST_NAMED
      ? [...titles.slice(0, MOST_NAMED - 1), `${titles.length - MOST_NAMED + 1} more`]
      : titles,
  );

/** Rounds to three significant digits. */
export const about = (value: number): string => `≈ ${number(Number(value.toPrecision(3)))}`;

/** Has no currency sign. Small prices get more decimals, so that they do not look like zero. */
export const amount = (value: number): string => (value >= 0.1 || value === 0 ? value.toFixed(2) : value.toFixed(4));

export const signed = (value: number): string => `${value < 0 ? '−' : '+'}${number(Math.abs(value))}`;

export const clipped = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, '')}…` : text;

export const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const isSameTitle = (a: string, b: string): boolean => squeeze(a).toLowerCase() === squeeze(b).toLowerCase();

/** The texts whose conditions are true, in order. */
export const thoseThatHold = (texts: readonly (readonly [holds: unknown, text: string])[]): string[] =>
  texts.flatMap(([holds, text]) => (holds ? [text] : []));
