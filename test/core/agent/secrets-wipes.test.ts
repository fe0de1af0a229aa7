import fs from 'node:fs';
import { expect, test } from 'vitest';
import { SECRETS } from '../../support/secrets.ts';
import { MEMORY, World } from '../../support/world.ts';

const FACTS = Array.from({ length: 12 }, (_, n) => `- Customer ${n} pays by invoice.\n`).join('');

test('rejecting a wipe on a machine that has lost its secrets holds the masked line instead of writing it', async () => {
  const world = await new World().start();
  world.write({ 'ws/MEMORY.md': `${MEMORY}${FACTS}${SECRETS.GitHub.line}\n` });
  await world.sync();
  world.write({ 'ws/MEMORY.md': MEMORY });
  const [wipe] = await world.report();
  const [folder] = fs.readdirSync(world.path('server/state/workspaces'));
  fs.rmSync(world.path('server/state/workspaces', folder, 'secrets.json'));
  await world.fleet('review.reject', { ids: [wipe.id] });
  await world.deploy();
  const held = (await world.report()).filter((change) => change.held);
  expect([world.read('ws/MEMORY.md'), held]).toMatchObject([MEMORY + FACTS, [{ flags: ['secret'] }]]);
});
