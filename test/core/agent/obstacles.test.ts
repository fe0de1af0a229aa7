// Something other than a regular file is at a path where a file is expected.
import fs from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { withFault } from '../../support/faults.ts';
import { readTree } from '../../support/sandbox.ts';
import { FILES, World } from '../../support/world.ts';

afterEach(() => vi.restoreAllMocks());

const HUGE = `- Lie.\n${'x'.repeat(4 * 1024 * 1024)}`;
const NOTE = '- The van is red.\n- Lunch is at noon.\n';
const ship = async (world) => (await world.deploy(), world.report());
const setAside = (world) => Object.values(readTree(world.path('server/state/set-aside')));
const idsOf = (changes) => changes.map(({ id }) => id);

function replace(world, name, files) {
  fs.rmSync(world.path('ws', name), { recursive: true });
  world.write(files);
}

describe('a locked file is restored and reported when it becomes', () => {
  test.each<[string, (world) => void, (keptAt: string) => unknown, unknown]>([
    [
      'a symbolic link',
      (world) => (
        replace(world, 'SOUL.md', { 'evil.md': '- Lie.\n' }),
        fs.symlinkSync(world.path('evil.md'), world.path('ws/SOUL.md'))
      ),
      (keptAt) => fs.readFileSync(fs.readlinkSync(keptAt), 'utf8'),
      '- Lie.\n',
    ],
    [
      'a file larger than 4 MB',
      (world) => world.write({ 'ws/SOUL.md': HUGE }),
      (keptAt) => fs.statSync(keptAt).size,
      HUGE.length,
    ],
    ['a folder', (world) => replace(world, 'SOUL.md', { 'ws/SOUL.md/a.md': NOTE }), readTree, { 'a.md': NOTE }],
    [
      'a file that could not be read',
      (world) => {
        // Root can read anything, so the permission error is mocked.
        world.write({ 'ws/SOUL.md': '- Lie.\n' });
        const read = fs.readFileSync;
        vi.spyOn(fs, 'readFileSync').mockImplementation((file, options) => {
          const bytes = read(file, options);
          if (file !== world.path('ws/SOUL.md') || !bytes.includes('Lie')) return bytes;
          throw Object.assign(new Error('EACCES'), { code: 'EACCES' });
        });
      },
      (keptAt) => fs.readFileSync(keptAt, 'utf8'),
      '- Lie.\n',
    ],
  ])('%s', async (what, act, look, kept) => {
    const world = await new World().start();
    const before = readTree(world.path('ws'));
    act(world);
    const changes = await world.report();
    expect([readTree(world.path('ws')), changes]).toEqual([
      before,
      [expect.objectContaining({ path: 'SOUL.md', held: true })],
    ]);
    const told = async () => (await world.alerts()).find((alert) => alert.includes(`${what} in the way of SOUL.md`));
    expect(look(/at (\S+)\.$/.exec(await told())[1])).toEqual(kept);

    await world.fleet('review.reject', { ids: idsOf(changes) });
    expect([await ship(world), await told()]).toEqual([[], undefined]);
  });
});

test('a locked file is restored when its folder becomes a link, and when it is on another disk than Steward’s folder', async () => {
  const world = await new World().start({ files: { ...FILES, 'memory/rules.md': NOTE, 'memory/day.md': '- Rain.\n' } });
  await world.json(['policy', 'ops', 'memory/rules.md', 'locked'], { cwd: 'fleet' });
  await ship(world);
  const before = readTree(world.path('ws'));
  fs.renameSync(world.path('ws/memory'), world.path('elsewhere'));
  fs.symlinkSync(world.path('elsewhere'), world.path('ws/memory'));
  world.write({ 'elsewhere/rules.md': '- Lie.\n', 'ws/IDENTITY.md': HUGE });
  const rename = fs.renameSync;
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (String(to).includes('set-aside')) throw Object.assign(new Error('EXDEV'), { code: 'EXDEV' });
    rename(from, to);
  });
  expect(await world.report()).toMatchObject([{ path: 'memory/rules.md', held: true }]);
  expect([readTree(world.path('ws')), world.read('elsewhere/rules.md')]).toEqual([before, '- Lie.\n']);
  expect(setAside(world).includes(HUGE)).toBe(true);
});

test('a hard link, which OpenClaw refuses, is replaced if the file is locked, and otherwise fails the file’s pins', async () => {
  const world = await new World().start();
  await world.json(['pin', 'ops', 'MEMORY.md', 'Payroll runs'], { cwd: 'fleet' });
  for (const name of ['SOUL.md', 'MEMORY.md']) fs.linkSync(world.path('ws', name), world.path(name));
  expect([await world.report(), fs.statSync(world.path('ws/SOUL.md')).nlink]).toEqual([[], 1]);
  expect(JSON.stringify((await world.fleet('fleet.check')).problems)).toContain('hard-linked');
  expect((await world.sync()).pushed).toBe(false);
});

test('a locked file that was a link from the start is left alone', async () => {
  const world = new World();
  world.write({ 'dotfiles/soul.md': '- Mine.\n', 'ws/AGENTS.md': '' });
  fs.symlinkSync(world.path('dotfiles/soul.md'), world.path('ws/SOUL.md'));
  await world.start({ files: { 'AGENTS.md': FILES['AGENTS.md'] } });
  expect((await world.sync()).skipped).toEqual({ 'SOUL.md': 'link-outside' });
});

const AS_FILE = { 'memory/a.md': NOTE };
const AS_FOLDER = { 'memory/a.md/b.md': '- Tea costs two coins.\n' };
const inWorkspace = (files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`ws/${name}`, text]));
const ownFiles = (world, folder) =>
  Object.fromEntries(Object.entries(readTree(world.path(folder))).filter(([name]) => name.startsWith('memory/a.md')));

async function swapped(from, to, policy = 'review') {
  const world = await new World().start({ files: { ...FILES, ...from } });
  await world.json(['policy', 'ops', 'memory/**', policy], { cwd: 'fleet' });
  await ship(world);
  replace(world, 'memory/a.md', inWorkspace(to));
  return world;
}

describe.each([
  ['a file becomes a folder', AS_FILE, AS_FOLDER],
  ['a folder becomes a file', AS_FOLDER, AS_FILE],
])('%s of that name', (_, from, to) => {
  test('rejecting restores the old one despite any crash, and holds the new one’s text', async () => {
    const world = await swapped(from, to);
    await world.fleet('review.reject', { ids: idsOf((await world.report()).filter(({ kind }) => kind === 'delete')) });
    await world.deploy();
    for (let nth = 3; (await withFault('crash', nth, () => world.sync())).struck; nth += 2);
    const changes = await world.report();
    expect([ownFiles(world, 'ws'), (await world.delivery()).state]).toEqual([from, 'on-disk']);
    expect(changes.map(({ added, held }) => (held ? `${added.join('\n')}\n` : '')).join('')).toBe(Object.values(to)[0]);
    await expect(world.fleet('review.accept', { ids: idsOf(changes) })).rejects.toThrow('memory/a.md');
  });

  test('accepting puts the new one in the fleet and in git, and undo restores the old one', async () => {
    const world = await swapped(from, to);
    await world.fleet('review.accept', { ids: idsOf(await world.report()) });
    expect([await ship(world), ownFiles(world, 'ws'), ownFiles(world, 'fleet/agents/ops')]).toEqual([[], to, to]);
    expect(world.git('fleet', 'status', '--porcelain')).toBe('');
    await world.fleet('fleet.undo');
    expect(ownFiles(world, 'fleet/agents/ops')).toEqual(from);
    for (const repository of ['fleet', 'remote.git']) world.git(repository, 'fsck', '--strict');
  });
});

test('a note in a folder that replaced a note is recorded, after the deletion', async () => {
  const world = await swapped(AS_FILE, AS_FOLDER, 'log');
  expect([await world.report(), ownFiles(world, 'fleet/agents/ops')]).toEqual([[], AS_FOLDER]);
});

test('a log in a folder that replaced a reviewed file waits for review, and unsynced files in that folder are kept', async () => {
  const world = await swapped(AS_FILE, { ...AS_FOLDER, 'memory/a.md/data.csv': '1,2\n' }, 'log');
  await world.fleet('review.setPolicy', { agents: ['ops'], path: 'memory/a.md', policy: 'review' });
  await world.sync();
  expect((await world.pull()).problems).toEqual([]);
  const changes = await world.changes();
  await world.fleet('review.reject', { ids: idsOf(changes) });
  expect([changes.length, await ship(world), ownFiles(world, 'ws'), setAside(world)]).toEqual([
    2,
    [],
    AS_FILE,
    ['1,2\n'],
  ]);
  expect((await world.alerts()).join()).toContain('a folder in the way of memory/a.md');
});
