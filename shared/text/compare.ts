import { sure } from '../errors.ts';
import { align, heaviestRun, type Alignable, type Alignment, type Pair } from './align.ts';
import { fieldName, type Doc, type Unit } from './units.ts';
import { likeness, wordsOf } from './words.ts';

/** What one side did to a text. All indexes are of units; maps go from the old text to the new. */
export interface Comparison extends Alignment {
  readonly reworded: ReadonlyMap<number, number>;
  /** The rewordings that stand where their old line stood. */
  readonly inPlace: ReadonlyMap<number, number>;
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
  return pairs.toSorted(([a], [b]) => a.unit.index - b.unit.index);
}

export function compare(before: Doc, after: Doc, loose?: (line: Alignable) => boolean): Comparison {
  const alignment = align(before.units, after.units, loose);
  const { to, from, moved } = alignment;
  const pairs = pairUp(
    straysOf(before, to, (i) => moved.has(i)),
    straysOf(after, from, (j) => moved.has(sure(from[j]))),
  );
  const indexes = ([old, next]: [Stray, Stray]): Pair => [old.unit.index, next.unit.index];
  const inPlace = heaviestRun(pairs.filter(([old, next]) => old.place === next.place).map(indexes), () => 1);
  return { ...alignment, reworded: new Map(pairs.map(indexes)), inPlace: new Map(inPlace) };
}
