// A rejection names a file, but its lines may be in another by the time it arrives, after a rename or a section's move.
import { groupBy } from '../../base/collections.ts';
import { memoize } from '../../base/memoize.ts';
import { getUnitTexts, needsOwner, type TextUnit } from '../../base/text/units.ts';
import { getRejectedUnits } from './find-rejected.ts';
import type { FileTrack } from './merge-files.ts';
import type { RejectedEdit } from './rejected-edits.ts';

/** Shorter lines, like headings, occur in many files by chance. */
const MIN_DISTINCTIVE_LENGTH = 12;

const isDistinctive = (unit: TextUnit): boolean =>
  !unit.level && !needsOwner(unit) && unit.text.length >= MIN_DISTINCTIVE_LENGTH;

/** Assigns each rejection to its own file, and to any file that now has lines from the text that the steward saw. */
export function routeRejectedEdits(
  tracks: readonly FileTrack[],
  rejections: readonly RejectedEdit[],
): Map<FileTrack, RejectedEdit[]> {
  if (rejections.length === 0) return new Map();
  const byPath = new Map(tracks.flatMap((track) => Object.values(track.paths).map((path) => [path, track] as const)));
  const written = tracks.filter(({ texts }) => texts.work !== undefined && texts.work !== texts.base);
  const getLines = memoize(
    ({ texts }: FileTrack) => new Set([texts.base ?? '', texts.work ?? ''].flatMap(getUnitTexts)),
  );

  function findOtherFiles(rejection: RejectedEdit, own: FileTrack | undefined): FileTrack[] {
    const [seen, units] = getRejectedUnits(rejection);
    const isGone = ({ text }: TextUnit): boolean => !own || !getLines(own).has(text);
    if (rejection.hold !== undefined || !units.some(isGone)) return [];
    // While its file exists, the rejected line alone is no evidence: the agent may also have written it in a log.
    const rejected = new Set(own && rejection.kind === 'add' ? units : []);
    const owners = new Set(units.map(({ owner }) => owner));
    const evidence = seen.units.filter(
      (unit) => isGone(unit) && !rejected.has(unit) && (isDistinctive(unit) || owners.has(unit)),
    );
    return written.filter((track) => track !== own && evidence.some(({ text }) => getLines(track).has(text)));
  }

  const all = rejections.flatMap((rejection) => {
    const own = byPath.get(rejection.path);
    return [...(own ? [own] : []), ...findOtherFiles(rejection, own)].map((track) => ({ track, rejection }));
  });
  return new Map(
    [...groupBy(all, ({ track }) => track)].map(([track, own]) => [track, own.map(({ rejection }) => rejection)]),
  );
}
