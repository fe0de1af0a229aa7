// When the steward moves text to another file, as "Make it fit" does, the agent's edits to that text follow it. The
// text is moved in the base and in the workspace too, and each file is then merged as usual.
import { sure } from '../../base/errors.ts';
import { groupBy } from '../../base/group-by.ts';
import { compare } from '../../base/text/compare.ts';
import { childrenIn, copiesIn } from '../../base/text/match.ts';
import {
  excerptOf,
  isNested,
  needsOwner,
  parseDoc,
  sameLines,
  sectionOf,
  type Doc,
  type Unit,
} from '../../base/text/units.ts';
import { baseLines } from './additions.ts';
import type { Track } from './merge-files.ts';

/** Maps the text of each line that the steward added to the file that it is in. */
function arrivalsIn(tracks: readonly Track[]): Map<string, Track> {
  const arrivals = new Map<string, Track>();
  for (const track of tracks) {
    const { base, work, approved } = track.texts;
    if (approved === undefined || approved === base || (work === undefined && base !== undefined)) continue;
    const doc = parseDoc(approved);
    const { from } = compare(parseDoc(base ?? ''), doc);
    for (const unit of doc.units)
      if (from[unit.index] === -1 && /[\p{L}\p{N}]/u.test(unit.text)) arrivals.set(unit.text, track);
  }
  return arrivals;
}

/** For each line of the base, the other file that it was moved to. */
function destinationsOf(track: Track, base: Doc, arrivals: ReadonlyMap<string, Track>): (Track | undefined)[] {
  const { to } = compare(base, parseDoc(track.texts.approved ?? ''));
  const arrivedIn = (unit: Unit): Track | undefined => {
    const isDistinct = to[unit.index] === -1 && !needsOwner(unit) && copiesIn(base).get(unit.text)?.length === 1;
    const other = isDistinct ? arrivals.get(unit.text) : undefined;
    return other === track ? undefined : other;
  };
  const destinations: (Track | undefined)[] = [];
  for (const unit of base.units) {
    const own = arrivedIn(unit);
    // Two files can have a heading in common by chance.
    const hasOwnLines =
      !unit.level ||
      !childrenIn(base).has(unit) ||
      (own && sectionOf(base, unit).some((line) => arrivals.get(line.text) === own));
    const withOwner = to[unit.index] === -1 ? destinations[unit.owner?.index ?? -1] : undefined;
    destinations.push((hasOwnLines ? own : undefined) ?? withOwner);
  }
  return destinations;
}

/** For each workspace line, the file that it moves to and its index in the base. A new line moves with its owner. */
function followersIn(
  base: Doc,
  work: Doc,
  destinations: readonly (Track | undefined)[],
): [(Track | undefined)[], number[]] {
  const oldLines = baseLines(compare(base, work));
  const followers: (Track | undefined)[] = [];
  for (const unit of work.units) {
    const { index, owner } = unit;
    const old = base.units[sure(oldLines[index])];
    const hasSameOwner = old && (old.owner?.index ?? -1) === (oldLines[owner?.index ?? -1] ?? -1);
    // If the steward moved an entry alone, it moves wherever the agent has put it since.
    const movesAlone = old && destinations[old.index] && !destinations[old.owner?.index ?? -1];
    const goesAsOld = old && !isNested(unit) && (hasSameOwner || old.level || movesAlone);
    followers.push(goesAsOld ? destinations[old.index] : followers[owner?.index ?? -1]);
  }
  return [followers, oldLines];
}

/** A file's title is not copied with the lines under it. */
const sectionHeading = (heading: Unit | undefined): Unit | undefined =>
  heading && heading.level > 1 ? heading : undefined;

/** The moved lines, with one copy of each of their headings that stays in the old file. */
function movedText(units: readonly Unit[], headingOf: (unit: Unit) => Unit | undefined): string {
  const moved = new Set<Unit | undefined>(units);
  const topmost = (unit: Unit): Unit => (moved.has(unit.owner) ? topmost(sure(unit.owner)) : unit);
  const entries = groupBy(
    units.filter((unit) => !topmost(unit).level),
    (unit) => headingOf(topmost(unit)),
  );
  const copied = new Set<Unit | undefined>();
  function copyOf(heading: Unit | undefined): Unit[] {
    if (copied.has(heading)) return [];
    copied.add(heading);
    const above = heading ? [...copyOf(sectionHeading(heading.parent)), heading] : [];
    return [...above, ...(entries.get(heading) ?? [])];
  }
  return excerptOf(
    units.flatMap((unit) => [...copyOf(headingOf(topmost(unit))), ...(topmost(unit).level ? [unit] : [])]),
  );
}

function without({ bom, units, tail }: Doc, isMoved: (unit: Unit) => boolean): string {
  return bom + units.map((unit) => (isMoved(unit) ? '' : unit.gap + unit.raw + unit.ending)).join('') + tail;
}

const withAppended = (text = '', moved: string): string => (text === '' ? moved : `${text.trimEnd()}\n\n${moved}`);

export function followingMoves(tracks: readonly Track[]): readonly Track[] {
  const editedByBoth = tracks.filter(
    ({ texts: { base, work, approved } }) =>
      base !== undefined && work !== undefined && work !== base && approved !== base,
  );
  const arrivals = editedByBoth.length > 0 ? arrivalsIn(tracks) : new Map<string, Track>();
  if (arrivals.size === 0) return tracks;

  const left = new Map<Track, Track['texts']>();
  const parts: { from: Track; to: Track; base: string; work: string }[] = [];
  for (const track of editedByBoth) {
    const [base, work] = [parseDoc(sure(track.texts.base)), parseDoc(sure(track.texts.work))];
    const destinations = destinationsOf(track, base, arrivals);
    const [followers, oldLines] = followersIn(base, work, destinations);
    const oldLineOf = (unit: Unit | undefined): Unit | undefined => base.units[oldLines[unit?.index ?? -1] ?? -1];
    const followed = new Set<Track | undefined>();
    for (const to of new Set(destinations.flatMap((each) => each ?? []))) {
      const moved = base.units.filter(({ index }) => destinations[index] === to);
      const headings = new Set(moved.map(({ parent }) => sectionHeading(parent)));
      // If the agent moved an entry under another heading, keep that move when the heading is in the new file too.
      const headingOf = (unit: Unit): Unit | undefined => {
        const chosen = oldLineOf(unit.parent);
        const goesAlong = (chosen || !unit.parent) && !unit.level && headings.has(sectionHeading(chosen));
        return sectionHeading(goesAlong ? chosen : oldLineOf(unit)?.parent);
      };
      const part = {
        from: track,
        to,
        base: movedText(moved, ({ parent }) => sectionHeading(parent)),
        work: movedText(
          work.units.filter(({ index }) => followers[index] === to),
          headingOf,
        ),
      };
      parts.push(part);
      followed.add(to);
    }
    if (followed.size > 0)
      left.set(track, {
        ...track.texts,
        base: without(base, ({ index }) => followed.has(destinations[index])),
        work: without(work, ({ index }) => followed.has(followers[index])),
      });
  }

  return tracks.map((track) => {
    const arriving = parts.filter(({ to, base, work }) => to === track && !sameLines(base, work));
    if (arriving.length === 0 && !left.has(track)) return track;
    const texts = arriving.reduce(
      (now, { base, work }) => ({ ...now, base: withAppended(now.base, base), work: withAppended(now.work, work) }),
      left.get(track) ?? track.texts,
    );
    return { ...track, texts, origins: [track, ...arriving.map(({ from }) => from)] };
  });
}
