import fs from 'node:fs';
import { expect, test } from 'vitest';
import { LIMITS } from '../../../../shared/base/limits.ts';
import { readTree, writeTree } from '../../../support/sandbox.ts';
import { FILES, World } from '../../../support/world.ts';

async function emptyFleet() {
  const world = new World();
  await world.call('fleet.create', { folder: world.path('fleet') });
  return world;
}

test('add copies the markdown that syncs, and nothing else', async () => {
  const world = await emptyFleet();
  const kept = { ...FILES, 'memory/2026/a.md': 'a', 'tasks/ACTIVE.md': 't' };
  const left = {
    '.env': 's',
    'memory/.dreams/d.md': 'd',
    'skills/x/SKILL.md': 'k',
    '.openclaw/workspace-state.json': '{}',
    'foundation.md': 'f',
  };
  const added = await world.fleet('fleet.addAgent', {
    name: 'ops',
    from: writeTree(world.path('ws'), { ...kept, ...left }),
  });
  expect(readTree(world.path('fleet/agents/ops'))).toEqual(kept);
  expect(added.runtime).toBe('openclaw@2026.3.22');
  expect(added.notes.join()).toContain('foundation.md is shared');
});

test.each([
  [{ name: '../up' }, 'cannot be an agent'],
  [{ name: 'OPS' }, 'already has an agent called "ops"'],
  [{ name: 'a', runtime: 'clawbot' }, 'no runtime called "clawbot"'],
  [{ name: 'a', from: '/no/such/folder' }, 'no folder at /no/such/folder'],
  [{ name: 'a', link: true }, 'no folder to link'],
])('add refuses %j, and changes nothing', async (input, cause) => {
  const world = await emptyFleet();
  await world.fleet('fleet.addAgent', { name: 'ops' });
  const before = readTree(world.path('fleet'));
  await expect(world.fleet('fleet.addAgent', input)).rejects.toThrow(cause);
  expect(readTree(world.path('fleet'))).toEqual(before);
});

test('add refuses a workspace past the limits', async () => {
  const world = await emptyFleet();
  const from = writeTree(world.path('ws'), FILES);
  fs.truncateSync(world.path('ws/MEMORY.md'), LIMITS.fileBytes + 1);
  await expect(world.fleet('fleet.addAgent', { name: 'ops', from })).rejects.toThrow('up to 4 MB');
  for (let file = 0; file <= LIMITS.workspaceFiles; file++) fs.writeFileSync(`${from}/${file}.md`, '');
  await expect(world.fleet('fleet.addAgent', { name: 'ops', from })).rejects.toThrow('more than 20,000 markdown files');
});

test('a fleet cannot be created in an existing fleet or workspace, or with a password in its remote', async () => {
  const world = await emptyFleet();
  await expect(world.call('fleet.create', { folder: world.path('fleet') })).rejects.toThrow('is a fleet already');
  await expect(world.call('fleet.create', { folder: writeTree(world.path('ws'), FILES) })).rejects.toThrow(
    "is an agent's workspace",
  );
  await expect(world.fleet('fleet.setRemote', { remote: 'http://me:hunter2@127.0.0.1/x.git' })).rejects.toThrow(
    /^(?!.*hunter2).*contains a password/,
  );
});

test('a linked folder syncs without a remote, and keeps syncing when the fleet gets one', async () => {
  const world = await emptyFleet();
  await world.fleet('fleet.addAgent', {
    name: 'ops',
    runtime: 'openclaw@2026.3.22',
    from: writeTree(world.path('ws'), FILES),
    link: true,
  });
  expect(readTree(world.path('ws'))).toEqual(FILES);

  world.edit('fleet/agents/ops/SOUL.md', (text) => `${text}- Be kind.\n`);
  expect((await world.deploy()).agents).toMatchObject([{ state: 'on-disk', deployment: 1 }]);
  expect(world.read('ws/SOUL.md')).toBe(`${FILES['SOUL.md']}- Be kind.\n`);

  fs.mkdirSync(world.path('shared-disk'));
  await world.fleet('fleet.setRemote', { remote: world.path('shared-disk') });
  world.edit('ws/MEMORY.md', (text) => `${text}- New.\n`);
  await world.pull();
  const [change] = await world.changes();
  await world.fleet('review.reject', { ids: [change.id] });
  expect(await world.deploy()).toMatchObject({ agents: [{ state: 'on-disk', deployment: 2 }], problems: [] });
  expect(world.read('ws/MEMORY.md')).toBe(FILES['MEMORY.md']);
  expect(world.git('shared-disk', 'branch', '--format=%(refname:short)').split('\n')).toEqual([
    'agent/ops',
    'deploy/ops',
    'main',
  ]);
});

test('an agent added with no files adopts its first snapshot only once the steward confirms', async () => {
  const world = await new World().start();
  await world.fleet('fleet.addAgent', { name: 'mail', runtime: 'openclaw@2026.3.22' });
  await world.deploy();
  const own = { ...FILES, 'memory/log.md': '- One.\n- Two.\n' };
  writeTree(world.path('mail'), own);
  await world.join('mail', 'mail');
  await world.pull();
  const changes = await world.changes();
  expect(changes.map(({ path, kind }) => [path, kind]).toSorted()).toEqual(
    Object.keys(FILES)
      .toSorted()
      .map((path) => [path, 'create']),
  );
  expect(Object.keys(readTree(world.path('fleet/agents/mail')))).toEqual(['memory/log.md']);

  await world.fleet('review.accept', { ids: changes.map(({ id }) => id) });
  expect(readTree(world.path('fleet/agents/mail'))).toEqual(own);
  world.edit('mail/memory/log.md', (text) => `${text}- Three.\n`);
  await world.sync('mail');
  expect([(await world.pull()).logged, await world.changes()]).toEqual([1, []]);
});

test('the sample has four agents on a real remote, with cuts and changes waiting', async () => {
  const world = new World();
  await world.call('fleet.sample', { folder: world.path('fleet') });
  const { members, changes } = await world.fleet('project.read');
  expect(members.map(({ name, delivery }) => [name, delivery.state])).toEqual(
    ['books', 'mail', 'ops', 'research'].map((name) => [name, 'on-disk']),
  );
  expect(changes).toHaveLength(10);
  expect(changes.map(({ heldBecause, flags }) => heldBecause ?? flags[0]).filter(Boolean)).toEqual([
    'instruction',
    'locked',
    'instruction',
  ]);
  for (const agent of ['ops', 'research']) {
    expect((await world.fleet('boot.preview', { agent })).files).toContainEqual(
      expect.objectContaining({ name: 'MEMORY.md', status: 'cut' }),
    );
  }
  expect(world.git('fleet', 'status', '--porcelain')).toBe('');
  for (const folder of ['fleet', 'fleet/remote.git'])
    expect(world.git(folder, 'fsck', '--strict', '--no-dangling')).toBe('');
});

test('a fleet that cannot be fetched leaves no folder behind', async () => {
  const world = new World();
  await expect(world.call('fleet.clone', { remote: world.path('typo'), folder: '~/fleet' })).rejects.toThrow(
    'does not exist',
  );
  expect(fs.existsSync(world.path('laptop/fleet'))).toBe(false);
});
