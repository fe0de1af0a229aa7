import { assertDefined } from '../../base/errors.ts';
import type { FileText } from '../../base/paths/files.ts';
import { compareDocs } from '../../base/text/compare.ts';
import { measureUnits, parseDoc, type TextUnit } from '../../base/text/units.ts';
import { FILE_TEMPLATES } from '../../documents/templates.ts';

/** The accidents that users report removed more than this fraction of a file. */
const MIN_LOST_FRACTION = 0.4;
/** A smaller loss is easy to review, and is a wipe only if it is nearly the whole file and several lines. */
const MIN_LOST_CHARACTERS = 200;
const NEARLY_ALL = 0.8;
const MIN_LOST_LINES = 3;
/** A file that keeps this much of its size was rewritten, and its changes are reviewed like any others. */
const MIN_REWRITE_SIZE = 0.85;

export interface Wipe {
  /** Characters, without blank lines and endings. */
  readonly before: number;
  readonly after: number;
  /** The characters of the old text that are gone. A reworded line counts only by how much shorter it became. */
  readonly lost: number;
}

/** Whether much of a file's text is gone, whatever has taken its place. */
export function detectLoss(before: FileText, after: FileText): Wipe | undefined {
  // A template is meant to be replaced.
  if (FILE_TEMPLATES.some(({ text }) => text === before)) return undefined;
  const [old, next] = [parseDoc(before ?? ''), parseDoc(after ?? '')];
  const size = measureUnits(old.units);
  const remaining = new Set(next.units.map(({ text }) => text));
  const gone = old.units.filter(({ text }) => !remaining.has(text));
  const isLargeLoss = (lost: number): boolean =>
    lost >= size * MIN_LOST_FRACTION &&
    (lost >= MIN_LOST_CHARACTERS || (lost >= size * NEARLY_ALL && gone.length >= MIN_LOST_LINES));
  if (!isLargeLoss(measureUnits(gone))) return undefined;

  const { reworded } = compareDocs(old, next);
  const getRemainingLength = ({ index }: TextUnit): number =>
    reworded.has(index) ? assertDefined(next.units[assertDefined(reworded.get(index))]).text.length : 0;
  const lost = gone.reduce((sum, unit) => sum + Math.max(0, unit.text.length - getRemainingLength(unit)), 0);
  return isLargeLoss(lost) ? { before: size, after: measureUnits(next.units), lost } : undefined;
}

/** Whether a wipe is none if `moved` more characters count as kept. A file that was then nearly emptied is still wiped. */
export const isMostlyIntact = ({ before, lost }: Wipe, moved: number): boolean =>
  lost < (before + moved) * MIN_LOST_FRACTION && lost < before * NEARLY_ALL;

export const keepsSize = (before: string, after: string): boolean =>
  measureUnits(parseDoc(after).units) >= measureUnits(parseDoc(before).units) * MIN_REWRITE_SIZE;

/** Whether a file lost much of its text and became smaller. Find renames and moves first, since they are not wipes. */
export function detectWipe(before: FileText, after: FileText): Wipe | undefined {
  const loss = detectLoss(before, after);
  return loss && !keepsSize(before ?? '', after ?? '') ? loss : undefined;
}
