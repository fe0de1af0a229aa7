import { groupByEach } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { memoize } from '../../base/memoize.ts';
import type { Files, FileText } from '../../base/paths/files.ts';
import { getUnitTexts } from '../../base/text/units.ts';

const MIN_SHARED_FRACTION = 0.5;
/** A line that is in more new files than this comes from a template, and is no sign of a rename. */
const MAX_FILES_PER_LINE = 20;

const sumLengths = (lines: ReadonlySet<string>): number => [...lines].reduce((sum, line) => sum + line.length, 0);

/** For each removed file, the new file that contains most of its text. */
export function findRenames(before: Files, after: Files): Map<string, string> {
  const gone = Object.keys(before).filter((path) => !(path in after));
  const added = gone.length > 0 ? Object.keys(after).filter((path) => !(path in before)) : [];
  if (added.length === 0) return new Map();

  const getLines = (text: FileText): Set<string> => new Set(getUnitTexts(assertDefined(text)));
  const filesByLine = groupByEach(added.toSorted(), (path) => [...getLines(after[path])]);
  const getSize = memoize((path: string) => sumLengths(getLines(after[path])));

  const candidates = gone.toSorted().flatMap((from) => {
    const lines = getLines(before[from]);
    const shared = new Map<string, number>();
    for (const line of lines) {
      const paths = filesByLine.get(line) ?? [];
      if (paths.length <= MAX_FILES_PER_LINE)
        for (const to of paths) shared.set(to, (shared.get(to) ?? 0) + line.length);
    }
    return [...shared].map(([to, size]) => ({ from, to, share: (2 * size) / (sumLengths(lines) + getSize(to)) }));
  });

  const renames = new Map<string, string>();
  const taken = new Set<string>();
  for (const { from, to, share } of candidates.toSorted((a, b) => b.share - a.share)) {
    if (share < MIN_SHARED_FRACTION || renames.has(from) || taken.has(to)) continue;
    renames.set(from, to);
    taken.add(to);
  }
  return renames;
}
