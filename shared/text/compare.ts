import { sure } from '../errors.ts';
import { oncePer } from '../memoised.ts';
import { align, heaviestRun, type Alignable, type Alignment, type Pair } from './align.ts';
import { LIST_MARKER } from './markdown.ts';
import { fieldName, type Doc, type Unit } from './units.ts';
import { likeness, wordsOf } from './words.ts';

/** What one side did to a text. All indexes are of units; maps go from the old text to the new. */
export interface Comparison extends Alignment {
  readonly reworded: ReadonlyMap<number, number>;
  /** The rewordings that stand where their old line stood. */
  readonly inPlace: ReadonlyMap<number, number>;
  /** List items that gave way to one with other words. That may be a rewording, or two unrelated edits. */
  readonly swapped: ReadonlyMap<number, number>;
}

const ALIKE_NEARBY = 0.5;
const ALIKE_ELSEWHERE = 0.7;
/** Beyond this many pairs, a removed line is compared only with the additions about as far through the file. */
const MOST_PAIRS = 100_000;

interface Stray {
  readonly unit: Unit;
  readonly words: ReadonlySet<string>;
  /** How many lines that stayed in place stand above it. The same number on both sides is the same place. */
  readonly place: number;
}

function straysOf(doc: Doc, partners: readonly number[], isMoved: (index: number) => boolean): Stray[] {
  let place = 0;
  return doc.units.flatMap((unit) => {
    if (partners[unit.index] === -1) return [{ unit, words: wordsOf(unit.text), place }];
    if (!isMoved(unit.index)) place++;
    return [];
  });
}

/** How likely it is that one line is a rewording of the other; 0 for not at all. */
function score(old: Stray, next: Stray): number {
  if (Boolean(old.unit.level) !== Boolean(next.unit.level)) return 0;
  const samePlace = old.place === next.place;
  const sameSection = !old.unit.level && old.unit.under === next.unit.under;
  const field = fieldName(old.unit.text);
  if (field && !sameSection) return 0;
  const sameField = field !== undefined && samePlace && field === fieldName(next.unit.text);
  const alike = Math.max(likeness(old.words, next.words), sameField ? ALIKE_NEARBY : 0);
  if (old.unit.level && !samePlace) return 0;
  return alike >= (samePlace || sameSection ? ALIKE_NEARBY : ALIKE_ELSEWHERE) ? alike + (samePlace ? 0.1 : 0) : 0;
}

function pairUp(removed: readonly Stray[], added: readonly Stray[]): [old: Stray, next: Stray][] {
  const reach = Math.ceil(MOST_PAIRS / removed.length);
  const candidates = removed.flatMap((old, rank) => {
    const middle = Math.floor((rank / removed.length) * added.length);
    return added.slice(Math.max(0, middle - reach), middle + reach).flatMap((next) => {
      const value = score(old, next);
      return value > 0 ? [{ old, next, value }] : [];
    });
  });
  const taken = new Set<Stray>();
  const pairs: [Stray, Stray][] = [];
  for (const { old, next } of candidates.toSorted((a, b) => b.value - a.value)) {
    if (taken.has(old) || taken.has(next)) continue;
    taken.add(old).add(next);
    pairs.push([old, next]);
  }
  return pairs;
}

const kindOf = ({ text, level }: Unit): string =>
  level
    ? 'heading'
    : text.includes('\n')
      ? 'fence'
      : LIST_MARKER.test(text) || text.startsWith('|')
        ? 'item'
        : /\p{L}/u.test(text)
          ? 'prose'
          : 'other';

/** Lines that stand alone where one of their kind stood, and headings over the very lines that the old one had. */
function replacements(before: Doc, removed: readonly Stray[], added: readonly Stray[]): [old: Stray, next: Stray][] {
  const byPlace = (strays: readonly Stray[]): Map<number, { last: Stray; count: number }> => {
    const places = new Map<number, { last: Stray; count: number }>();
    for (const last of strays) places.set(last.place, { last, count: (places.get(last.place)?.count ?? 0) + 1 });
    return places;
  };
  const arrivals = byPlace(added);
  return [...byPlace(removed)].flatMap(([place, old]): [Stray, Stray][] => {
    const next = arrivals.get(place);
    const { unit } = old.last;
    if (!next || kindOf(unit) !== kindOf(next.last.unit) || kindOf(unit) === 'other') return [];
    const fits = unit.level ? before.units[unit.index + 1]?.level === 0 : old.count === 1 && next.count === 1;
    return fits ? [[old.last, next.last]] : [];
  });
}

function comparisonOf(before: Doc, after: Doc, loose?: (line: Alignable) => boolean): Comparison {
  const alignment = align(before.units, after.units, loose);
  const { to, from, moved } = alignment;
  const removed = straysOf(before, to, (i) => moved.has(i));
  const added = straysOf(after, from, (j) => moved.has(sure(from[j])));
  const alike = pairUp(removed, added);
  const paired = new Set(alike.flat());
  const replaced = replacements(before, removed, added).filter((pair) => !pair.some((stray) => paired.has(stray)));
  const isItem = ([old]: [Stray, Stray]): boolean => kindOf(old.unit) === 'item';

  const pairs = [...alike, ...replaced.filter((pair) => !isItem(pair))].toSorted(
    ([a], [b]) => a.unit.index - b.unit.index,
  );
  const indexes = ([old, next]: [Stray, Stray]): Pair => [old.unit.index, next.unit.index];
  const inPlace = heaviestRun(pairs.filter(([old, next]) => old.place === next.place).map(indexes), () => 1);
  return {
    ...alignment,
    reworded: new Map(pairs.map(indexes)),
    inPlace: new Map(inPlace),
    swapped: new Map(replaced.filter(isItem).map(indexes)),
  };
}

const compared = oncePer((before: Doc) => oncePer((after: Doc) => comparisonOf(before, after)));

export const compare = (before: Doc, after: Doc, loose?: (line: Alignable) => boolean): Comparison =>
  loose ? comparisonOf(before, after, loose) : compared(before)(after);

/** Where the other side also put something else in a swapped item's place, both reworded it. */
export function meeting(own: Comparison, other: Comparison): Comparison {
  const contested = [...own.swapped].filter(([i]) => other.swapped.has(i) || other.reworded.has(i));
  return {
    ...own,
    reworded: new Map([...own.reworded, ...contested]),
    inPlace: new Map([...own.inPlace, ...contested]),
  };
}
