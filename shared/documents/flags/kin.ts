// Finds the approved line that a new one repeats or contradicts.
import { groupBy } from '../../base/group-by.ts';
import { claimsIn, type Claim } from './claim.ts';

/** A word in more lines than this says nothing about which one is meant. */
const MOST_HOLDERS = 200;
/** How much of the longer sentence the shorter must be. A denial is mostly put more briefly than the rule. */
const SAME = 0.75;
const DENIED = 0.5;

interface Known<Line> {
  readonly line: Line;
  readonly claim: Claim;
}

/** The share of the longer that the shorter is, if it lies wholly within it. Where each has a word of its own, they are about two things. */
function overlapOf(a: Claim, b: Claim): number {
  const [shorter, longer] = a.terms.size <= b.terms.size ? [a.terms, b.terms] : [b.terms, a.terms];
  const isWithin = [...shorter].every((term) => longer.has(term));
  return isWithin && (shorter.size > 2 || shorter.size === longer.size) ? shorter.size / longer.size : 0;
}

const hasAll = (values: readonly string[], some: readonly string[]): boolean =>
  some.every((value) => values.includes(value));

export class Kin<Line extends { readonly text: string }> {
  readonly #holders: ReadonlyMap<string, readonly (readonly [string, Known<Line>])[]>;

  constructor(lines: readonly Line[]) {
    const known = lines.flatMap((line) => claimsIn(line.text).map((claim) => ({ line, claim })));
    this.#holders = groupBy(
      known.flatMap((each) => [...each.claim.terms].map((term) => [term, each] as const)),
      ([term]) => term,
    );
  }

  #near(claim: Claim, least: number, skips?: (line: Line) => boolean): Known<Line>[] {
    const lists = [...claim.terms]
      .map((term) => this.#holders.get(term) ?? [])
      .filter((list) => list.length <= MOST_HOLDERS);
    const candidates = new Set(lists.flatMap((list) => list.map(([, known]) => known)));
    return [...candidates].filter((known) => overlapOf(claim, known.claim) >= least && !skips?.(known.line));
  }

  /** The line that says all that this text says. */
  duplicateOf(text: string, skips?: (line: Line) => boolean): Line | undefined {
    const twins = claimsIn(text).map((claim) =>
      this.#near(claim, SAME, skips).find(
        ({ claim: other }) => other.denies === claim.denies && hasAll(other.values, claim.values),
      ),
    );
    return twins.every(Boolean) ? twins[0]?.line : undefined;
  }

  contradictionOf(text: string, skips?: (line: Line) => boolean): { line: Line; reason: string } | undefined {
    for (const claim of claimsIn(text).filter(({ isEvent }) => !isEvent)) {
      const near = this.#near(claim, DENIED, skips).filter((known) => !known.claim.isEvent);
      const clashes = ({ values }: Claim): boolean => !hasAll(values, claim.values) && !hasAll(claim.values, values);
      // "Not on Monday" agrees with "on Tuesday".
      const denied = near.find(({ claim: other }) => other.denies !== claim.denies && !clashes(other));
      if (denied) return { line: denied.line, reason: 'one of the two denies what the other says' };

      const same = near.filter(({ claim: other }) => !other.denies && !claim.denies && overlapOf(claim, other) >= SAME);
      // Several approved lines that differ only in their values are a series, and this is one more.
      const isSeries = new Set(same.map(({ claim: other }) => String(other.values))).size > 1;
      if (same[0] && !isSeries && clashes(same[0].claim))
        return { line: same[0].line, reason: 'it gives another figure, day or name for the same thing' };
    }
    return undefined;
  }
}
