// Matches the lines of two texts. A line's owner is the list item, table or heading that it is under. A line that
// repeats, or that depends on its owner, is only matched under the same owner.
import { groupBy } from '../collections.ts';
import { assertDefined } from '../errors.ts';
import { memoizeWeak } from '../memoize.ts';
import { alignLines, type Alignment, type IndexPair } from './align.ts';
import { isNested, needsOwner, type ParsedDoc, type TextUnit } from './units.ts';

export const getChildrenByOwner = memoizeWeak((doc: ParsedDoc) => groupBy(doc.units, (unit) => unit.owner));
export const getChildren = (doc: ParsedDoc, owner: TextUnit | undefined): TextUnit[] =>
  getChildrenByOwner(doc).get(owner) ?? [];
export const getUnitsByText = memoizeWeak((doc: ParsedDoc) => groupBy(doc.units, (unit) => unit.text));

/** If a line has more copies than this, they are matched by order alone. */
const MAX_COPIES = 50;
/** A longer line is unlikely to be written twice by chance. */
export const MAX_PHRASE_LENGTH = 40;

export class UnitMatcher {
  /** `to` has each unit's index in the second text, or -1. `from` maps the second text's units back to the first. */
  readonly to: number[];
  readonly from: number[];
  /** Headings, items and tables that were reworded but kept their children, from old index to new. */
  readonly rewordedOwners = new Map<number, number>();
  /** The new indexes in `rewordedOwners`. */
  readonly rewordings = new Set<number>();
  /** The result of a plain diff, which ignores owners. */
  readonly #plainDiff: Alignment;

  constructor(
    readonly before: ParsedDoc,
    readonly after: ParsedDoc,
  ) {
    this.to = before.units.map(() => -1);
    this.from = after.units.map(() => -1);
    this.#plainDiff = alignLines(before.units, after.units);
    const unique = before.units.flatMap((old): [TextUnit, TextUnit][] => {
      const next = this.#findOnlyCopy(old);
      return next ? [[old, next]] : [];
    });
    for (const [old, next] of unique) this.#match(old, next);
    this.#matchChildren(undefined, undefined);
    for (const [old, next] of unique) this.#matchChildren(old, next);
  }

  /** The match for a line that does not depend on its owner, and occurs exactly once in each text. */
  #findOnlyCopy(old: TextUnit): TextUnit | undefined {
    const copies = getUnitsByText(this.after).get(old.text);
    const next =
      copies?.length === 1 && getUnitsByText(this.before).get(old.text)?.length === 1 ? copies[0] : undefined;
    return next && !needsOwner(old) && !needsOwner(next) ? next : undefined;
  }

  /** A unit's index in the second text, unchanged or reworded. Pass undefined for the file itself, which gives -1. */
  getCounterpart(old: TextUnit | undefined): number | undefined {
    if (!old) return -1;
    return this.to[old.index] === -1 ? this.rewordedOwners.get(old.index) : this.to[old.index];
  }

  haveSameOwner(old: TextUnit, next: TextUnit): boolean {
    return this.getCounterpart(old.owner) === (next.owner?.index ?? -1);
  }

  get pairs(): IndexPair[] {
    return this.to.flatMap((j, i): IndexPair[] => (j === -1 ? [] : [[i, j]]));
  }

  addRewordedOwner(old: TextUnit, next: TextUnit): void {
    this.rewordedOwners.set(old.index, next.index);
    this.rewordings.add(next.index);
    this.#matchChildren(old, next);
  }

  /** Matches lines that kept their position, although an owner was added or removed above them. */
  matchInPlace(): boolean {
    const { to, moved } = this.#plainDiff;
    let hasMatched = false;
    for (const old of this.before.units) {
      const next = this.after.units[assertDefined(to[old.index])];
      if (!next || moved.has(old.index) || (isNested(old) && isNested(next)) || !this.#areUnmatched(old, next))
        continue;
      if (this.#areInUnrelatedSections(old, next)) continue;
      this.#match(old, next);
      this.#matchChildren(old, next);
      hasMatched = true;
    }
    return hasMatched;
  }

  /** Unmatches a short line, such as "Nothing to report", if it is all that two unrelated sections have in common. */
  dropStockPhrases(): void {
    const isLone = (doc: ParsedDoc, partners: readonly number[], unit: TextUnit): boolean => {
      const others = getChildren(doc, unit.owner).filter((other) => other !== unit);
      const isLeaf = !getChildrenByOwner(doc).has(unit);
      return isLeaf && others.length > 0 && others.every(({ index }) => partners[index] === -1);
    };
    for (const [i, j] of this.pairs) {
      const [old, next] = [assertDefined(this.before.units[i]), assertDefined(this.after.units[j])];
      if (old.text.length > MAX_PHRASE_LENGTH || !this.#areInUnrelatedSections(old, next)) continue;
      if (isLone(this.before, this.to, old) && isLone(this.after, this.from, next)) this.to[i] = this.from[j] = -1;
    }
  }

  /** Whether the old line's section was removed and the new line's section was added. */
  #areInUnrelatedSections({ parent: old }: TextUnit, { parent: next }: TextUnit): boolean {
    return old !== undefined && next !== undefined && this.#areUnmatched(old, next);
  }

  #areUnmatched(old: TextUnit, next: TextUnit): boolean {
    return this.getCounterpart(old) === undefined && this.from[next.index] === -1 && !this.rewordings.has(next.index);
  }

  #match(old: TextUnit, next: TextUnit): void {
    this.to[old.index] = next.index;
    this.from[next.index] = old.index;
  }

  /** Tells identical items or headings apart by the lines under them. */
  #findCopyWithSameChildren(old: TextUnit, nextOwner: TextUnit | undefined): TextUnit | undefined {
    const children = getChildrenByOwner(this.before).get(old);
    const copies = getUnitsByText(this.after).get(old.text) ?? [];
    if (!children || this.to[old.index] !== -1 || copies.length > MAX_COPIES) return undefined;
    const texts = new Set(children.map(({ text }) => text));
    const countShared = (next: TextUnit): number =>
      getChildren(this.after, next).filter(({ text }) => texts.has(text)).length;
    const isInPlace = (next: TextUnit): number => Number(this.#plainDiff.to[old.index] === next.index);
    return copies
      .filter((next) => next.owner === nextOwner && this.#areUnmatched(old, next) && countShared(next) > 0)
      .toSorted((a, b) => countShared(b) - countShared(a) || isInPlace(b) - isInPlace(a))[0];
  }

  #matchChildren(oldOwner: TextUnit | undefined, nextOwner: TextUnit | undefined): void {
    const oldChildren = getChildrenByOwner(this.before).get(oldOwner);
    if (!oldChildren) return;
    const matches: [TextUnit, TextUnit][] = [];
    const tryMatch = (old: TextUnit, next: TextUnit | undefined): void => {
      if (!next || next.owner !== nextOwner || !this.#areUnmatched(old, next)) return;
      this.#match(old, next);
      matches.push([old, next]);
    };
    for (const old of oldChildren) tryMatch(old, this.#findCopyWithSameChildren(old, nextOwner));
    // For the remaining identical lines under one owner, the plain diff gives the best match.
    for (const old of oldChildren)
      if (!this.#plainDiff.moved.has(old.index))
        tryMatch(old, this.after.units[assertDefined(this.#plainDiff.to[old.index])]);
    const remaining = oldChildren.filter((old) => this.to[old.index] === -1);
    if (remaining.length > 0) {
      const unmatched = getChildren(this.after, nextOwner).filter((next) => this.from[next.index] === -1);
      const candidates = groupBy(unmatched.toReversed(), (next) => next.text);
      for (const old of remaining) tryMatch(old, candidates.get(old.text)?.pop());
    }
    for (const [old, next] of matches) this.#matchChildren(old, next);
  }
}
