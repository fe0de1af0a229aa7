import { expect, test } from 'vitest';
import { SECRETS } from '../../support/secrets.ts';
import { MEMORY, World } from '../../support/world.ts';

test('restoring a machine’s version does not approve masked text', async () => {
  const world = await new World().start();
  world.write({ 'ws/MEMORY.md': `${MEMORY}- The van is red.\n${SECRETS.GitHub.line}\n` });
  await world.report();
  const version = world.git('fleet', 'rev-parse', 'agent/ops');
  await world.fleet('history.restore', { path: 'agents/ops/MEMORY.md', version });
  expect(world.read('fleet/agents/ops/MEMORY.md')).toBe(`${MEMORY}- The van is red.\n`);
});
