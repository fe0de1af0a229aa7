import { memoizeWeak } from '../../base/memoize.ts';
import type { FileText } from '../../base/paths/files.ts';
import { getUnitTexts } from '../../base/text/units.ts';
import { detectLoss, detectWipe, type Wipe } from '../../sync/merge/detect-wipe.ts';

type FileEdit = Readonly<Record<'before' | 'after', FileText>>;

function findAddedUnits({ before, after }: FileEdit): string[] {
  const old = new Set(getUnitTexts(before ?? ''));
  return getUnitTexts(after ?? '').filter((unit) => !old.has(unit));
}

/** Cached, because one version can wipe many files. */
const getAllAddedUnits = memoizeWeak((all: readonly FileEdit[]) => new Set(all.flatMap(findAddedUnits)));

/** Whether one edit in a version is a wipe. Text that the same version added to another file was moved, not lost. */
export function detectVersionWipe({ before, after }: FileEdit, all: readonly FileEdit[]): Wipe | undefined {
  const wipe = detectWipe(before, after);
  if (!wipe) return undefined;
  const moved = getUnitTexts(before ?? '').filter((unit) => getAllAddedUnits(all).has(unit));
  if (moved.length === 0) return wipe;
  const remaining = detectLoss(before, [...moved, after ?? ''].join('\n\n'));
  return remaining && { ...wipe, lost: remaining.lost };
}
