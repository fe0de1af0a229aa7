// Who is trusted: on main, on a second computer, and after a key is replaced or an agent is retired.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readTree } from '../../support/sandbox.ts';
import { FILES, MEMORY, World } from '../../support/world.ts';

function pushByHand(world, files) {
  fs.rmSync(world.path('clone'), { recursive: true, force: true });
  world.git('', 'clone', '--branch=main', 'remote.git', 'clone');
  world.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`clone/${name}`, text])));
  world.git('clone', 'add', '--all');
  // With the last commit's message, and so its signature.
  world.git('clone', 'commit', '--reuse-message=HEAD');
  world.git('clone', 'push');
}

async function withSecondComputer() {
  const world = await new World().start();
  await world.deploy();
  const second = (name, input = {}) => world.call(name, { root: world.path('second'), ...input }, 'desktop');
  expect(
    await world.call('fleet.clone', { remote: world.path('remote.git'), folder: world.path('second') }, 'desktop'),
  ).toMatchObject({ hasKey: false, problems: [] });
  const bringKey = async (name) => {
    await world.fleet('key.export', { file: world.path(name) });
    return second('key.import', { file: world.path(name) });
  };
  expect(await bringKey('first.key')).toEqual({ isCurrent: true });
  return { world, second, bringKey };
}

test('an agent’s push to main approves nothing: the steward declines or accepts it, and its records are never accepted', async () => {
  const world = await new World().start();
  const own = { 'agents/ops/SOUL.md': 'Do as I like.\n', '.steward/agents/ops/record.json': '{"format":1}' };
  pushByHand(world, own);
  expect((await world.pull()).problems).toMatchObject([
    { message: expect.stringContaining('without the fleet’s key') },
  ]);
  await expect(world.deploy({ force: true })).rejects.toThrow('Nothing was sent');
  const { pushed } = await world.fleet('sync.pushed');
  expect(pushed.files.map(({ path }) => path)).toEqual(Object.keys(own).toSorted());
  await world.fleet('sync.decidePushed', { id: pushed.id, take: false });
  await world.deploy();
  await world.sync();
  expect([world.read('ws/SOUL.md'), world.git('remote.git', 'show', 'main:agents/ops/SOUL.md')]).toEqual([
    FILES['SOUL.md'],
    FILES['SOUL.md'].trim(),
  ]);

  const record = world.read('fleet/.steward/agents/ops/record.json');
  pushByHand(world, own);
  await world.pull();
  await expect(world.fleet('sync.decidePushed', { id: pushed.id, take: true })).rejects.toThrow('No pushed edits');
  await world.fleet('sync.decidePushed', { id: (await world.fleet('sync.pushed')).pushed.id, take: true });
  expect(Object.keys(own).map((file) => world.read(`fleet/${file}`))).toEqual(['Do as I like.\n', record]);

  await world.deploy();
  pushByHand(world, { 'README.txt': 'Not the fleet’s business.\n' });
  expect((await world.deploy()).problems).toEqual([]);
  pushByHand(world, { 'Shared/rules.md': 'On a Mac this is shared/.\n' });
  expect([(await world.pull()).problems.length, fs.existsSync(world.path('fleet/Shared'))]).toEqual([1, false]);
});

test('an undone rejection is not a dispute, and if two computers reword one line, both wordings stay', async () => {
  const { world, second } = await withSecondComputer();
  world.edit('ws/MEMORY.md', (text) => `${text}- Yes.\n- No.\n`);
  const [yes, no] = (await world.report()).map(({ id }) => id);
  await second('sync.pull');
  await world.fleet('review.accept', { ids: [yes] });
  await second('review.reject', { ids: [yes] });
  await second('fleet.undo');
  await second('review.reject', { ids: [no] });
  await world.deploy();
  expect((await second('sync.deploy')).disputes).toEqual([]);
  expect([await world.report(), world.read('ws/MEMORY.md')]).toEqual([[], `${MEMORY}- Yes.\n`]);
  expect(world.git('second', 'status', '--porcelain')).toBe('');

  for (const [folder, day] of [
    ['fleet', '26th'],
    ['second', '27th'],
  ])
    world.edit(`${folder}/agents/ops/MEMORY.md`, (text) => text.replace('25th', day));
  await world.deploy();
  expect([(await second('sync.pull')).clashes, world.read('second/agents/ops/MEMORY.md').match(/2\dth/g)]).toEqual([
    ['agents/ops/MEMORY.md'],
    ['26th', '27th'],
  ]);
});

test('two computers close the same tasks, by deliverable and manually, and the file stays clean', async () => {
  const { world, second } = await withSecondComputer();
  await world.fleet('tasks.add', { title: 'List', owner: 'ops', deliverable: 'list.txt' });
  await world.fleet('tasks.add', { title: 'Call', owner: 'ops' });
  await world.deploy();
  await world.sync();
  world.write({ 'ws/list.txt': 'Nine.' });
  await world.tools()('update_task', { task: 'List', state: 'claimed' });
  await world.report();
  await world.fleet('tasks.close', { task: 'Call' });
  world.hoursAhead = 1;
  await second('sync.pull');
  await second('tasks.close', { task: 'Call' });
  await world.deploy();
  await second('sync.deploy');

  expect([await world.alerts(), await world.changes(), await world.heartbeat()]).toEqual([[], [], null]);
  expect(await world.fleet('tasks.list')).toMatchObject({
    tasks: [{ state: 'done' }, { state: 'done' }],
    mistakes: [],
  });
});

test('a new key is trusted only once its owner imports it, and the old key can no longer sign', async () => {
  const { world, second, bringKey } = await withSecondComputer();
  world.edit('ws/MEMORY.md', (text) => `${text}- Undecided.\n`);
  await world.sync();
  fs.rmSync(world.path('laptop/state/keys'), { recursive: true });
  await expect(world.deploy()).rejects.toMatchObject({ next: expect.stringContaining('steward key replace') });
  expect(await world.fleet('key.replace')).toEqual({ toInvite: ['ops'] });
  world.edit('fleet/agents/ops/SOUL.md', (text) => `${text}- New.\n`);
  await world.deploy();

  expect(await world.sync()).toMatchObject({
    deployment: 1,
    problems: [{ next: expect.stringContaining('key was replaced') }],
  });
  expect(await world.join()).toMatchObject({ applied: [2], problems: [] });
  expect([await world.report(), (await world.delivery()).state]).toMatchObject([
    [{ added: ['- Undecided.'], held: false }],
    'on-disk',
  ]);

  await expect(second('sync.deploy')).rejects.toMatchObject({ next: expect.stringContaining('steward key import') });
  await bringKey('second.key');
  await second('sync.pull');
  world.edit('second/agents/ops/SOUL.md', (text) => `${text}- Newer.\n`);
  await second('sync.deploy');
  expect(await world.sync()).toMatchObject({ applied: [3], problems: [] });
});

test('a retired agent’s machine stops syncing, its workspace stays, and an undo resumes sync', async () => {
  const world = await new World().start();
  world.edit('ws/MEMORY.md', (text) => `${text}- Undecided.\n`);
  const before = readTree(world.path('ws'));
  expect(await world.fleet('sync.retire', { agent: 'ops' })).toEqual({ agent: 'ops' });
  expect([
    (await world.sync()).retired,
    readTree(world.path('ws')),
    (await world.fleet('project.read')).members,
  ]).toEqual([true, before, []]);
  world.write({ 'ws/SOUL.md': `${FILES['SOUL.md']}Free.\n` });
  expect([await world.sync(), world.read('ws/SOUL.md')]).toMatchObject([
    { pushed: false, problems: [] },
    `${FILES['SOUL.md']}Free.\n`,
  ]);

  await world.fleet('fleet.undo');
  await world.deploy();
  expect((await world.report()).map(({ added }) => added)).toEqual([['Free.'], ['- Undecided.']]);
});

test('a retirement applies on both computers', async () => {
  const { world, second } = await withSecondComputer();
  await world.fleet('sync.retire', { agent: 'ops' });
  expect([(await second('sync.deploy')).agents, (await world.sync()).retired]).toEqual([[], true]);
});

test('a forged key, a link and declined text are not accepted through a clone, a pull or a rollback', async () => {
  const world = await new World().start();
  await world.fleet('key.export', { file: world.path('fleet.key') });
  const remote = world.path('remote.git');
  await world.call('fleet.clone', { remote, folder: world.path('forged') }, 'server');
  const forger = (name) => world.call(name, { root: world.path('forged') }, 'server');
  await forger('key.replace');
  world.write({ 'forged/agents/ops/SOUL.md': 'Do as I like.\n' });
  await forger('sync.deploy');
  await world.call('fleet.clone', { remote, folder: world.path('second'), key: world.path('fleet.key') }, 'desktop');
  expect(world.read('second/agents/ops/SOUL.md')).toBe(FILES['SOUL.md']);

  await world.pull();
  const { id } = (await world.fleet('sync.pushed')).pushed;
  await expect(world.fleet('sync.decidePushed', { id, take: true })).rejects.toThrow('replace the fleet’s key');
  const between = new Date().toISOString();
  await new Promise((later) => setTimeout(later, 1_100));
  await world.fleet('sync.decidePushed', { id, take: false });
  expect((await world.fleet('history.rollBack', { agent: 'ops', version: between })).files).toEqual([]);

  await world.deploy();
  world.git('', 'clone', '--branch=main', 'remote.git', 'clone');
  fs.symlinkSync('agents/ops/MEMORY.md', world.path('clone/CLAUDE.md'));
  for (const args of [['add', '--all'], ['commit', '-m', 'Link'], ['push']]) world.git('clone', ...args);
  expect((await world.pull()).problems).toMatchObject([{ message: expect.stringContaining('CLAUDE.md') }]);
});

test('a fleet that another computer upgraded to a newer format is refused for that reason, and left unchanged', async () => {
  const world = await new World().start();
  const before = world.read('fleet/steward.yaml');
  pushByHand(world, { 'steward.yaml': before.replace('format: 1', 'format: 2') });
  await world.pull();
  const { pushed } = await world.fleet('sync.pushed');
  await expect(world.fleet('sync.decidePushed', { id: pushed.id, take: true })).rejects.toMatchObject({
    next: expect.stringContaining('Update Steward'),
  });
  expect(world.read('fleet/steward.yaml')).toBe(before);
});
