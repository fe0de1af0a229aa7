import { sure } from '../errors.ts';
import { groupBy } from '../group-by.ts';
import { memoised, oncePer } from '../memoize.ts';
import { heaviestRun, type Alignment, type Pair } from './align.ts';
import { childrenIn, copiesIn, getChildren, Matcher, MAX_PHRASE_LENGTH } from './match.ts';
import { fieldName, isNested, needsOwner, sizeOf, type Doc, type Unit } from './units.ts';
import { likeness, wordsOf } from './words.ts';

/** How one text differs from another. All indexes are unit indexes, and maps go from the old text to the new. */
export interface Comparison extends Alignment {
  readonly reworded: ReadonlyMap<number, number>;
  /** The reworded lines that are in the same position as the old line. */
  readonly inPlace: ReadonlyMap<number, number>;
  /** List items replaced by one with different words. This may be a rewording, or two unrelated edits. */
  readonly swapped: ReadonlyMap<number, number>;
}

const ALIKE_NEARBY = 0.5;
const ALIKE_ELSEWHERE = 0.7;
/** Above this many pairs, a removed line is compared only with additions at a similar position in the file. */
const MOST_PAIRS = 100_000;
/** Two unrelated items can share a short sub-item, such as "Done". */
const TELLING_LENGTH = 20;
/** Each pass finds the reworded owners one level further down. */
const MAX_PASSES = 8;

/** A line that the other text does not have. */
interface Stray {
  readonly unit: Unit;
  /** The number of matched, unmoved lines above it. Lines with the same number in both texts are in the same place. */
  readonly place: number;
}
type StrayPair = readonly [old: Stray, next: Stray];

const wordsIn = oncePer((unit: Unit) => wordsOf(unit.text));
const linesIn = oncePer((fence: Unit) => new Set(fence.text.split('\n').slice(1, -1)));

/** The old indexes of the lines that moved. If two lines swapped, the one in `loose` counts as the one that moved. */
function movedIn({ before, pairs }: Matcher, loose: ReadonlySet<number> | undefined): Set<number> {
  const weightOf = ([i]: Pair): number => (loose?.has(i) ? 1 : sure(before.units[i]).level ? 1_500 : 1_000);
  if (pairs.every(([, j], at) => j > (pairs[at - 1]?.[1] ?? -1))) return new Set();
  const stayed = new Set(heaviestRun(pairs, weightOf));
  return new Set(pairs.flatMap((pair) => (stayed.has(pair) ? [] : pair[0])));
}

function straysIn({ before, after, to, from }: Matcher, moved: ReadonlySet<number>): [Stray[], Stray[]] {
  const straysOf = (doc: Doc, partners: readonly number[], isMoved: (index: number) => boolean): Stray[] => {
    let place = 0;
    return doc.units.flatMap((unit) => {
      if (partners[unit.index] === -1) return [{ unit, place }];
      if (!isMoved(unit.index)) place++;
      return [];
    });
  };
  return [straysOf(before, to, (i) => moved.has(i)), straysOf(after, from, (j) => moved.has(sure(from[j])))];
}

/** A fenced block that keeps its lines is still the same block, however much it has grown. */
function sharedLines(old: Unit, next: Unit): number {
  if (old.kind !== 'fence' || next.kind !== 'fence') return 0;
  const [ours, theirs] = [linesIn(old), linesIn(next)];
  const shared = [...ours].filter((line) => theirs.has(line) && /\p{L}/u.test(line));
  return shared.length > 0 ? ALIKE_NEARBY + (0.4 * shared.length) / Math.min(ours.size, theirs.size) : 0;
}

/** How likely it is that one line is a rewording of the other. 0 means that it is not. */
function score(matcher: Matcher, old: Stray, next: Stray): number {
  const [ours, theirs] = [old.unit, next.unit];
  const isSpecial = ({ kind }: Unit): boolean => kind === 'heading' || kind === 'fence' || kind === 'table';
  if (ours.kind !== theirs.kind && (isSpecial(ours) || isSpecial(theirs))) return 0;
  const samePlace = old.place === next.place;
  if (ours.text === theirs.text || (ours.level && !samePlace)) return 0;
  const sameOwner = matcher.haveSameOwner(ours, theirs);
  const field = fieldName(ours.text.trimStart());
  if (!sameOwner && (field !== undefined || (isNested(ours) && isNested(theirs)))) return 0;
  const sameField = field !== undefined && samePlace && field === fieldName(theirs.text.trimStart());
  const alike = Math.max(
    likeness(wordsIn(ours), wordsIn(theirs)),
    sharedLines(ours, theirs),
    sameField ? ALIKE_NEARBY : 0,
  );
  return alike >= (samePlace || sameOwner ? ALIKE_NEARBY : ALIKE_ELSEWHERE) ? alike + (samePlace ? 0.1 : 0) : 0;
}

function pairUp(matcher: Matcher, removed: readonly Stray[], added: readonly Stray[]): StrayPair[] {
  const reach = Math.ceil(MOST_PAIRS / removed.length);
  const candidates = removed.flatMap((old, rank) => {
    const middle = Math.floor((rank / removed.length) * added.length);
    return added.slice(Math.max(0, middle - reach), middle + reach).flatMap((next) => {
      const value = score(matcher, old, next);
      return value > 0 ? [{ old, next, value }] : [];
    });
  });
  const taken = new Set<Stray>();
  const pairs: StrayPair[] = [];
  for (const { old, next } of candidates.toSorted((a, b) => b.value - a.value)) {
    if (taken.has(old) || taken.has(next)) continue;
    taken.add(old).add(next);
    pairs.push([old, next]);
  }
  return pairs;
}

/** The copy of a sub-item in the other text, if it is not a field and occurs exactly once in each text. */
function distinctCopy({ text }: Unit, doc: Doc, other: Doc): Unit | undefined {
  const [own, copies] = [copiesIn(doc).get(text), copiesIn(other).get(text)];
  return own?.length === 1 && copies?.length === 1 && !fieldName(text.trimStart()) ? copies[0] : undefined;
}

/** Two unrelated sections can share a stock phrase. Both then have other lines, and none of those are similar. */
function shareOnlyAPhrase({ text }: Unit, ours: readonly Unit[], theirs: readonly Unit[]): boolean {
  const othersIn = (lines: readonly Unit[]): Unit[] => lines.filter((line) => line.text !== text);
  const [old, next] = [othersIn(ours), othersIn(theirs)];
  const pairs = old.length * next.length;
  if (text.length > MAX_PHRASE_LENGTH || pairs === 0) return false;
  return pairs > MOST_PAIRS || !old.some((a) => next.some((b) => likeness(wordsIn(a), wordsIn(b)) >= ALIKE_NEARBY));
}

/** Pairs a heading, item or table header with the one that now has its children, however different their words are. */
function overSameLines(matcher: Matcher, removed: readonly Stray[], added: readonly Stray[]): StrayPair[] {
  const { before, after, to, from } = matcher;
  const strays = new Set<Unit | undefined>([...removed, ...added].map(({ unit }) => unit));
  /** Finds the unit in the other text that owns at least half of this unit's remaining children. */
  const heirIn = (doc: Doc, other: Doc, partners: readonly number[]): ((unit: Unit) => Unit | undefined) =>
    memoised((unit) => {
      const kept = getChildren(doc, unit).flatMap(
        (child) => other.units[sure(partners[child.index])] ?? distinctCopy(child, doc, other) ?? [],
      );
      if (unit.kind === 'item' && sizeOf(kept) < TELLING_LENGTH) return undefined;
      const [heir, own = []] =
        [...groupBy(kept, ({ owner }) => owner)].find(
          ([owner, lines]) => strays.has(owner) && lines.length * 2 >= kept.length,
        ) ?? [];
      const sections = [getChildren(doc, unit), getChildren(other, heir)] as const;
      return unit.level && own.length === 1 && shareOnlyAPhrase(sure(own[0]), ...sections) ? undefined : heir;
    });
  const [heirOf, sourceOf] = [heirIn(before, after, to), heirIn(after, before, from)];
  const arrivals = new Map<Unit | undefined, Stray>(added.map((next) => [next.unit, next]));
  return removed.flatMap((old): StrayPair[] => {
    const next = arrivals.get(heirOf(old.unit));
    return next?.unit.kind === old.unit.kind && sourceOf(next.unit) === old.unit ? [[old, next]] : [];
  });
}

/** Pairs a new heading with the old one in the same place, if it has only repeated lines that the old one also had. */
function overRepeatedLines(
  { before, after }: Matcher,
  removed: readonly Stray[],
  added: readonly Stray[],
): StrayPair[] {
  const headings = groupBy(
    removed.filter(({ unit }) => unit.level),
    ({ place }) => place,
  );
  return added.flatMap((next): StrayPair[] => {
    const lines = getChildren(after, next.unit);
    const candidates = (next.unit.level ? headings.get(next.place) : undefined) ?? [];
    const at = candidates.findIndex(({ unit }) => {
      const had = new Set(getChildren(before, unit).map(({ text }) => text));
      return lines.every((line) => had.has(line.text) && !needsOwner(line));
    });
    return at === -1 ? [] : candidates.splice(at, 1).map((old) => [old, next]);
  });
}

/** Pairs reworded owners, so that the lines under them can be matched. Returns whether it found any. */
function pairOwners(matcher: Matcher): boolean {
  const { before, after, rewordedOwners, rewordings } = matcher;
  const [gone, come] = straysIn(matcher, movedIn(matcher, undefined));
  const removed = gone.filter(({ unit }) => childrenIn(before).has(unit) && !rewordedOwners.has(unit.index));
  const added = come.filter(({ unit }) => childrenIn(after).has(unit) && !rewordings.has(unit.index));
  // The most reliable method runs first. Its results help the others in the next pass.
  for (const find of [overSameLines, pairUp, overRepeatedLines]) {
    const pairs = find(matcher, removed, added);
    for (const [old, next] of pairs) matcher.addRewordedOwner(old.unit, next.unit);
    if (pairs.length > 0) return true;
  }
  return false;
}

const isListed = ({ kind }: Unit): boolean => kind === 'item' || kind === 'row';

/** Pairs a removed line with an added line of the same kind, if they are the only changes in that place. */
function replacements(matcher: Matcher, removed: readonly Stray[], added: readonly Stray[]): StrayPair[] {
  const arrivals = groupBy(added, ({ place }) => place);
  return [...groupBy(removed, ({ place }) => place)].flatMap(([place, [old, ...others]]): StrayPair[] => {
    const [next, ...more] = arrivals.get(place) ?? [];
    if (!old || !next || others.length + more.length > 0 || old.unit.kind !== next.unit.kind) return [];
    const hasWords = [old, next].every(({ unit }) => /\p{L}/u.test(unit.text));
    return hasWords && old.unit.text !== next.unit.text && matcher.haveSameOwner(old.unit, next.unit)
      ? [[old, next]]
      : [];
  });
}

function matched(before: Doc, after: Doc): Matcher {
  const matcher = new Matcher(before, after);
  const hasStrays = (): boolean => matcher.to.includes(-1) && matcher.from.includes(-1);
  for (let pass = 0; pass < MAX_PASSES && hasStrays(); pass++)
    if (!pairOwners(matcher) && !matcher.matchInPlace()) break;
  if (hasStrays()) matcher.dropStockPhrases();
  return matcher;
}

function comparisonOf(before: Doc, after: Doc, loose?: ReadonlySet<number>): Comparison {
  if (before === after) {
    const same = [...before.units.keys()];
    return { to: same, from: same, moved: new Set(), reworded: new Map(), inPlace: new Map(), swapped: new Map() };
  }
  const matcher = matched(before, after);
  const moved = movedIn(matcher, loose);
  const [removed, added] = straysIn(matcher, moved);
  const arrivals = new Map<number | undefined, Stray>(added.map((next) => [next.unit.index, next]));
  const pairs = removed.flatMap((old): StrayPair[] => {
    const next = arrivals.get(matcher.rewordedOwners.get(old.unit.index));
    return next ? [[old, next]] : [];
  });
  const unpaired = (strays: readonly Stray[]): Stray[] => {
    const paired = new Set(pairs.flat());
    return strays.filter((stray) => !paired.has(stray));
  };
  for (const pair of pairUp(matcher, unpaired(removed), unpaired(added))) pairs.push(pair);
  const free = new Set([...unpaired(removed), ...unpaired(added)]);
  const replaced = replacements(matcher, removed, added).filter((pair) => pair.every((stray) => free.has(stray)));

  const reworded = [...pairs, ...replaced.filter(([old]) => !isListed(old.unit))].toSorted(
    ([a], [b]) => a.unit.index - b.unit.index,
  );
  const indexes = ([old, next]: StrayPair): Pair => [old.unit.index, next.unit.index];
  return {
    to: matcher.to,
    from: matcher.from,
    moved,
    reworded: new Map(reworded.map(indexes)),
    inPlace: new Map(heaviestRun(reworded.filter(([old, next]) => old.place === next.place).map(indexes), () => 1)),
    swapped: new Map(replaced.filter(([old]) => isListed(old.unit)).map(indexes)),
  };
}

const compared = oncePer((before: Doc) => oncePer((after: Doc) => comparisonOf(before, after)));

/** `loose` has the old indexes of lines that are known to have moved. It decides cases that are ambiguous. */
export const compare = (before: Doc, after: Doc, loose?: ReadonlySet<number>): Comparison =>
  loose?.size ? comparisonOf(before, after, loose) : compared(before)(after);

/** If both sides of a merge replaced the same list item, this counts as a rewording by both. */
export function meeting(own: Comparison, other: Comparison): Comparison {
  const contested = [...own.swapped].filter(([i]) => other.swapped.has(i) || other.reworded.has(i));
  return {
    ...own,
    reworded: new Map([...own.reworded, ...contested]),
    inPlace: new Map([...own.inPlace, ...contested]),
  };
}
