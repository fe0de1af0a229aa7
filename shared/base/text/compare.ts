import { groupBy } from '../collections.ts';
import { assertDefined } from '../errors.ts';
import { memoize, memoizeWeak } from '../memoize.ts';
import { findHeaviestRun, type Alignment, type IndexPair } from './align.ts';
import { getChildren, getChildrenByOwner, getUnitsByText, MAX_PHRASE_LENGTH, UnitMatcher } from './match.ts';
import { getFieldName, isNested, measureUnits, needsOwner, type ParsedDoc, type TextUnit } from './units.ts';
import { getWordSet, scoreSimilarity } from './words.ts';

/** How one text differs from another. All indexes are unit indexes, and maps go from the old text to the new. */
export interface DocComparison extends Alignment {
  readonly reworded: ReadonlyMap<number, number>;
  /** The reworded lines that are in the same position as the old line. */
  readonly inPlace: ReadonlyMap<number, number>;
  /** List items replaced by one with different words. This may be a rewording, or two unrelated edits. */
  readonly swapped: ReadonlyMap<number, number>;
}

const MIN_SIMILARITY_NEARBY = 0.5;
const MIN_SIMILARITY_ELSEWHERE = 0.7;
/** Above this many pairs, a removed line is compared only with additions at a similar position in the file. */
const MAX_PAIRS = 100_000;
/** Two unrelated items can share a short sub-item, such as "Done". */
const MIN_DISTINCTIVE_LENGTH = 20;
/** Each pass finds the reworded owners one level further down. */
const MAX_PASSES = 8;

/** A line that the other text does not have. */
interface Unmatched {
  readonly unit: TextUnit;
  /** The number of matched, unmoved lines above it. Lines with the same number in both texts are in the same place. */
  readonly place: number;
}
type UnmatchedPair = readonly [old: Unmatched, next: Unmatched];
/** One method of finding which of the added lines are rewordings of removed ones. */
type PairFinder = (matcher: UnitMatcher, removed: readonly Unmatched[], added: readonly Unmatched[]) => UnmatchedPair[];

const getUnitWords = memoizeWeak((unit: TextUnit) => getWordSet(unit.text));
const getFenceLines = memoizeWeak((fence: TextUnit) => new Set(fence.text.split('\n').slice(1, -1)));

/** The old indexes of the lines that moved. If two lines changed places, the one in `knownMoved` counts as moved. */
function findMoved({ before, pairs }: UnitMatcher, knownMoved: ReadonlySet<number> | undefined): Set<number> {
  const getWeight = ([i]: IndexPair): number =>
    knownMoved?.has(i) ? 1 : assertDefined(before.units[i]).level ? 1_500 : 1_000;
  if (pairs.every(([, j], at) => j > (pairs[at - 1]?.[1] ?? -1))) return new Set();
  const stayed = new Set(findHeaviestRun(pairs, getWeight));
  return new Set(pairs.flatMap((pair) => (stayed.has(pair) ? [] : pair[0])));
}

function findUnmatched(matcher: UnitMatcher, moved: ReadonlySet<number>): [Unmatched[], Unmatched[]] {
  const { before, after, to, from } = matcher;
  const collect = (doc: ParsedDoc, partners: readonly number[], isMoved: (index: number) => boolean): Unmatched[] => {
    let place = 0;
    return doc.units.flatMap((unit) => {
      if (partners[unit.index] === -1) return [{ unit, place }];
      if (!isMoved(unit.index)) place++;
      return [];
    });
  };
  return [collect(before, to, (i) => moved.has(i)), collect(after, from, (j) => moved.has(assertDefined(from[j])))];
}

/** A fenced block that keeps its lines is still the same block, however much it has grown. */
function scoreSharedLines(old: TextUnit, next: TextUnit): number {
  if (old.kind !== 'fence' || next.kind !== 'fence') return 0;
  const [ours, theirs] = [getFenceLines(old), getFenceLines(next)];
  const shared = [...ours].filter((line) => theirs.has(line) && /\p{L}/u.test(line));
  return shared.length > 0 ? MIN_SIMILARITY_NEARBY + (0.4 * shared.length) / Math.min(ours.size, theirs.size) : 0;
}

/** How likely it is that one line is a rewording of the other. 0 means that it is not. */
function scoreRewording(matcher: UnitMatcher, old: Unmatched, next: Unmatched): number {
  const [ours, theirs] = [old.unit, next.unit];
  const isSpecial = ({ kind }: TextUnit): boolean => kind === 'heading' || kind === 'fence' || kind === 'table';
  if (ours.kind !== theirs.kind && (isSpecial(ours) || isSpecial(theirs))) return 0;
  const samePlace = old.place === next.place;
  if (ours.text === theirs.text || (ours.level && !samePlace)) return 0;
  const sameOwner = matcher.haveSameOwner(ours, theirs);
  const field = getFieldName(ours.text.trimStart());
  // Fields, sub-items and the headers of tables look alike all over a file.
  const isGeneric = field !== undefined || ours.kind === 'table' || (isNested(ours) && isNested(theirs));
  if (!sameOwner && isGeneric) return 0;
  const sameField = field !== undefined && samePlace && field === getFieldName(theirs.text.trimStart());
  const similarity = Math.max(
    scoreSimilarity(getUnitWords(ours), getUnitWords(theirs)),
    scoreSharedLines(ours, theirs),
    sameField ? MIN_SIMILARITY_NEARBY : 0,
  );
  const threshold = samePlace || sameOwner ? MIN_SIMILARITY_NEARBY : MIN_SIMILARITY_ELSEWHERE;
  return similarity >= threshold ? similarity + (samePlace ? 0.1 : 0) : 0;
}

const pairBySimilarity: PairFinder = (matcher, removed, added) => {
  const window = Math.ceil(MAX_PAIRS / removed.length);
  const candidates = removed.flatMap((old, rank) => {
    const middle = Math.floor((rank / removed.length) * added.length);
    return added.slice(Math.max(0, middle - window), middle + window).flatMap((next) => {
      const value = scoreRewording(matcher, old, next);
      return value > 0 ? [{ old, next, value }] : [];
    });
  });
  const taken = new Set<Unmatched>();
  const pairs: UnmatchedPair[] = [];
  for (const { old, next } of candidates.toSorted((a, b) => b.value - a.value)) {
    if (taken.has(old) || taken.has(next)) continue;
    taken.add(old).add(next);
    pairs.push([old, next]);
  }
  return pairs;
};

/** The copy of a sub-item in the other text, if it is not a field and occurs exactly once in each text. */
function findUniqueCopy({ text }: TextUnit, doc: ParsedDoc, other: ParsedDoc): TextUnit | undefined {
  const [own, copies] = [getUnitsByText(doc).get(text), getUnitsByText(other).get(text)];
  return own?.length === 1 && copies?.length === 1 && !getFieldName(text.trimStart()) ? copies[0] : undefined;
}

/** Whether a phrase such as "No news" is all that links two sections: both have other lines, and none are similar. */
function shareOnlyStockPhrase({ text }: TextUnit, ours: readonly TextUnit[], theirs: readonly TextUnit[]): boolean {
  const withoutPhrase = (lines: readonly TextUnit[]): TextUnit[] => lines.filter((line) => line.text !== text);
  const [old, next] = [withoutPhrase(ours), withoutPhrase(theirs)];
  const pairs = old.length * next.length;
  if (text.length > MAX_PHRASE_LENGTH || pairs === 0) return false;
  const areSimilar = (a: TextUnit, b: TextUnit): boolean =>
    scoreSimilarity(getUnitWords(a), getUnitWords(b)) >= MIN_SIMILARITY_NEARBY;
  return pairs > MAX_PAIRS || !old.some((a) => next.some((b) => areSimilar(a, b)));
}

/** Pairs a heading, item or table header with the one that now has its children, however different their words are. */
const pairByChildren: PairFinder = ({ before, after, to, from }, removed, added) => {
  const unmatched = new Set<TextUnit | undefined>([...removed, ...added].map(({ unit }) => unit));
  /** Finds the unit in the other text that owns at least half of this unit's remaining children. */
  function findOwner(unit: TextUnit, doc: ParsedDoc, other: ParsedDoc, partners: number[]): TextUnit | undefined {
    const remaining = getChildren(doc, unit).flatMap(
      (child) => other.units[assertDefined(partners[child.index])] ?? findUniqueCopy(child, doc, other) ?? [],
    );
    if (unit.kind === 'item' && measureUnits(remaining) < MIN_DISTINCTIVE_LENGTH) return undefined;
    const byOwner = [...groupBy(remaining, ({ owner }) => owner)];
    const [match, own = []] =
      byOwner.find(([owner, lines]) => unmatched.has(owner) && lines.length * 2 >= remaining.length) ?? [];
    const sections = [getChildren(doc, unit), getChildren(other, match)] as const;
    const isCoincidence = unit.level && own.length === 1 && shareOnlyStockPhrase(assertDefined(own[0]), ...sections);
    return isCoincidence ? undefined : match;
  }
  const findOldOwner = memoize((unit: TextUnit) => findOwner(unit, after, before, from));
  const addedLookup = new Map<TextUnit | undefined, Unmatched>(added.map((next) => [next.unit, next]));
  return removed.flatMap((old): UnmatchedPair[] => {
    const next = addedLookup.get(findOwner(old.unit, before, after, to));
    return next?.unit.kind === old.unit.kind && findOldOwner(next.unit) === old.unit ? [[old, next]] : [];
  });
};

/** Pairs a new heading with the old one in its place, if the old heading had every line that the new one has. */
const pairByRepeatedLines: PairFinder = ({ before, after }, removed, added) => {
  const oldHeadings = removed.filter(({ unit }) => unit.level);
  const headings = groupBy(oldHeadings, ({ place }) => place);
  return added.flatMap((next): UnmatchedPair[] => {
    const lines = getChildren(after, next.unit);
    const candidates = (next.unit.level ? headings.get(next.place) : undefined) ?? [];
    const at = candidates.findIndex(({ unit }) => {
      const oldTexts = new Set(getChildren(before, unit).map(({ text }) => text));
      return lines.every((line) => oldTexts.has(line.text) && !needsOwner(line));
    });
    return at === -1 ? [] : candidates.splice(at, 1).map((old) => [old, next]);
  });
};

/** Pairs reworded owners, so that the lines under them can be matched. Returns whether it found any. */
function pairOwners(matcher: UnitMatcher): boolean {
  const { before, after, rewordedOwners, rewordings } = matcher;
  const [allRemoved, allAdded] = findUnmatched(matcher, findMoved(matcher, undefined));
  const removed = allRemoved.filter(
    ({ unit }) => getChildrenByOwner(before).has(unit) && !rewordedOwners.has(unit.index),
  );
  const added = allAdded.filter(({ unit }) => getChildrenByOwner(after).has(unit) && !rewordings.has(unit.index));
  // The most reliable method runs first. Its results help the others in the next pass.
  for (const find of [pairByChildren, pairBySimilarity, pairByRepeatedLines]) {
    const pairs = find(matcher, removed, added);
    for (const [old, next] of pairs) matcher.addRewordedOwner(old.unit, next.unit);
    if (pairs.length > 0) return true;
  }
  return false;
}

const isItemOrRow = ({ kind }: TextUnit): boolean => kind === 'item' || kind === 'row';

/** Pairs a removed line with an added line of the same kind, if they are the only changes in that place. */
const findReplacements: PairFinder = (matcher, removed, added) => {
  const addedLookup = groupBy(added, ({ place }) => place);
  return [...groupBy(removed, ({ place }) => place)].flatMap(([place, [old, ...others]]): UnmatchedPair[] => {
    const [next, ...more] = addedLookup.get(place) ?? [];
    if (!old || !next || others.length + more.length > 0 || old.unit.kind !== next.unit.kind) return [];
    const hasWords = [old, next].every(({ unit }) => /\p{L}/u.test(unit.text));
    const isReplaced = hasWords && old.unit.text !== next.unit.text && matcher.haveSameOwner(old.unit, next.unit);
    return isReplaced ? [[old, next]] : [];
  });
};

function matchDocs(before: ParsedDoc, after: ParsedDoc): UnitMatcher {
  const matcher = new UnitMatcher(before, after);
  const hasUnmatched = (): boolean => matcher.to.includes(-1) && matcher.from.includes(-1);
  for (let pass = 0; pass < MAX_PASSES && hasUnmatched(); pass++)
    if (!pairOwners(matcher) && !matcher.matchInPlace()) break;
  if (hasUnmatched()) matcher.dropStockPhrases();
  return matcher;
}

function buildComparison(before: ParsedDoc, after: ParsedDoc, knownMoved?: ReadonlySet<number>): DocComparison {
  if (before === after) {
    const same = [...before.units.keys()];
    return { to: same, from: same, moved: new Set(), reworded: new Map(), inPlace: new Map(), swapped: new Map() };
  }
  const matcher = matchDocs(before, after);
  const moved = findMoved(matcher, knownMoved);
  const [removed, added] = findUnmatched(matcher, moved);
  const addedLookup = new Map<number | undefined, Unmatched>(added.map((next) => [next.unit.index, next]));
  const pairs = removed.flatMap((old): UnmatchedPair[] => {
    const next = addedLookup.get(matcher.rewordedOwners.get(old.unit.index));
    return next ? [[old, next]] : [];
  });
  const filterUnpaired = (unmatched: readonly Unmatched[]): Unmatched[] => {
    const paired = new Set(pairs.flat());
    return unmatched.filter((line) => !paired.has(line));
  };
  for (const pair of pairBySimilarity(matcher, filterUnpaired(removed), filterUnpaired(added))) pairs.push(pair);
  const unpaired = new Set([...filterUnpaired(removed), ...filterUnpaired(added)]);
  const replaced = findReplacements(matcher, removed, added).filter((pair) => pair.every((line) => unpaired.has(line)));

  const reworded = [...pairs, ...replaced.filter(([old]) => !isItemOrRow(old.unit))].toSorted(
    ([a], [b]) => a.unit.index - b.unit.index,
  );
  const indexes = ([old, next]: UnmatchedPair): IndexPair => [old.unit.index, next.unit.index];
  return {
    to: matcher.to,
    from: matcher.from,
    moved,
    reworded: new Map(reworded.map(indexes)),
    inPlace: new Map(findHeaviestRun(reworded.filter(([old, next]) => old.place === next.place).map(indexes), () => 1)),
    swapped: new Map(replaced.filter(([old]) => isItemOrRow(old.unit)).map(indexes)),
  };
}

const getCachedComparison = memoizeWeak((before: ParsedDoc) =>
  memoizeWeak((after: ParsedDoc) => buildComparison(before, after)),
);

/** `knownMoved` has the old indexes of lines that are known to have moved. It decides ambiguous cases. */
export const compareDocs = (before: ParsedDoc, after: ParsedDoc, knownMoved?: ReadonlySet<number>): DocComparison =>
  knownMoved?.size ? buildComparison(before, after, knownMoved) : getCachedComparison(before)(after);

/** If both sides of a merge replaced the same list item, this counts as a rewording by both. */
export function withContestedSwaps(own: DocComparison, other: DocComparison): DocComparison {
  const contested = [...own.swapped].filter(([i]) => other.swapped.has(i) || other.reworded.has(i));
  return {
    ...own,
    reworded: new Map([...own.reworded, ...contested]),
    inPlace: new Map([...own.inPlace, ...contested]),
  };
}
