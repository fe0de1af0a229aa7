import { afterAll, expect, test } from 'vitest';
import { checkHistory, startSimulator } from './history.ts';

const simulator = await startSimulator();
afterAll(simulator.remove);

// `npm run simulate -- NUMBER` shrinks a failure and prints it.
test.each(Array.from({ length: 20 }, (_, at) => at + 1))('history %i keeps every guarantee', async (seed) => {
  const { errorInstance } = await checkHistory(simulator, seed, false);
  expect(errorInstance).toBeNull();
});
