import { unitTexts } from '../text/units.ts';

/** In real workspaces, the accidents lost more than this, and tidying up mostly less. */
const LEAST_SHARE = 0.4;
/** Below this, a file is short enough to take in at a glance, whatever became of it. */
const LEAST_LOST = 200;

export interface Wipe {
  /** Characters, without blank lines and endings. */
  readonly before: number;
  readonly after: number;
  /** Those of the old text that are gone. */
  readonly lost: number;
}

const sizeOf = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + line.length, 0);

/** Whether much of a file's text is gone. Undefined stands for no file. Find renames first: they are no wipes. */
export function wipeOf(before: string | undefined, after: string | undefined): Wipe | undefined {
  const [old, next] = [unitTexts(before ?? ''), unitTexts(after ?? '')];
  const sizes = { before: sizeOf(old), after: sizeOf(next) };
  const lost = sizes.before - sizes.after;
  return lost >= LEAST_LOST && lost >= sizes.before * LEAST_SHARE ? { ...sizes, lost } : undefined;
}
