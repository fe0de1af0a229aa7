export const number = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

export const count = (value: number, one: string, many = `${one}s`): string =>
  `${number(value)} ${value === 1 ? one : many}`;

/** Never rounds a loss up to 100%, or something down to 0%. */
export function percent(share: number): string {
  if (share <= 0) return '0%';
  return share >= 1 ? '100%' : `${Math.min(99, Math.max(1, Math.round(share * 100)))}%`;
}

export const listed = (items: readonly string[], last = 'and'): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${last} ${items.at(-1)}`;

const MOST_NAMED = 8;

/** A list that stays short however many there are. */
export const named = (titles: readonly string[]): string =>
  listed(
    titles.length > MOST_NAMED
      ? [...titles.slice(0, MOST_NAMED - 1), `${titles.length - MOST_NAMED + 1} more`]
      : titles,
  );

/** An estimate, to three figures. */
export const about = (value: number): string => `≈ ${number(Number(value.toPrecision(3)))}`;

/** A price in the steward's own currency, with enough figures to tell it from nothing. */
export const amount = (value: number): string => (value >= 0.1 || value === 0 ? value.toFixed(2) : value.toFixed(4));

export const signed = (value: number): string => `${value < 0 ? '−' : '+'}${number(Math.abs(value))}`;

export const clipped = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, '')}…` : text;

export const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const isSameTitle = (a: string, b: string): boolean => squeeze(a).toLowerCase() === squeeze(b).toLowerCase();

/** The texts whose conditions hold, in order. */
export const thoseThatHold = (texts: readonly (readonly [holds: unknown, text: string])[]): string[] =>
  texts.flatMap(([holds, text]) => (holds ? [text] : []));
