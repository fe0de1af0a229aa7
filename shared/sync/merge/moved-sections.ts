// When the steward moves text to another file, as "Make it fit" does, the agent's edits to that text follow it. The
// text is moved in the base and in the workspace too, and each file is then merged as usual.
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { compareDocs } from '../../base/text/compare.ts';
import { getChildrenByOwner, getUnitsByText } from '../../base/text/match.ts';
import {
  getOwnedUnits,
  hasSameLines,
  isNested,
  joinUnits,
  needsOwner,
  parseDoc,
  type ParsedDoc,
  type TextUnit,
} from '../../base/text/units.ts';
import { mapToBaseLines } from './additions.ts';
import type { FileTrack } from './rows.ts';

/** For each line of a text, the other file that it moves to. */
type Destinations = (FileTrack | undefined)[];
/** Maps the text of each line that the steward added to the file that it is in. */
function indexAddedLines(tracks: readonly FileTrack[]): Map<string, FileTrack> {
  const addedLines = new Map<string, FileTrack>();
  for (const track of tracks) {
    const { base, work, approved } = track.texts;
    if (approved === undefined || approved === base || (work === undefined && base !== undefined)) continue;
    const doc = parseDoc(approved);
    const { from } = compareDocs(parseDoc(base ?? ''), doc);
    for (const unit of doc.units)
      if (from[unit.index] === -1 && /[\p{L}\p{N}]/u.test(unit.text)) addedLines.set(unit.text, track);
  }
  return addedLines;
}

function findBaseDestinations(track: FileTrack, base: ParsedDoc, addedLines: Map<string, FileTrack>): Destinations {
  const { to } = compareDocs(base, parseDoc(track.texts.approved ?? ''));
  const findDestination = (unit: TextUnit): FileTrack | undefined => {
    const isDistinct = to[unit.index] === -1 && !needsOwner(unit) && getUnitsByText(base).get(unit.text)?.length === 1;
    const other = isDistinct ? addedLines.get(unit.text) : undefined;
    return other === track ? undefined : other;
  };
  const destinations: Destinations = [];
  for (const unit of base.units) {
    const own = findDestination(unit);
    // Two files can have a heading in common by chance.
    const hasOwnLines =
      !unit.level ||
      !getChildrenByOwner(base).has(unit) ||
      (own && getOwnedUnits(base, unit).some((line) => addedLines.get(line.text) === own));
    const withOwner = to[unit.index] === -1 ? destinations[unit.owner?.index ?? -1] : undefined;
    destinations.push((hasOwnLines ? own : undefined) ?? withOwner);
  }
  return destinations;
}

/** `oldLines` has each workspace line's index in the base. A new line moves with its owner. */
function findWorkDestinations(
  base: ParsedDoc,
  work: ParsedDoc,
  oldLines: number[],
  destinations: Destinations,
): Destinations {
  const workDestinations: Destinations = [];
  for (const unit of work.units) {
    const { index, owner } = unit;
    const old = base.units[assertDefined(oldLines[index])];
    const hasSameOwner = old && (old.owner?.index ?? -1) === (oldLines[owner?.index ?? -1] ?? -1);
    // If the steward moved an entry alone, it moves wherever the agent has put it since.
    const movesAlone = old && destinations[old.index] && !destinations[old.owner?.index ?? -1];
    const followsOldLine = old && !isNested(unit) && (hasSameOwner || old.level || movesAlone);
    workDestinations.push(followsOldLine ? destinations[old.index] : workDestinations[owner?.index ?? -1]);
  }
  return workDestinations;
}

/** A file's title is not copied with the lines under it. */
const getSectionHeading = (heading: TextUnit | undefined): TextUnit | undefined =>
  heading && heading.level > 1 ? heading : undefined;

/** The moved lines, with one copy of each of their headings that stays in the old file. */
function renderMovedText(units: readonly TextUnit[], getHeading: (unit: TextUnit) => TextUnit | undefined): string {
  const moved = new Set<TextUnit | undefined>(units);
  const topmost = (unit: TextUnit): TextUnit => (moved.has(unit.owner) ? topmost(assertDefined(unit.owner)) : unit);
  const entries = groupBy(
    units.filter((unit) => !topmost(unit).level),
    (unit) => getHeading(topmost(unit)),
  );
  const copied = new Set<TextUnit | undefined>();
  function copyHeading(heading: TextUnit | undefined): TextUnit[] {
    if (copied.has(heading)) return [];
    copied.add(heading);
    const above = heading ? [...copyHeading(getSectionHeading(heading.parent)), heading] : [];
    return [...above, ...(entries.get(heading) ?? [])];
  }
  return joinUnits(
    units.flatMap((unit) => [...copyHeading(getHeading(topmost(unit))), ...(topmost(unit).level ? [unit] : [])]),
  );
}

function renderUnmoved({ bom, units, tail }: ParsedDoc, destinations: Destinations): string {
  return bom + units.map((unit) => (destinations[unit.index] ? '' : unit.gap + unit.raw + unit.ending)).join('') + tail;
}

const withAppended = (text = '', moved: string): string => (text === '' ? moved : `${text.trimEnd()}\n\n${moved}`);

export function followMovedSections(tracks: readonly FileTrack[]): readonly FileTrack[] {
  const editedByBoth = tracks.filter(
    ({ texts: { base, work, approved } }) =>
      base !== undefined && work !== undefined && work !== base && approved !== base,
  );
  const addedLines = editedByBoth.length > 0 ? indexAddedLines(tracks) : new Map<string, FileTrack>();
  if (addedLines.size === 0) return tracks;

  const remainingTexts = new Map<FileTrack, FileTrack['texts']>();
  const parts: { from: FileTrack; to: FileTrack; base: string; work: string }[] = [];
  for (const track of editedByBoth) {
    const [base, work] = [parseDoc(assertDefined(track.texts.base)), parseDoc(assertDefined(track.texts.work))];
    const destinations = findBaseDestinations(track, base, addedLines);
    const oldLines = mapToBaseLines(compareDocs(base, work));
    const workDestinations = findWorkDestinations(base, work, oldLines, destinations);
    const getBaseUnit = (unit: TextUnit | undefined): TextUnit | undefined =>
      base.units[oldLines[unit?.index ?? -1] ?? -1];
    const followed = new Set(destinations.filter((each) => each !== undefined));
    for (const to of followed) {
      const moved = base.units.filter(({ index }) => destinations[index] === to);
      const headings = new Set(moved.map(({ parent }) => getSectionHeading(parent)));
      // If the agent moved an entry under another heading, keep that move when the heading is in the new file too.
      const getHeading = (unit: TextUnit): TextUnit | undefined => {
        const chosen = getBaseUnit(unit.parent);
        const goesAlong = (chosen || !unit.parent) && !unit.level && headings.has(getSectionHeading(chosen));
        return getSectionHeading(goesAlong ? chosen : getBaseUnit(unit)?.parent);
      };
      const movedBase = renderMovedText(moved, ({ parent }) => getSectionHeading(parent));
      const movedWork = work.units.filter(({ index }) => workDestinations[index] === to);
      parts.push({ from: track, to, base: movedBase, work: renderMovedText(movedWork, getHeading) });
    }
    if (followed.size === 0) continue;
    const remaining = { base: renderUnmoved(base, destinations), work: renderUnmoved(work, workDestinations) };
    remainingTexts.set(track, { ...track.texts, ...remaining });
  }

  return tracks.map((track) => {
    const incoming = parts.filter(({ to, base, work }) => to === track && !hasSameLines(base, work));
    if (incoming.length === 0 && !remainingTexts.has(track)) return track;
    const texts = incoming.reduce(
      (now, { base, work }) => ({ ...now, base: withAppended(now.base, base), work: withAppended(now.work, work) }),
      remainingTexts.get(track) ?? track.texts,
    );
    return { ...track, texts, origins: [track, ...incoming.map(({ from }) => from)] };
  });
}
