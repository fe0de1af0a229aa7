import { firstPassing } from '../../../base/bisect.ts';
import { sure } from '../../../base/errors.ts';
import type { Range } from '../../../base/text/lines.ts';

/** Those that overlap `range`, with no look at the thousands that may not. `sorted` must rise at both ends. */
export function rangesOver<T extends Range>(sorted: readonly T[], range: Range): T[] {
  const first = firstPassing(sorted.length, (at) => sure(sorted[at]).to > range.from);
  const end = firstPassing(sorted.length, (at) => sure(sorted[at]).from >= range.to);
  return sorted.slice(first, end);
}
