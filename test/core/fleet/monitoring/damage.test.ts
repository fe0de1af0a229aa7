import fs from 'node:fs';
import { expect, test } from 'vitest';
import { withFault } from '../../../support/faults.ts';
import { writeTree } from '../../../support/sandbox.ts';
import { FILES, MEMORY, World } from '../../../support/world.ts';

const faults = async (world, folder = 'fleet', computer = 'laptop') =>
  (await world.call('doctor.examine', { folder: world.path(folder) }, computer)).findings.filter(
    ({ verdict }) => verdict === 'fault',
  );

test.each([
  '.git/steward/ledgers/ops.json',
  '.git/steward/local.json',
  '.git/steward/alerts/snoozed.json',
  '.git/steward/alerts/webhook.json',
  '.steward/agents/ops/record.json',
])('an empty %s is reported with a fix that works, and all agents keep working', async (file) => {
  const world = await new World().start();
  const from = writeTree(world.path('mail'), FILES);
  await world.fleet('fleet.addAgent', { name: 'mail', runtime: 'openclaw@2026.3.22', from, link: true });
  await world.deploy();
  world.write({ [`fleet/${file}`]: '' });
  const named = { message: expect.stringContaining(file), next: expect.stringContaining('doctor --repair') };
  expect((await world.fleet('status.read')).alerts).toMatchObject([{ label: 'Damaged record', ...named }]);
  expect(await faults(world)).toMatchObject([named]);

  world.write({ 'ws/MEMORY.md': `${MEMORY}- From ops.\n`, 'mail/MEMORY.md': `${MEMORY}- From mail.\n` });
  expect((await world.report()).map(({ agent }) => agent).toSorted()).toEqual(['mail', 'ops']);
  expect((await world.deploy()).problems).toEqual([]);

  world.write({ [`fleet/${file}`]: '' });
  expect((await world.fleet('doctor.repair')).repaired).toHaveLength(1);
  expect([await faults(world), await world.alerts()]).toEqual([[], []]);
  expect((await world.fleet('project.read')).members[0].linkedTo).toBe(from);
});

test('a damaged record of an agent does not let another machine in, and doctor exits 1 until it is repaired', async () => {
  const world = await new World().start();
  world.write({ 'fleet/.steward/agents/ops/record.json': '{' });
  writeTree(world.path('other'), FILES);
  expect((await world.run(['doctor'], { cwd: 'fleet' })).code).toBe(1);
  expect((await world.run(['doctor', '--repair'], { cwd: 'fleet' })).code).toBe(0);

  world.write({ 'fleet/.steward/agents/ops/record.json': '{' });
  await world.join('ops', 'other', 'stranger');
  await world.pull();
  expect((await world.fleet('status.read')).alerts.map(({ kind }) => kind)).toEqual(['damaged-record', 'new-machine']);
});

test('with the agent’s disk full, doctor names that disk and not the remote', async () => {
  const world = await new World().start();
  world.edit('fleet/agents/ops/SOUL.md', (text) => `${text}- Be kind.\n`);
  await world.deploy();
  const { result } = await withFault('full', 1, () => faults(world, 'ws', 'server'));
  expect(result).toMatchObject([{ check: 'Disk', message: expect.stringContaining(world.path('server')) }]);
});

test('an emptied record of a rejection is named, still counts, and is repaired', async () => {
  const world = await new World().start();
  const before = world.read('ws/MEMORY.md');
  world.write({ 'ws/MEMORY.md': `${before}- Wrong.\n` });
  await world.fleet('review.reject', { ids: (await world.report()).map(({ id }) => id) });
  const folder = 'fleet/.steward/agents/ops/decisions';
  const [name] = fs.readdirSync(world.path(folder));
  world.write({ [`${folder}/${name}`]: '' });
  expect(await world.alerts()).toContainEqual(expect.stringContaining(name));
  expect([await world.changes(), (await world.run(['doctor'], { cwd: 'fleet' })).code]).toEqual([[], 1]);

  await world.fleet('doctor.repair');
  expect(await world.alerts()).not.toContainEqual(expect.stringContaining(name));
  await world.deploy();
  await world.sync();
  expect(world.read('ws/MEMORY.md')).toBe(before);
});
