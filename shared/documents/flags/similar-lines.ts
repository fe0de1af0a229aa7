// Finds the approved line that a new one repeats or contradicts.
import { groupByEach } from '../../base/collections.ts';
import { parseClaims, type SentenceClaim } from './claim.ts';

/** A term that occurs in more lines than this is too common to identify a line. */
const MAX_LINES_PER_TERM = 200;
/** How much of the longer sentence the shorter one must cover. A negation is usually shorter than the rule that it negates. */
const MIN_DUPLICATE_OVERLAP = 0.75;
const MIN_NEGATION_OVERLAP = 0.5;

type IndexedClaim<Line> = SentenceClaim & { readonly line: Line };

/** The share of the longer claim's terms that the shorter one has. It is 0 if each has a term that the other lacks. */
function measureOverlap(a: SentenceClaim, b: SentenceClaim): number {
  const [shorter, longer] = a.terms.size <= b.terms.size ? [a.terms, b.terms] : [b.terms, a.terms];
  const isWithin = [...shorter].every((term) => longer.has(term));
  return isWithin && (shorter.size > 2 || shorter.size === longer.size) ? shorter.size / longer.size : 0;
}

const hasAll = (values: readonly string[], subset: readonly string[]): boolean =>
  subset.every((value) => values.includes(value));

export class SimilarLineIndex<Line extends { readonly text: string }> {
  readonly #claimsByTerm: ReadonlyMap<string, IndexedClaim<Line>[]>;

  constructor(lines: readonly Line[]) {
    const claims = lines.flatMap((line) => parseClaims(line.text).map((each) => ({ ...each, line })));
    this.#claimsByTerm = groupByEach(claims, ({ terms }) => [...terms]);
  }

  #findSimilar(claim: SentenceClaim, minOverlap: number, isExcluded?: (line: Line) => boolean): IndexedClaim<Line>[] {
    const lists = [...claim.terms].map((term) => this.#claimsByTerm.get(term) ?? []);
    const candidates = new Set(lists.filter((list) => list.length <= MAX_LINES_PER_TERM).flat());
    return [...candidates].filter((other) => measureOverlap(claim, other) >= minOverlap && !isExcluded?.(other.line));
  }

  /** Finds a line that already says what this text says. Every sentence of the text must have a match. */
  findDuplicate(text: string, isExcluded?: (line: Line) => boolean): Line | undefined {
    const duplicates = parseClaims(text).map((claim) =>
      this.#findSimilar(claim, MIN_DUPLICATE_OVERLAP, isExcluded).find(
        (other) => other.isNegated === claim.isNegated && hasAll(other.values, claim.values),
      ),
    );
    return duplicates.every(Boolean) ? duplicates[0]?.line : undefined;
  }

  findContradiction(text: string): { line: Line; reason: string } | undefined {
    for (const claim of parseClaims(text).filter(({ isEvent }) => !isEvent)) {
      const similar = this.#findSimilar(claim, MIN_NEGATION_OVERLAP).filter(({ isEvent }) => !isEvent);
      const hasOtherValues = ({ values }: SentenceClaim): boolean =>
        !hasAll(values, claim.values) && !hasAll(claim.values, values);
      // "Not on Monday" agrees with "on Tuesday".
      const opposite = similar.find((other) => other.isNegated !== claim.isNegated && !hasOtherValues(other));
      if (opposite) return { line: opposite.line, reason: 'the two lines say opposite things' };
      if (claim.isNegated) continue;

      const alike = similar.filter(
        (other) => !other.isNegated && measureOverlap(claim, other) >= MIN_DUPLICATE_OVERLAP,
      );
      // Several approved lines that differ only in their values are a series, and the new line just extends it.
      const isSeries = new Set(alike.map(({ values }) => String(values))).size > 1;
      if (alike[0] && !isSeries && hasOtherValues(alike[0]))
        return { line: alike[0].line, reason: 'it gives a different number, day or name for the same thing' };
    }
    return undefined;
  }
}
