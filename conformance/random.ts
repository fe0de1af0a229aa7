import { createHash } from 'node:crypto';
import { assertDefined } from '../shared/base/errors.ts';

/** The same seed gives the same values on any machine. */
export class SeededRandom {
  private block = Buffer.alloc(0);
  private blocks = 0;

  constructor(private readonly seed: string) {}

  /** Both ends are included. */
  between(min: number, max: number): number {
    if (this.block.length === 0) this.block = createHash('sha512').update(`${this.seed}:${this.blocks++}`).digest();
    const value = this.block.readUInt32BE();
    this.block = this.block.subarray(4);
    return min + (value % (max - min + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<T>(choices: readonly T[]): T {
    return assertDefined(choices[this.between(0, choices.length - 1)]);
  }

  /** Keeps each choice with the given probability. */
  some<T>(choices: readonly T[], percent: number): T[] {
    return choices.filter(() => this.chance(percent));
  }

  times<T>(min: number, max: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(min, max) }, (_, index) => make(index));
  }

  /** A size at the limit, just below or above it, or well above it. */
  around(cap: number): number {
    return Math.max(0, cap + this.pick([-1, 0, 1, 1, 2, 3, this.between(4, 300), this.between(4, cap + 4)]));
  }
}
