import { MINUTE_MS } from '../../base/text/time.ts';

const LONGEST_MS = 30 * MINUTE_MS;

/** Doubles with each failure in a row, up to 30 minutes. `chance` (0 to 1) keeps machines from all retrying at once. */
export const pauseAfter = (failures: number, intervalMs: number, chance: number): number =>
  failures === 0
    ? intervalMs
    : Math.max(intervalMs, Math.min(LONGEST_MS, intervalMs * 2 ** failures) * (0.75 + chance / 4));
