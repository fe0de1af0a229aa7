import fs from 'node:fs';
import { expect, test } from 'vitest';
import { LIMITS } from '../../../shared/base/limits.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { readTree } from '../../support/sandbox.ts';
import { MEMORY, World } from '../../support/world.ts';

function folder() {
  const world = new World();
  world.write({ 'ws/SOUL.md': 'old\n', 'outside/secret.md': 'secret\n' });
  return { world, act: (name, input) => world.call(`files.${name}`, { root: world.path('ws'), ...input }) };
}

test.each([
  '../outside/secret.md',
  '/etc/x.md',
  'a/../../x.md',
  'C:/x.md',
  '..\\x.md',
  '.git/x.md',
  'notes.txt',
  'a\0.md',
  'linked/secret.md',
  'link.md',
])('the path %j is refused by every command', async (path) => {
  const { world, act } = folder();
  fs.symlinkSync(world.path('outside'), world.path('ws/linked'));
  fs.symlinkSync(world.path('outside/secret.md'), world.path('ws/link.md'));
  const attempts = [
    act('read', { path }),
    act('create', { path, text: 'x' }),
    act('save', { path, text: 'x', base: null }),
    act('delete', { path }),
    act('rename', { path: 'SOUL.md', to: path }),
  ];
  for (const attempt of await Promise.allSettled(attempts))
    expect(attempt).toMatchObject({ reason: { kind: 'refused' } });
  expect([readTree(world.path('outside')), world.read('ws/SOUL.md')]).toEqual([{ 'secret.md': 'secret\n' }, 'old\n']);
});

test('a save never overwrites a change that it has not seen', async () => {
  const { world, act } = folder();
  await expect(act('save', { path: 'SOUL.md', text: 'mine\n', base: shortHash('older\n') })).rejects.toMatchObject({
    kind: 'outdated',
  });
  expect(world.read('ws/SOUL.md')).toBe('old\n');
});

test('a save keeps the file’s mode, and a copy of what it replaced', async () => {
  const { world, act } = folder();
  fs.chmodSync(world.path('ws/SOUL.md'), 0o640);
  await act('save', { path: 'SOUL.md', text: 'new\n', base: shortHash('old\n') });
  expect(readTree(world.path('ws'))).toEqual({ 'SOUL.md': 'new\n' });
  expect(fs.statSync(world.path('ws/SOUL.md')).mode & 0o777).toBe(0o640);
  expect(Object.values(readTree(world.path('laptop/state/replaced')))).toEqual(['old\n']);
});

test('a name that is taken, in any case, is refused; a file may change its own case', async () => {
  const { world, act } = folder();
  await expect(act('create', { path: 'soul.md', text: '' })).rejects.toThrow('already a file called SOUL.md');
  await act('rename', { path: 'SOUL.md', to: 'Soul.md' });
  expect(readTree(world.path('ws'))).toEqual({ 'Soul.md': 'old\n' });
});

test('a file past the limit is refused, with the limit', async () => {
  const { world, act } = folder();
  await expect(act('create', { path: 'big.md', text: 'x'.repeat(LIMITS.fileBytes + 1) })).rejects.toThrow('up to 4 MB');
  fs.truncateSync(world.path('ws/SOUL.md'), 2 ** 31);
  await expect(act('read', { path: 'SOUL.md' })).rejects.toThrow('is 2048 MB');
});

test('in a fleet each action is a commit that can be undone, and git sees a clean tree', async () => {
  const world = await new World().start();
  await world.fleet('files.save', { path: 'agents/ops/MEMORY.md', text: 'Short.\n', base: shortHash(MEMORY) });
  await world.fleet('files.rename', { path: 'agents/ops/MEMORY.md', to: 'agents/ops/memory/old.md' });
  await world.fleet('files.delete', { path: 'agents/ops/memory/old.md' });
  expect(world.git('fleet', 'status', '--porcelain')).toBe('');

  for (let step = 0; step < 3; step++) await world.fleet('fleet.undo');
  expect(world.read('fleet/agents/ops/MEMORY.md')).toBe(MEMORY);
  await expect(world.fleet('fleet.undo')).rejects.toThrow('no action left');
  await expect(world.fleet('files.create', { path: 'README.md', text: '' })).rejects.toThrow('not one of the fleet');
});
