import fs from 'node:fs';
import { expect, test } from 'vitest';
import { WorkspaceState } from '../../../core/agent/workspace/workspace-state.ts';
import { hashObject } from '../../../core/platform/git/formats.ts';
import { ObjectDatabase } from '../../../core/platform/git/objects.ts';
import { GitStore } from '../../../core/platform/git/store.ts';
import { createFileLeaf } from '../../../core/platform/git/trees.ts';
import { LONG_MEMORY } from '../../support/texts.ts';
import { MEMORY, World } from '../../support/world.ts';

test.each(['true', 'false'])('every object that git has packed reads back, with deltas by offset: %s', (byOffset) => {
  const world = new World();
  world.git('', 'init', 'notes');
  for (let version = 0; version < 12; version++) {
    world.write({ 'notes/MEMORY.md': `${LONG_MEMORY.repeat(4).slice(version * 50)}- Version ${version}.\n` });
    for (const args of [
      ['add', '.'],
      ['commit', '-m', 'Next'],
    ])
      world.git('notes', ...args);
  }
  // It is opened first, as a running app would have it.
  const objects = new ObjectDatabase(world.path('notes/.git'));
  expect(objects.has(world.git('notes', 'rev-parse', 'HEAD'))).toBe(true);
  world.git('notes', '-c', `repack.useDeltaBaseOffset=${byOffset}`, 'repack', '-adf');

  const listed = world
    .git('notes', 'cat-file', '--batch-all-objects', '--batch-check=%(objectname) %(deltabase)')
    .split('\n');
  expect(listed.filter((line) => !line.endsWith('0'.repeat(40))).length).toBeGreaterThan(5);
  for (const [oid] of listed.map((line) => line.split(' '))) expect(hashObject(objects.read(oid))).toBe(oid);
});

test('a sync repacks a store that has grown, and asks for git where there is none', async () => {
  const world = await new World().start();
  const { store } = new WorkspaceState(world.context('server'), world.path('ws'));
  const blobs = Array.from({ length: 12_000 }, (_, n) => ({ type: 'blob', body: Buffer.from(String(n)) }) as const);
  const more = blobs.splice(6_000);
  const isInCrowd = (blob) => hashObject(blob).startsWith('17');
  const written = blobs.filter(isInCrowd).map((blob) => store.objects.write(blob));

  const tree = await store.writeTree(written.map((oid) => ({ ...createFileLeaf(oid), path: oid })));
  await store.moveRef('refs/heads/old', undefined, await store.writeCommit(tree, [], 'Old', new Date()));

  const git = (...args) => world.git('', `--git-dir=${store.gitdir}`, ...args);
  git('repack', '-d', '--no-write-bitmap-index');
  written.push(...more.filter(isInCrowd).map((blob) => store.objects.write(blob)));
  const before = git('cat-file', '--batch-all-objects', '--batch-check').split('\n');

  world.environment = { PATH: '' };
  expect(await world.sync()).toMatchObject({ problems: [], alerts: [expect.stringContaining('Install git')] });
  world.environment = {};
  expect(await world.sync()).toMatchObject({ problems: [], alerts: [] });
  expect(git('count-objects', '-v')).toMatch(/^count: 0\n[^]*^packs: 1$/m);
  expect(git('cat-file', '--batch-all-objects', '--batch-check').split('\n')).toEqual(expect.arrayContaining(before));
  expect(git('fsck', '--full', '--no-dangling')).toBe('');
  expect(written.every((oid) => store.objects.has(oid))).toBe(true);
  world.write({ 'ws/MEMORY.md': `${MEMORY}- New.\n` });
  expect(await world.report()).toMatchObject([{ added: ['- New.'] }]);
});

test('a file’s history is the same with git and without, through a rename', async () => {
  const world = new World();
  world.git('', 'init', 'notes');
  const commit = (files) => {
    world.write(files);
    for (const args of [
      ['add', '-A'],
      ['commit', '-m', 'Next'],
    ])
      world.git('notes', ...args);
  };
  commit({ 'notes/OLD.md': MEMORY });
  commit({ 'notes/OLD.md': `${MEMORY}- One.\n` });
  commit({ 'notes/OTHER.md': '# Other\n' });
  fs.renameSync(world.path('notes/OLD.md'), world.path('notes/NEW.md'));
  commit({});
  commit({ 'notes/NEW.md': `${MEMORY}- Two.\n` });
  const history = () => world.call('history.list', { root: world.path('notes'), path: 'NEW.md', limit: 10 });

  const withGit = await history();
  expect(withGit.versions.map(({ files: [{ kind }] }) => kind)).toEqual(['edit', 'rename', 'edit', 'create']);
  world.environment = { PATH: '' };
  expect(await history()).toEqual(withGit);
});

test('a symbolic branch, a stray index and a pack pruned meanwhile are handled as git handles them', async () => {
  const world = new World();
  world.write({ 'notes/A.md': 'Kept.', 'notes/B.md': 'Dropped.' });
  for (const line of [
    'init -b main',
    'add A.md',
    'commit -m First',
    'add B.md',
    'repack -ad',
    'reset',
    'symbolic-ref refs/heads/old refs/heads/main',
  ])
    world.git('notes', ...line.split(' '));
  const [store, dropped] = [new GitStore(world.path('notes/.git')), world.git('notes', 'hash-object', 'B.md')];
  expect([await store.readRef('refs/heads/old'), await store.has(dropped)]).toEqual([
    world.git('notes', 'rev-parse', 'main'),
    true,
  ]);

  world.git('notes', 'gc', '--prune=now');
  world.write({ 'notes/.git/objects/pack/pack-0000.idx': '' });
  expect(world.git('notes', 'cat-file', 'blob', await store.writeText('Dropped.'))).toBe('Dropped.');
});

test('doctor warns about a fleet that cannot be packed', async () => {
  const world = await new World().start();
  const objects = new ObjectDatabase(world.path('fleet/.git'));
  const blobs = Array.from({ length: 6_000 }, (_, n) => ({ type: 'blob', body: Buffer.from(String(n)) }) as const);
  for (const blob of blobs) if (hashObject(blob).startsWith('17')) objects.write(blob);
  world.environment = { PATH: '' };
  const { findings } = await world.call('doctor.examine', { folder: world.path('fleet') });
  expect(findings).toContainEqual(
    expect.objectContaining({ verdict: 'warning', next: expect.stringContaining('Install git') }),
  );
});
