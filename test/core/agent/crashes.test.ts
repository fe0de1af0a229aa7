// Real processes that are killed or that race. every-write.test.ts fails each single write.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { afterEach, expect, test, vi } from 'vitest';
import { CLI, readTree } from '../../support/sandbox.ts';
import { FILES, MEMORY, World } from '../../support/world.ts';

afterEach(() => vi.restoreAllMocks());

const KILL_AT_RENAME = `
const fs = require('node:fs');
const rename = fs.renameSync;
let left = Number(process.env.RENAMES);
fs.renameSync = (...args) => {
  rename(...args);
  if (--left === 0) process.kill(process.pid, 'SIGKILL');
};`;

/** A deployment that edits two files is waiting, and the agent has written since its last sync. */
async function aboutToSync() {
  const world = await new World().start();
  world.edit('ws/MEMORY.md', (text) => `${text}- Wrong.\n`);
  await world.fleet('review.reject', { ids: [(await world.report())[0].id] });
  world.edit('fleet/agents/ops/MEMORY.md', (text) => text.replace('## Facts\n\n', '## Facts\n\n---\n'));
  world.write({ 'fleet/shared/foundation.md': 'We sell tea.\n' });
  await world.deploy();
  world.edit('ws/MEMORY.md', (text) => `${text}- Before.\n`);
  return world;
}
const MERGED = `${MEMORY.replace('## Facts\n\n', '## Facts\n\n---\n')}- Before.\n`;

test('the next sync finishes a killed sync at once, with nothing lost, duplicated or left behind', async () => {
  const world = await aboutToSync();
  const folders = ['ws', 'server', 'remote.git', 'fleet'];
  for (const folder of folders) fs.cpSync(world.path(folder), world.path('saved', folder), { recursive: true });
  world.write({ 'kill.cjs': KILL_AT_RENAME });

  let kills = 0;
  for (let signal = 'SIGKILL'; signal; kills++) {
    for (const folder of folders) {
      fs.rmSync(world.path(folder), { recursive: true });
      fs.cpSync(world.path('saved', folder), world.path(folder), { recursive: true });
    }
    const env = { ...world.env('server'), RENAMES: String(5 * kills + 1) };
    ({ signal } = spawnSync(process.execPath, ['--require', world.path('kill.cjs'), CLI, 'agent', 'sync'], {
      cwd: world.path('ws'),
      env,
    }));
    world.edit('ws/MEMORY.md', (text) => `${text}- After.\n`);

    expect((await world.report()).map(({ added, held }) => [added, held])).toEqual([
      [['- Before.'], false],
      [['- After.'], false],
    ]);
    expect([world.read('ws/MEMORY.md'), (await world.delivery()).state]).toEqual([`${MERGED}- After.\n`, 'on-disk']);
    expect(Object.keys(readTree(world.path('ws'))).filter((name) => !name.endsWith('.md'))).toEqual([]);
  }
  expect(kills).toBeGreaterThan(4);
}, 300_000);

test('a file that the agent writes just as it is being replaced is merged again', async () => {
  const world = await aboutToSync();
  const rename = fs.renameSync;
  let raced = false;
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    rename(from, to);
    if (raced || !String(to).endsWith('journal.json')) return;
    raced = true;
    world.edit('ws/MEMORY.md', (text) => `${text}- During.\n`);
  });
  await world.sync();
  expect(world.read('ws/MEMORY.md')).toBe(`${MERGED}- During.\n`);
});

test('after a second crash, before the new journal is written, files staged before the first do not count as applied', async () => {
  const world = await aboutToSync();
  const rename = fs.renameSync;
  for (const journalIsWritten of [true, false]) {
    vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      const isJournal = String(to).endsWith('journal.json');
      if (!isJournal || journalIsWritten) rename(from, to);
      if (isJournal) throw new Error('crash');
    });
    await expect(world.sync()).rejects.toThrow('crash');
    vi.restoreAllMocks();
  }
  expect([(await world.report()).map(({ added }) => added), world.read('ws/MEMORY.md')]).toEqual([
    [['- Before.']],
    MERGED,
  ]);
});

test('a read-only workspace is reported to the steward, and gets the deployment once it is writable', async () => {
  const world = await aboutToSync();
  // Root can write anywhere, so the permission error is mocked.
  const open = fs.openSync;
  vi.spyOn(fs, 'openSync').mockImplementation((file, flags, mode) => {
    if (flags === 'wx' && String(file).startsWith(world.path('ws')))
      throw Object.assign(new Error('EACCES'), { code: 'EACCES', path: file });
    return open(file, flags, mode);
  });
  expect((await world.sync()).problems).toEqual([
    {
      kind: 'disk',
      message: `${world.path('ws')} is read-only, or you do not have permission to use it.`,
      next: expect.any(String),
    },
  ]);
  await world.pull();
  expect([(await world.delivery()).state, world.read('ws/AGENTS.md')]).toEqual(['failed', FILES['AGENTS.md']]);

  vi.restoreAllMocks();
  await world.report();
  expect([(await world.delivery()).state, world.read('ws/MEMORY.md')]).toEqual(['on-disk', MERGED]);
});

test('concurrent writers to one fleet lose no commit, and a dead process’s lock blocks none of them', async () => {
  const world = await new World().start();
  const dead = spawnSync(process.execPath, ['-e', '0']).pid;
  world.write({ 'fleet/.git/steward/lock': `${dead} on ${os.hostname()}`, 'fleet/.git/index.lock': '' });
  const names = ['a', 'b', 'c', 'd'];
  await Promise.all(names.map((name) => world.json(['add', name], { cwd: 'fleet' })));
  expect(world.git('fleet', 'log', '-4', '--format=%s').split('\n').toSorted()).toEqual(
    names.map((name) => `Add the agent ${name}`),
  );
});

test('git’s own lock is respected', async () => {
  const world = await new World().start();
  world.write({ 'fleet/.git/index.lock': '', 'fleet/agents/ops/MEMORY.md': 'New.\n' });
  await expect(world.deploy()).rejects.toThrow('Git is using this repository');
  expect(fs.existsSync(world.path('fleet/.git/index.lock'))).toBe(true);
});

test('concurrent decisions from several processes, and concurrent git commits, are all kept', async () => {
  const world = await new World().start();
  const lines = ['- The van is red.', '- Lunch is at noon.', '- Tea costs two coins.'];
  world.edit('ws/MEMORY.md', (text) => `${text + lines.join('\n')}\n`);
  const ids = (await world.report()).map(({ id }) => id);
  world.write({ 'fleet/NOTES.txt': 'Mine.\n' });
  world.git('fleet', 'add', 'NOTES.txt');
  const deciding = Promise.all(ids.map((id) => world.json(['accept', id], { cwd: 'fleet' })));
  world.git('fleet', 'commit', '-m', 'By git');
  await Promise.all([deciding, ...[0, 1].map(() => world.json(['agent', 'sync'], { cwd: 'ws', computer: 'server' }))]);
  expect(world.git('fleet', 'log', '-4', '--format=%s').split('\n').toSorted()).toEqual([
    ...Array(3).fill('Accept 1 change to ops/MEMORY.md'),
    'By git',
  ]);
  expect([world.read('fleet/agents/ops/MEMORY.md'), await world.report()]).toEqual([world.read('ws/MEMORY.md'), []]);
  expect(world.git('fleet', 'status', '--porcelain')).toBe('');
});
