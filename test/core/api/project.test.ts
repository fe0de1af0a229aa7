import { expect, test } from 'vitest';
import { readTree } from '../../support/sandbox.ts';
import { World } from '../../support/world.ts';

test('a repository with several workspaces lists them all, and is left as it was', async () => {
  const world = new World();
  const paths = [
    'README.md',
    'team/ops/SOUL.md',
    'team/ops/rules/AGENTS.md',
    'team/ops/memory/a.md',
    'mail/workspace/AGENTS.md',
    'node_modules/x/SOUL.md',
  ];
  world.write(Object.fromEntries(paths.map((path) => [`repo/${path}`, '# Text\n'])));
  world.git('repo', 'init');
  const before = readTree(world.path('repo'));

  const project = await world.call('project.read', { root: world.path('repo'), remember: true });
  expect(project.members.map(({ name, folder }) => [name, folder])).toEqual([
    ['mail', 'mail/workspace/'],
    ['ops', 'team/ops/'],
  ]);
  expect(readTree(world.path('repo'))).toEqual(before);
  expect((await world.call('project.start', {})).recent).toEqual([
    { root: world.path('repo'), name: 'repo', kind: 'folder' },
  ]);
  await expect(world.call('boot.preview', { folder: world.path('repo') })).rejects.toMatchObject({
    next: expect.stringContaining(world.path('repo/team/ops')),
  });
});

test('a config that does not parse still lets the folder open, and says why the limits are the defaults', async () => {
  const world = new World();
  world.write({ 'home/ws/SOUL.md': 's', 'home/openclaw.json': '{' });
  const [member] = (await world.call('project.read', { root: world.path('home/ws') })).members;
  expect(member).toMatchObject({
    problem: { message: expect.stringContaining('does not parse') },
    bootInput: { configured: false },
  });
});

test('an open code repository is read again when its runtime’s files outside it change', async () => {
  const world = new World();
  world.write({ 'shop/CLAUDE.md': 'x' });
  const revision = async () => (await world.call('project.revision', { root: world.path('shop') })).revision;
  const before = await revision();
  expect((await world.call('project.read', { root: world.path('shop') })).revision).toBe(before);
  world.write({ 'laptop/.claude/CLAUDE.md': 'mine' });
  expect(await revision()).not.toBe(before);
});

test('the first screen finds workspaces near the home folder, and stays out of others’ files', async () => {
  const world = new World();
  const folders = [
    'bots/shop-10',
    'bots/shop-2',
    'bots/shop-2/inner',
    '.openclaw/workspace',
    '.hermes',
    '.cache/x',
    'node_modules/x',
    'a/b/c/d',
    'state/x',
  ];
  world.write(Object.fromEntries(folders.map((folder) => [`laptop/${folder}/SOUL.md`, 's'])));
  expect((await world.call('project.find', {})).found.map(({ name }) => name)).toEqual([
    'openclaw',
    '.hermes',
    'shop-2',
    'shop-10',
  ]);
});

test('agents are sorted by their numbers, and a new agent does not count as an edit to deploy', async () => {
  const world = new World();
  await world.call('fleet.create', { folder: world.path('fleet') });
  for (const name of ['shop-10', 'ops', 'shop-2']) await world.fleet('fleet.addAgent', { name });
  const { members, undeployed } = await world.fleet('project.read');
  expect(members.map(({ name }) => name)).toEqual(['ops', 'shop-2', 'shop-10']);
  expect(undeployed).toEqual({ agents: 3, edits: 0, decisions: 0 });
});
