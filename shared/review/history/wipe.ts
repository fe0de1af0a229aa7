import { parseDoc } from '../../base/text/units.ts';
import { wipeOf, type Wipe } from '../../sync/merge/wipe.ts';

/** Undefined stands for no file. */
interface Texts {
  readonly before: string | undefined;
  readonly after: string | undefined;
}

const unitsIn = (text = ''): string[] => parseDoc(text).units.map((unit) => unit.text);

function unitsGained({ before, after }: Texts): string[] {
  const old = new Set(unitsIn(before));
  return unitsIn(after).filter((unit) => !old.has(unit));
}

/** A version can wipe many files, and its gains are worked out once for all of them. */
const gains = new WeakMap<readonly Texts[], ReadonlySet<string>>();

/** Whether one of a version's edits is a wipe. Text that the same version put into another file was moved, and is not lost. */
export function wipeAmong({ before, after }: Texts, all: readonly Texts[]): Wipe | undefined {
  const wipe = wipeOf(before, after);
  if (!wipe) return undefined;
  const gained = gains.get(all) ?? new Set(all.flatMap(unitsGained));
  gains.set(all, gained);
  const moved = unitsIn(before).filter((unit) => gained.has(unit));
  if (moved.length === 0) return wipe;
  const left = wipeOf(before, [...moved, after ?? ''].join('\n\n'));
  return left && { ...wipe, lost: left.lost };
}
