const WARM_UP_ROUNDS = 30;
const ROUNDS = 101;

export interface Row {
  readonly work: string;
  readonly milliseconds: number;
  readonly baseline: number;
}

/** The median time of each piece of work, in milliseconds. They take turns, so that a busy moment slows all alike. */
export function medians(works: readonly (() => unknown)[], warmUps = WARM_UP_ROUNDS): number[] {
  const times = works.map((): number[] => []);
  for (let round = -warmUps; round < ROUNDS; round++) {
    works.forEach((work, index) => {
      const start = performance.now();
      work();
      if (round >= 0) times[index]?.push(performance.now() - start);
    });
  }
  return times.map((each) => each.toSorted((a, b) => a - b)[ROUNDS >> 1] ?? NaN);
}
