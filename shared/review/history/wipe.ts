import { oncePer } from '../../base/memoize.ts';
import { unitTexts } from '../../base/text/units.ts';
import { wipeOf, type Wipe } from '../../sync/merge/wipe.ts';

/** Undefined stands for no file. */
interface Texts {
  readonly before: string | undefined;
  readonly after: string | undefined;
}

function unitsGained({ before, after }: Texts): string[] {
  const old = new Set(unitTexts(before ?? ''));
  return unitTexts(after ?? '').filter((unit) => !old.has(unit));
}

/** A version can wipe many files, and its gains are worked out once for all of them. */
const gains = oncePer((all: readonly Texts[]) => new Set(all.flatMap(unitsGained)));

/** Whether one of a version's edits is a wipe. Text that the same version put into another file was moved, and is not lost. */
export function wipeAmong({ before, after }: Texts, all: readonly Texts[]): Wipe | undefined {
  const wipe = wipeOf(before, after);
  if (!wipe) return undefined;
  const moved = unitTexts(before ?? '').filter((unit) => gains(all).has(unit));
  if (moved.length === 0) return wipe;
  const left = wipeOf(before, [...moved, after ?? ''].join('\n\n'));
  return left && { ...wipe, lost: left.lost };
}
