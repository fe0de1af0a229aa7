export interface BenchResult {
  readonly work: string;
  readonly milliseconds: number;
  readonly baseline: number;
  /** The peak memory of the process. */
  readonly megabytes?: number;
}

export const median = (times: readonly number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN;

/** The median time of each function, in milliseconds. They take turns, so that a busy moment slows them all equally. */
export async function measureMedians(
  works: readonly (() => unknown)[],
  { warmUps = 30, rounds = 101 } = {},
): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let round = -warmUps; round < rounds; round++) {
    for (const [index, work] of works.entries()) {
      const start = performance.now();
      await work();
      if (round >= 0) times[index]?.push(performance.now() - start);
    }
  }
  return times.map(median);
}

export async function measureAgainstBaseline(
  work: string,
  both: readonly [work: () => unknown, baseline: () => unknown],
  options?: Parameters<typeof measureMedians>[1],
): Promise<BenchResult> {
  const [milliseconds = NaN, baseline = NaN] = await measureMedians(both, options);
  return { work, milliseconds, baseline };
}
