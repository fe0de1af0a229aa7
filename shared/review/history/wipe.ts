import { oncePer } from '../../base/memoize.ts';
import { unitTexts } from '../../base/text/units.ts';
import { wipeOf, type Wipe } from '../../sync/merge/wipe.ts';

/** Undefined means that the file does not exist. */
interface Texts {
  readonly before: string | undefined;
  readonly after: string | undefined;
}

function unitsGained({ before, after }: Texts): string[] {
  const old = new Set(unitTexts(before ?? ''));
  return unitTexts(after ?? '').filter((unit) => !old.has(unit));
}

/** Cached, because one version can wipe many files. */
const gains = oncePer((all: readonly Texts[]) => new Set(all.flatMap(unitsGained)));

/** Whether one edit in a version is a wipe. Text that the same version added to another file was moved, not lost. */
export function wipeAmong({ before, after }: Texts, all: readonly Texts[]): Wipe | undefined {
  const wipe = wipeOf(before, after);
  if (!wipe) return undefined;
  const moved = unitTexts(before ?? '').filter((unit) => gains(all).has(unit));
  if (moved.length === 0) return wipe;
  const left = wipeOf(before, [...moved, after ?? ''].join('\n\n'));
  return left && { ...wipe, lost: left.lost };
}
