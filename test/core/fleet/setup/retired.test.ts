import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readTree, writeTree } from '../../../support/sandbox.ts';
import { FILES, MEMORY, World } from '../../../support/world.ts';

test('a new agent does not inherit a retired one’s name and files; the steward can bring that one back', async () => {
  const world = await new World().start();
  await world.fleet('review.setPolicy', { agents: ['ops'], path: 'AGENTS.md', policy: 'locked' });
  const settings = world.read('fleet/steward.yaml');
  for (const comeBack of [
    () => world.fleet('fleet.undo'),
    () => world.fleet('fleet.addAgent', { name: 'ops', resume: true }),
  ]) {
    await world.fleet('sync.retire', { agent: 'ops' });
    expect(await world.sync()).toMatchObject({ retired: true });
    for (const name of ['ops', 'Ops'])
      await expect(world.fleet('fleet.addAgent', { name })).rejects.toThrow('"ops" is a retired agent');
    await comeBack();
    expect(world.read('fleet/steward.yaml')).toBe(settings);
    await world.deploy();
    expect(await world.sync()).toMatchObject({ retired: false });
    expect(world.read('ws/MEMORY.md')).toBe(MEMORY);
  }
  await expect(world.fleet('fleet.addAgent', { name: 'mail', resume: true })).rejects.toThrow('no retired agent');
});

test('the name of a retired agent that never had a deployment can be reused, and the new agent starts empty', async () => {
  const world = await new World().start();
  await world.fleet('fleet.addAgent', { name: 'mail', from: writeTree(world.path('old'), FILES) });
  await world.fleet('sync.retire', { agent: 'mail' });
  await world.fleet('fleet.addAgent', { name: 'mail' });
  await world.deploy();
  fs.mkdirSync(world.path('new'));
  await world.join('mail', 'new', 'third');
  expect(Object.keys(readTree(world.path('new'))).filter((file) => file in FILES)).toEqual([]);
});
