import { sure } from '../../base/errors.ts';
import { compare } from '../../base/text/compare.ts';
import { parseDoc, sizeOf, type Unit } from '../../base/text/units.ts';
import { TEMPLATES } from '../../documents/templates.ts';

/** The accidents that users report removed more than this fraction of a file. */
const LEAST_SHARE = 0.4;
/** A smaller loss is easy to review, and is a wipe only if it is nearly the whole file and several lines. */
const LEAST_LOST = 200;
const NEARLY_ALL = 0.8;
const SEVERAL = 3;

export interface Wipe {
  /** Characters, without blank lines and endings. */
  readonly before: number;
  readonly after: number;
  /** The characters of the old text that are gone. A reworded line counts only by how much shorter it became. */
  readonly lost: number;
}

/** Whether much of a file's text is gone. Undefined means no file. Find renames first, since they are not wipes. */
export function wipeOf(before: string | undefined, after: string | undefined): Wipe | undefined {
  // A template is meant to be replaced.
  if (TEMPLATES.some(({ text }) => text === before)) return undefined;
  const [old, next] = [parseDoc(before ?? ''), parseDoc(after ?? '')];
  const size = sizeOf(old.units);
  const still = new Set(next.units.map(({ text }) => text));
  const gone = old.units.filter(({ text }) => !still.has(text));
  const isMuch = (lost: number): boolean =>
    lost >= size * LEAST_SHARE && (lost >= LEAST_LOST || (lost >= size * NEARLY_ALL && gone.length >= SEVERAL));
  if (!isMuch(sizeOf(gone))) return undefined;

  const { reworded } = compare(old, next);
  const left = ({ index }: Unit): number =>
    reworded.has(index) ? sure(next.units[sure(reworded.get(index))]).text.length : 0;
  const lost = gone.reduce((sum, unit) => sum + Math.max(0, unit.text.length - left(unit)), 0);
  return isMuch(lost) ? { before: size, after: sizeOf(next.units), lost } : undefined;
}
