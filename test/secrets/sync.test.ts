import fs from 'node:fs';
import { expect, test } from 'vitest';
import { withFault } from '../support/faults.ts';
import { readTree, writeTree } from '../support/sandbox.ts';
import { SECRETS } from '../support/secrets.ts';
import { FILES, MEMORY, World } from '../support/world.ts';

const { line: LEAK, value: TOKEN } = SECRETS.GitHub;

/** Reads every object, reachable or not, of every repository. */
function holders(world, value = TOKEN) {
  const folder = 'server/state/workspaces';
  const machines = fs.existsSync(world.path(folder))
    ? fs.readdirSync(world.path(folder)).map((name) => `${folder}/${name}/sync.git`)
    : [];
  return ['remote.git', 'fleet', ...machines].filter((repository) =>
    world.git(repository, 'cat-file', '--batch-all-objects', '--batch').includes(value),
  );
}

test('a file with a secret stays on its machine and still gets deployments, through a crash too, and the rest syncs', async () => {
  const world = await new World().start();
  world.write({
    'ws/MEMORY.md': `${MEMORY}- Before.\n${LEAK}\n`,
    'ws/memory/new.md': `${LEAK}\n`,
    'ws/USER.md': '- Clean.\n',
  });
  expect(await world.sync()).toMatchObject({
    problems: [],
    secrets: [
      { path: 'MEMORY.md', line: 8 },
      { path: 'memory/new.md', line: 1 },
    ],
  });
  expect((await world.pull()).secrets[0]).toMatchObject({ agent: 'ops', path: 'MEMORY.md', line: 8 });
  expect(await world.changes()).toMatchObject([{ added: ['- Clean.'] }]);

  const edited = MEMORY.replace('25th', '26th').replace('## Facts\n\n', '## Facts\n\n---\n');
  world.write({ 'fleet/agents/ops/MEMORY.md': edited });
  await world.deploy();
  // Each try gets one write further.
  for (let nth = 3; (await withFault('crash', nth, () => world.sync())).struck; nth += 2);
  expect([world.read('ws/MEMORY.md'), (await world.report()).length, (await world.delivery()).state]).toEqual([
    `${edited}- Before.\n${LEAK}\n`,
    1,
    'on-disk',
  ]);
  expect((await world.sync()).pushed).toBe(false);

  world.edit('ws/MEMORY.md', (text) => text.replace(`${LEAK}\n`, ''));
  expect((await world.report()).map(({ added, removed }) => [added, removed])).toEqual([
    [['- Before.'], []],
    [['- Clean.'], []],
  ]);
  expect(holders(world)).toEqual([]);
});

test('a held change is masked and cannot be accepted so, and neither a rename nor a file’s name gives a secret away', async () => {
  const world = await new World().start();
  world.write({
    'ws/SOUL.md': `${FILES['SOUL.md']}${LEAK}\n`,
    'ws/memory/all.md': `${MEMORY}${LEAK}\n`,
    [`ws/memory/${TOKEN}.md`]: '- Hello.\n',
  });
  fs.rmSync(world.path('ws/MEMORY.md'));
  const changes = await world.report();
  expect(changes).toMatchObject([{ path: 'SOUL.md', held: true, added: ['- Pushed with [secret masked]'] }]);
  await expect(world.fleet('review.accept', { ids: [changes[0].id] })).rejects.toThrow('only its mask');
  expect([world.read('ws/SOUL.md'), Object.values(readTree(world.path('server/state/replaced')))]).toEqual([
    FILES['SOUL.md'],
    [`${FILES['SOUL.md']}${LEAK}\n`],
  ]);
  expect([(await world.report()).length, holders(world), fs.existsSync(world.path('ws/MEMORY.md'))]).toEqual([
    1,
    [],
    false,
  ]);
});

test('a false alarm syncs once the steward has said so, and can be accepted and deployed', async () => {
  const world = await new World().start();
  const line = '- The guest wifi password: teapot2026';
  world.edit('ws/MEMORY.md', (text) => `${text}${line}\n`);
  expect(await world.report()).toEqual([]);
  await world.fleet('secrets.clear', { ids: (await world.fleet('secrets.list')).secrets.map(({ id }) => id) });
  await world.deploy();
  await world.fleet('review.share', { ids: [(await world.report())[0].id] });
  await world.deploy();
  expect([(await world.sync()).secrets, world.read('ws/memory/shared.md')]).toEqual([
    [],
    expect.stringContaining(line),
  ]);
});

test('on the steward’s side, add leaves the file out, a save is refused, and deploy stops until it is gone', async () => {
  const world = await new World().start();
  const from = writeTree(world.path('mail'), { ...FILES, 'TOOLS.md': `${LEAK}\n` });
  expect(await world.fleet('fleet.addAgent', { name: 'mail', from })).toMatchObject({
    imported: 3,
    secrets: [{ path: 'TOOLS.md', line: 1 }],
  });
  await expect(world.fleet('files.create', { path: 'shared/keys.md', text: LEAK })).rejects.toThrow('line 1');

  await expect(world.deploy({ message: LEAK })).rejects.toThrow('That message holds');
  world.write({ 'fleet/agents/ops/MEMORY.md': `${MEMORY}${LEAK}\n` });
  world.edit('ws/MEMORY.md', (text) => `${text}- Wrong.\n`);
  await expect(world.fleet('review.reject', { ids: [(await world.report())[0].id] })).rejects.toThrow(
    'Nothing was decided',
  );
  const refusal = await world.deploy({ force: true }).catch((error) => error);
  expect([refusal.message, (await world.fleet('fleet.check')).problems.length]).toEqual([
    expect.stringContaining('agents/ops/MEMORY.md, line 7'),
    1,
  ]);
  expect([refusal.message.includes(TOKEN), holders(world)]).toEqual([false, []]);

  await world.fleet('secrets.clear', { ids: [/alarm (\w+)/.exec(refusal.next)[1]] });
  expect((await world.deploy()).problems).toEqual([]);
  expect([(await world.sync()).secrets, world.read('ws/MEMORY.md')]).toEqual([[], `${MEMORY}${LEAK}\n- Wrong.\n`]);
});

test('a locked file that held a secret from the start stays on disk, and comes up for review once it is clean', async () => {
  const world = await new World().start({ files: { ...FILES, 'SOUL.md': `${FILES['SOUL.md']}${LEAK}\n` } });
  expect([(await world.sync()).secrets.length, world.read('ws/SOUL.md')]).toEqual([1, `${FILES['SOUL.md']}${LEAK}\n`]);
  world.write({ 'ws/SOUL.md': FILES['SOUL.md'] });
  expect([await world.report(), world.read('ws/SOUL.md')]).toMatchObject([
    [{ path: 'SOUL.md', held: false }],
    FILES['SOUL.md'],
  ]);

  world.edit('fleet/steward.yaml', (text) => `${text}# ${TOKEN}\n`);
  await expect(world.deploy()).rejects.toThrow('steward.yaml, line');
  expect(holders(world)).toEqual([]);
});
