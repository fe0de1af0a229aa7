import { diffArrays } from 'diff';
import { groupBy } from '../collections.ts';
import { assertDefined } from '../errors.ts';
import { getFieldName, type TextUnit } from './units.ts';

export type Alignable = Pick<TextUnit, 'text' | 'level' | 'under'>;
type Lines = readonly Alignable[];

export interface Alignment {
  /** `to` has each line's index in the second text, or -1. `from` maps the second text's lines back to the first. */
  readonly to: readonly number[];
  readonly from: readonly number[];
  /** The lines of the first text that moved. */
  readonly moved: ReadonlySet<number>;
}

export type IndexPair = readonly [a: number, b: number];

/** With more edits than this among repeated lines, an ordered match would take seconds. They then count as moved. */
const MAX_EDITS = 2_000;

function indexUniqueLines(lines: Lines): Map<string, number> {
  const indexes = new Map<string, number>();
  lines.forEach(({ text, under }, at) => {
    const name = getFieldName(text) ? `${text}\n${under}` : text;
    indexes.set(name, indexes.has(name) ? -1 : at);
  });
  return indexes;
}

function pairUniqueLines(a: Lines, b: Lines): IndexPair[] {
  const inB = indexUniqueLines(b);
  return [...indexUniqueLines(a)].flatMap(([name, i]): IndexPair[] => {
    const j = inB.get(name) ?? -1;
    return i >= 0 && j >= 0 ? [[i, j]] : [];
  });
}

/** The heaviest subsequence of pairs in which both indexes rise (Fenwick tree). `pairs` is sorted by first index. */
export function findHeaviestRun(pairs: readonly IndexPair[], getWeight: (pair: IndexPair) => number): IndexPair[] {
  interface Link {
    readonly pair: IndexPair;
    readonly total: number;
    readonly previous: Link | undefined;
  }
  const size = pairs.reduce((max, [, j]) => Math.max(max, j + 1), 0);
  const tree = Array.from<Link | undefined>({ length: size + 1 });
  const findBestBelow = (j: number): Link | undefined => {
    let best: Link | undefined;
    for (let at = j; at > 0; at -= at & -at) if ((tree[at]?.total ?? 0) > (best?.total ?? 0)) best = tree[at];
    return best;
  };
  for (const pair of pairs) {
    const previous = findBestBelow(pair[1]);
    const link = { pair, total: (previous?.total ?? 0) + getWeight(pair), previous };
    for (let at = pair[1] + 1; at <= size; at += at & -at) if (link.total > (tree[at]?.total ?? 0)) tree[at] = link;
  }
  const run: IndexPair[] = [];
  for (let link = findBestBelow(size); link; link = link.previous) run.push(link.pair);
  return run.toReversed();
}

/** Labels the lines between two matched lines. A label includes the heading, so lines cannot match across sections. */
function labelGapLines(lines: Lines, after: number, before: number): { name: string; at: number }[] {
  let heading = '';
  return lines.slice(after + 1, before).map(({ text, level }, offset) => {
    if (level) heading = text;
    return { name: `${text}\n${heading}`, at: after + 1 + offset };
  });
}

function pairGapLines(a: Lines, b: Lines, after: IndexPair, before: IndexPair): IndexPair[] {
  if (before[0] - after[0] < 2 || before[1] - after[1] < 2) return [];
  const sides = [labelGapLines(a, after[0], before[0]), labelGapLines(b, after[1], before[1])];
  const [left = [], right = []] = sides.map((side, index) => {
    const other = new Set(assertDefined(sides[1 - index]).map((line) => line.name));
    return side.filter((line) => other.has(line.name));
  });
  const parts = diffArrays(left, right, { comparator: (x, y) => x.name === y.name, maxEditLength: MAX_EDITS }) ?? [];
  const pairs: IndexPair[] = [];
  let [i, j] = [0, 0];
  for (const { added, removed, count } of parts) {
    for (let step = 0; !added && !removed && step < count; step++)
      pairs.push([assertDefined(left[i + step]).at, assertDefined(right[j + step]).at]);
    if (!added) i += count;
    if (!removed) j += count;
  }
  return pairs;
}

/** Matches lines as patience diff does: first those that occur once in each text, with extra weight for headings. */
export function alignLines(a: Lines, b: Lines): Alignment {
  if (a === b) return { to: [...a.keys()], from: [...a.keys()], moved: new Set() };
  const to = a.map(() => -1);
  const from = b.map(() => -1);
  const moved = new Set<number>();
  const match = ([i, j]: IndexPair): void => {
    to[i] = j;
    from[j] = i;
  };

  const unique = pairUniqueLines(a, b);
  const anchors = findHeaviestRun(unique, ([i]) => (assertDefined(a[i]).level ? 3 : 2));
  let after: IndexPair = [-1, -1];
  for (const anchor of [...anchors, [a.length, b.length] as const]) {
    pairGapLines(a, b, after, anchor).forEach(match);
    after = anchor;
  }
  anchors.forEach(match);

  const move = (pair: IndexPair): void => {
    match(pair);
    moved.add(pair[0]);
  };
  unique.filter(([i, j]) => to[i] === -1 && from[j] === -1).forEach(move);

  // A repeated line counts as moved only within its section. In another section it is a different line.
  const unmatched = [...b.keys()].filter((j) => from[j] === -1).toReversed();
  const candidates = groupBy(unmatched, (j) => `${assertDefined(b[j]).text}\n${assertDefined(b[j]).under}`);
  a.forEach(({ text, under }, i) => {
    const j = to[i] === -1 ? candidates.get(`${text}\n${under}`)?.pop() : undefined;
    if (j !== undefined) move([i, j]);
  });
  return { to, from, moved };
}
