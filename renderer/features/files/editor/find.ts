import type { Range } from '../../../../shared/base/text/lines.ts';

export interface Match extends Range {
  /** Counted from 0. `from` and `to` are columns. */
  readonly line: number;
}

const MOST_MATCHES = 5_000;

export function findIn(lines: readonly string[], query: string): Match[] {
  if (query === '') return [];
  const pattern = new RegExp(query.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'), 'gi');
  const matches: Match[] = [];
  for (const [line, text] of lines.entries()) {
    for (const { index, 0: found } of text.matchAll(pattern)) {
      if (matches.push({ line, from: index, to: index + found.length }) === MOST_MATCHES) return matches;
    }
  }
  return matches;
}
