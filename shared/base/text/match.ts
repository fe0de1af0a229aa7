// Finds each line of one text in another. A line that repeats, or needs its owner, is looked for under that owner only.
import { sure } from '../errors.ts';
import { groupBy } from '../group-by.ts';
import { oncePer } from '../memoize.ts';
import { align, type Alignment, type Pair } from './align.ts';
import { isNested, needsOwner, type Doc, type Unit } from './units.ts';

export const childrenIn = oncePer((doc: Doc) => groupBy(doc.units, (unit) => unit.owner));
export const copiesIn = oncePer((doc: Doc) => groupBy(doc.units, (unit) => unit.text));

/** Beyond this many equal lines, they are matched by their order alone. */
const MAX_COPIES = 50;
/** A longer line is not written twice by chance. */
export const MAX_PHRASE_LENGTH = 40;

export class Matcher {
  /** For each unit of the first text, its index in the second, or -1. */
  readonly to: number[];
  readonly from: number[];
  /** Headings, items and tables that were reworded, and kept what belongs to them. */
  readonly rewordedOwners = new Map<number, number>();
  /** Their indexes in the second text. */
  readonly rewordings = new Set<number>();
  /** As a diff would have it, which knows nothing of owners. */
  readonly #flat: Alignment;

  constructor(
    readonly before: Doc,
    readonly after: Doc,
  ) {
    this.to = before.units.map(() => -1);
    this.from = after.units.map(() => -1);
    this.#flat = align(before.units, after.units);
    const unique = before.units.flatMap((old): [Unit, Unit][] => {
      const next = this.#onlyCopyOf(old);
      return next ? [[old, next]] : [];
    });
    for (const [old, next] of unique) this.#match(old, next);
    this.#matchChildren(undefined, undefined);
    for (const [old, next] of unique) this.#matchChildren(old, next);
  }

  /** For a line that stands by itself, and once in each text. */
  #onlyCopyOf(old: Unit): Unit | undefined {
    const copies = copiesIn(this.after).get(old.text);
    const next = copies?.length === 1 && copiesIn(this.before).get(old.text)?.length === 1 ? copies[0] : undefined;
    return next && !needsOwner(old) && !needsOwner(next) ? next : undefined;
  }

  /** The index of a unit in the second text, as it was or reworded. No unit stands for the file itself, which is -1 on both sides. */
  counterpartOf(old: Unit | undefined): number | undefined {
    if (!old) return -1;
    return this.to[old.index] === -1 ? this.rewordedOwners.get(old.index) : this.to[old.index];
  }

  haveSameOwner(old: Unit, next: Unit): boolean {
    return this.counterpartOf(old.owner) === (next.owner?.index ?? -1);
  }

  get pairs(): Pair[] {
    return this.to.flatMap((j, i): Pair[] => (j === -1 ? [] : [[i, j]]));
  }

  addRewordedOwner(old: Unit, next: Unit): void {
    this.rewordedOwners.set(old.index, next.index);
    this.rewordings.add(next.index);
    this.#matchChildren(old, next);
  }

  /** Takes the lines that stand where they stood, though an owner has come or gone above them. */
  matchInPlace(): boolean {
    const { to, moved } = this.#flat;
    let found = false;
    for (const old of this.before.units) {
      const next = this.after.units[sure(to[old.index])];
      if (!next || moved.has(old.index) || (isNested(old) && isNested(next)) || !this.#areFree(old, next)) continue;
      if (this.#areInUnrelatedSections(old, next)) continue;
      this.#match(old, next);
      this.#matchChildren(old, next);
      found = true;
    }
    return found;
  }

  /** Lets go of each short line that is all that two unrelated sections have in common, such as "Nothing to report". */
  dropStockPhrases(): void {
    const isLone = (doc: Doc, partners: readonly number[], unit: Unit): boolean => {
      const others = sure(childrenIn(doc).get(unit.owner)).filter((other) => other !== unit);
      return !childrenIn(doc).has(unit) && others.length > 0 && others.every(({ index }) => partners[index] === -1);
    };
    for (const [i, j] of this.pairs) {
      const [old, next] = [sure(this.before.units[i]), sure(this.after.units[j])];
      if (old.text.length > MAX_PHRASE_LENGTH || !this.#areInUnrelatedSections(old, next)) continue;
      if (isLone(this.before, this.to, old) && isLone(this.after, this.from, next)) this.to[i] = this.from[j] = -1;
    }
  }

  /** One section has gone, and another has come. */
  #areInUnrelatedSections({ parent: old }: Unit, { parent: next }: Unit): boolean {
    return old !== undefined && next !== undefined && this.#areFree(old, next);
  }

  #areFree(old: Unit, next: Unit): boolean {
    return this.counterpartOf(old) === undefined && this.from[next.index] === -1 && !this.rewordings.has(next.index);
  }

  #match(old: Unit, next: Unit): void {
    this.to[old.index] = next.index;
    this.from[next.index] = old.index;
  }

  /** Equal items or headings are told apart by the lines under them. */
  #copyWithSameChildren(old: Unit, nextOwner: Unit | undefined): Unit | undefined {
    const [children, copies] = [childrenIn(this.before).get(old), copiesIn(this.after).get(old.text) ?? []];
    if (!children || this.to[old.index] !== -1 || copies.length > MAX_COPIES) return undefined;
    const texts = new Set(children.map(({ text }) => text));
    const shared = (next: Unit): number =>
      (childrenIn(this.after).get(next) ?? []).filter(({ text }) => texts.has(text)).length;
    const isInPlace = (next: Unit): number => Number(this.#flat.to[old.index] === next.index);
    return copies
      .filter((next) => next.owner === nextOwner && this.#areFree(old, next) && shared(next) > 0)
      .toSorted((a, b) => shared(b) - shared(a) || isInPlace(b) - isInPlace(a))[0];
  }

  #matchChildren(oldOwner: Unit | undefined, nextOwner: Unit | undefined): void {
    const olds = childrenIn(this.before).get(oldOwner);
    if (!olds) return;
    const found: [Unit, Unit][] = [];
    const take = (old: Unit, next: Unit | undefined): void => {
      if (!next || next.owner !== nextOwner || !this.#areFree(old, next)) return;
      this.#match(old, next);
      found.push([old, next]);
    };
    for (const old of olds) take(old, this.#copyWithSameChildren(old, nextOwner));
    // Among other equal lines under one owner, the diff knows best which is which.
    for (const old of olds)
      if (!this.#flat.moved.has(old.index)) take(old, this.after.units[sure(this.#flat.to[old.index])]);
    const left = olds.filter((old) => this.to[old.index] === -1);
    if (left.length > 0) {
      const free = (childrenIn(this.after).get(nextOwner) ?? []).filter((next) => this.from[next.index] === -1);
      const spare = groupBy(free.toReversed(), (next) => next.text);
      for (const old of left) take(old, spare.get(old.text)?.pop());
    }
    for (const [old, next] of found) this.#matchChildren(old, next);
  }
}
