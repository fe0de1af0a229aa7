export const formatNumber = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

export const pluralize = (value: number, one: string, many = `${one}s`): string =>
  `${formatNumber(value)} ${value === 1 ? one : many}`;

/** Rounds to 0% or 100% only if that is exact, so that a small loss stays visible. */
export function formatPercent(share: number): string {
  if (share <= 0) return '0%';
  return share >= 1 ? '100%' : `${Math.min(99, Math.max(1, Math.round(share * 100)))}%`;
}

export const formatList = (items: readonly string[], last = 'and'): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${last} ${items.at(-1)}`;

const MAX_LIST_ITEMS = 8;

/** Ends a long list with "and N more". */
export function formatShortList(titles: readonly string[]): string {
  const shown = titles.slice(0, MAX_LIST_ITEMS - 1);
  return formatList(titles.length > MAX_LIST_ITEMS ? [...shown, `${titles.length - shown.length} more`] : titles);
}

/** Rounds to three significant digits. */
export const formatEstimate = (value: number): string => `≈ ${formatNumber(Number(value.toPrecision(3)))}`;

/** Has no currency sign. Small prices get more decimals, so that they do not look like zero. */
export const formatPrice = (value: number): string =>
  value >= 0.1 || value === 0 ? value.toFixed(2) : value.toFixed(4);

export const formatSigned = (value: number): string => `${value < 0 ? '−' : '+'}${formatNumber(Math.abs(value))}`;

export const truncate = (text: string, maxLength: number): string =>
  text.length > maxLength ? `${text.slice(0, maxLength).replace(/[\ud800-\udbff]$/, '')}…` : text;

export const collapseSpaces = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const isSameTitle = (a: string, b: string): boolean =>
  collapseSpaces(a).toLowerCase() === collapseSpaces(b).toLowerCase();

/** The texts whose conditions are true, in order. */
export const pickApplicable = (texts: readonly (readonly [condition: unknown, text: string])[]): string[] =>
  texts.flatMap(([condition, text]) => (condition ? [text] : []));
