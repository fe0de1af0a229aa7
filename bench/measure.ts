const WARM_UP_ROUNDS = 30;
const ROUNDS = 101;

/** The median time of each piece of work, in milliseconds. They take turns, so that a busy moment slows all alike. */
export function medians(works: readonly (() => unknown)[]): number[] {
  const times = works.map((): number[] => []);
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    works.forEach((work, index) => {
      const start = performance.now();
      work();
      if (round >= 0) times[index]?.push(performance.now() - start);
    });
  }
  return times.map((each) => each.toSorted((a, b) => a - b)[ROUNDS >> 1] ?? NaN);
}
