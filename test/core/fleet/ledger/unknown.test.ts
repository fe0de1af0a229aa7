import { expect, test } from 'vitest';
import { World } from '../../../support/world.ts';

test('a replay lists a file that sync could not read, and a ledger that cannot be checked is not intact', async () => {
  const world = await new World().start();
  world.write({ 'ws/USER.md': 'Long.\n'.repeat(800_000) });
  await world.report();
  const { boot } = await world.fleet('ledger.replay', { agent: 'ops', at: 'now' });
  expect(boot.files).toContainEqual(expect.objectContaining({ name: 'USER.md', status: 'unknown' }));

  world.write({ 'fleet/.git/steward/ledgers/ops.json': '' });
  expect(await world.run(['ledger', 'verify'], { cwd: 'fleet' })).toMatchObject({
    code: 1,
    stdout: expect.not.stringContaining('intact'),
    stderr: expect.stringContaining('ops’s ledger cannot be checked'),
  });
});
