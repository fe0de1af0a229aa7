// Finds the approved line that a new one repeats or contradicts.
import { groupBy } from '../../base/collections.ts';
import { parseClaims, type SentenceClaim } from './claim.ts';

/** A term that occurs in more lines than this is too common to identify a line. */
const MAX_LINES_PER_TERM = 200;
/** How much of the longer sentence the shorter one must cover. A negation is usually shorter than the rule that it negates. */
const MIN_DUPLICATE_OVERLAP = 0.75;
const MIN_NEGATION_OVERLAP = 0.5;

interface IndexedClaim<Line> {
  readonly line: Line;
  readonly claim: SentenceClaim;
}

/** The share of the longer claim's terms that the shorter one has. It is 0 if each has a term that the other lacks. */
function measureOverlap(a: SentenceClaim, b: SentenceClaim): number {
  const [shorter, longer] = a.terms.size <= b.terms.size ? [a.terms, b.terms] : [b.terms, a.terms];
  const isWithin = [...shorter].every((term) => longer.has(term));
  return isWithin && (shorter.size > 2 || shorter.size === longer.size) ? shorter.size / longer.size : 0;
}

const hasAll = (values: readonly string[], some: readonly string[]): boolean =>
  some.every((value) => values.includes(value));

export class SimilarLineIndex<Line extends { readonly text: string }> {
  readonly #holders: ReadonlyMap<string, readonly (readonly [string, IndexedClaim<Line>])[]>;

  constructor(lines: readonly Line[]) {
    const known = lines.flatMap((line) => parseClaims(line.text).map((claim) => ({ line, claim })));
    this.#holders = groupBy(
      known.flatMap((each) => [...each.claim.terms].map((term) => [term, each] as const)),
      ([term]) => term,
    );
  }

  #near(claim: SentenceClaim, least: number, skips?: (line: Line) => boolean): IndexedClaim<Line>[] {
    const lists = [...claim.terms]
      .map((term) => this.#holders.get(term) ?? [])
      .filter((list) => list.length <= MAX_LINES_PER_TERM);
    const candidates = new Set(lists.flatMap((list) => list.map(([, known]) => known)));
    return [...candidates].filter((known) => measureOverlap(claim, known.claim) >= least && !skips?.(known.line));
  }

  /** Finds a line that already says what this text says. Every sentence of the text must have a match. */
  findDuplicate(text: string, skips?: (line: Line) => boolean): Line | undefined {
    const twins = parseClaims(text).map((claim) =>
      this.#near(claim, MIN_DUPLICATE_OVERLAP, skips).find(
        ({ claim: other }) => other.denies === claim.denies && hasAll(other.values, claim.values),
      ),
    );
    return twins.every(Boolean) ? twins[0]?.line : undefined;
  }

  findContradiction(text: string, skips?: (line: Line) => boolean): { line: Line; reason: string } | undefined {
    for (const claim of parseClaims(text).filter(({ isEvent }) => !isEvent)) {
      const near = this.#near(claim, MIN_NEGATION_OVERLAP, skips).filter((known) => !known.claim.isEvent);
      const clashes = ({ values }: SentenceClaim): boolean =>
        !hasAll(values, claim.values) && !hasAll(claim.values, values);
      // "Not on Monday" agrees with "on Tuesday".
      const denied = near.find(({ claim: other }) => other.denies !== claim.denies && !clashes(other));
      if (denied) return { line: denied.line, reason: 'one of the two denies what the other says' };

      const same = near.filter(
        ({ claim: other }) => !other.denies && !claim.denies && measureOverlap(claim, other) >= MIN_DUPLICATE_OVERLAP,
      );
      // Several approved lines that differ only in their values are a series, and the new line just extends it.
      const isSeries = new Set(same.map(({ claim: other }) => String(other.values))).size > 1;
      if (same[0] && !isSeries && clashes(same[0].claim))
        return { line: same[0].line, reason: 'it gives another figure, day or name for the same thing' };
    }
    return undefined;
  }
}
