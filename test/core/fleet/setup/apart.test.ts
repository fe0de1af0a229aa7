import fs from 'node:fs';
import { expect, test } from 'vitest';
import { writeTree } from '../../../support/sandbox.ts';
import { FILES, World } from '../../../support/world.ts';

const INSIDE = 'is inside the workspace';

test('a fleet is not made, cloned or linked inside a workspace, also by way of a link', async () => {
  const world = await new World().start();
  fs.symlinkSync(world.path('ws'), world.path('shortcut'));
  for (const folder of [world.path('ws/fleet'), world.path('ws/memory/deep/fleet'), world.path('shortcut/fleet')]) {
    await expect(world.call('fleet.create', { folder })).rejects.toThrow(INSIDE);
    await expect(world.call('fleet.clone', { folder, remote: world.path('remote.git') })).rejects.toThrow(INSIDE);
  }
  const from = writeTree(world.path('shop'), { 'CLAUDE.md': 'x' });
  const link = { root: world.path('shop/fleet'), name: 'dev', from, runtime: 'claude-code' };
  await expect(world.call('fleet.link', link)).rejects.toThrow(INSIDE);
  await world.call('fleet.link', { ...link, root: world.path('fleet') });
  await expect(world.call('fleet.create', { folder: link.root })).rejects.toThrow(INSIDE);
  expect(['shop/fleet', 'ws/fleet'].filter((folder) => fs.existsSync(world.path(folder)))).toEqual([]);
});

test('a folder that contains a fleet, or is inside one, cannot become a workspace', async () => {
  const world = await new World().start();
  await world.fleet('fleet.addAgent', { name: 'mail' });
  const root = world.path('later/admin/fleet');
  await world.call('fleet.create', { folder: root });
  const from = writeTree(world.path('later'), FILES);
  await expect(world.call('fleet.addAgent', { root, name: 'a', from })).rejects.toThrow(INSIDE);
  await expect(world.fleet('fleet.addAgent', { name: 'a', from, link: true })).rejects.toThrow(INSIDE);
  await expect(world.join('mail', 'later')).rejects.toThrow(INSIDE);

  await expect(world.join('mail', 'fleet/agents/ops')).rejects.toThrow('is inside the fleet');
  const inner = writeTree(world.path('fleet/desk'), FILES);
  await expect(world.fleet('fleet.addAgent', { name: 'a', from: inner, link: true })).rejects.toThrow(
    'is inside the fleet',
  );
});

test('each pull reports a fleet that was moved into its linked folder', async () => {
  const world = new World();
  const from = writeTree(world.path('ws'), FILES);
  await world.call('fleet.link', { root: world.path('fleet'), name: 'ops', from, runtime: 'openclaw@2026.3.22' });
  fs.renameSync(world.path('fleet'), world.path('ws/fleet'));
  expect((await world.call('sync.pull', { root: world.path('ws/fleet') })).problems).toMatchObject([
    { agent: 'ops', message: expect.stringContaining(INSIDE) },
  ]);
});
