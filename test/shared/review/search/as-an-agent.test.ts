import { expect, test } from 'vitest';
import { World } from '../../../support/world.ts';

test('searching as an agent shows what it finds now, and a fleet search marks what is not deployed', async () => {
  const world = await new World().start();
  const found = async (agent?: string) =>
    (await world.fleet('memory.search', { query: 'payroll', agent })).results.map(
      ({ text, isDeployed }) => `${/\d+/.exec(text)?.[0]} ${isDeployed}`,
    );
  world.edit('fleet/agents/ops/MEMORY.md', (text) => text.replace('25th', '26th'));
  expect([await found('ops'), await found()]).toEqual([['25 true'], ['26 false']]);
  await world.deploy();
  expect([await found('ops'), await found()]).toEqual([['25 true'], ['26 true']]);
  await world.report();
  expect(await found('ops')).toEqual(['26 true']);
});
