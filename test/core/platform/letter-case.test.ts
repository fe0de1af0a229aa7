// Simulates a case-insensitive disk by rewriting the paths that reach `fs`.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { finishJournaledWrites, writeJournaledFiles } from '../../../core/fleet/repository/journal.ts';
import { World } from '../../support/world.ts';

function ignoreCaseIn(root) {
  const { readdirSync, existsSync } = fs;
  function respelt(file) {
    if (typeof file !== 'string' || !file.startsWith(`${root}/`)) return file;
    const [folder, name] = [respelt(path.dirname(file)), path.basename(file)];
    const names = existsSync(folder) ? readdirSync(folder) : [];
    return path.join(folder, names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
  }
  for (const name of ['exists', 'stat', 'lstat', 'access', 'readFile', 'readdir', 'mkdir', 'open', 'rm', 'rename']) {
    const real = fs[`${name}Sync`];
    vi.spyOn(fs, `${name}Sync`).mockImplementation((...args) => real(...args.map(respelt)));
  }
  onTestFinished(() => vi.restoreAllMocks());
}

const markdownIn = (root) =>
  Object.fromEntries(
    fs
      .readdirSync(root)
      .filter((name) => name.endsWith('.md'))
      .map((name) => [name, fs.readFileSync(path.join(root, name), 'utf8')]),
  );

function fleetWith(name) {
  const world = new World();
  world.write({ 'fleet/.git/HEAD': '', [`fleet/shared/${name}`]: 'A.\n' });
  ignoreCaseIn(world.path('fleet'));
  return [world.path('fleet'), () => markdownIn(world.path('fleet/shared'))];
}

const NEW = { before: null, after: 'A.\n' };
const RENAME = { to: '', files: { 'shared/notes.md': NEW, 'shared/Notes.md': { before: 'A.\n', after: null } } };

test.each([
  ['in one action', writeJournaledFiles, 'Notes.md'],
  ['after a crash before it', finishJournaledWrites, 'Notes.md'],
  ['after a crash behind it', finishJournaledWrites, 'notes.md'],
])('a fleet’s file is renamed only in case %s', (_, write, found) => {
  const [root, shared] = fleetWith(found);
  write(root, RENAME);
  expect(shared()).toEqual({ 'notes.md': 'A.\n' });
});

test('a fleet’s file never overwrites one whose name differs only in case', () => {
  const [root, shared] = fleetWith('Notes.md');
  for (const files of [{ 'shared/notes.md': NEW }, { 'shared/b.md': NEW, 'shared/B.md': NEW }])
    expect(() => writeJournaledFiles(root, { to: '', files })).toThrow('this disk ignores the case of names');
  expect(shared()).toEqual({ 'Notes.md': 'A.\n' });
});

test('a machine writes one of two files whose names differ only in case, and says why it skipped the other', async () => {
  const world = await new World().start();
  world.write({ 'fleet/agents/ops/Notes.md': 'One.\n', 'fleet/agents/ops/notes.md': 'Two.\n' });
  await world.deploy();
  ignoreCaseIn(world.path('ws'));
  expect((await world.sync()).problems).toMatchObject([
    { message: expect.stringContaining('notes.md cannot be written beside Notes.md') },
  ]);
  expect(markdownIn(world.path('ws'))).toMatchObject({ 'Notes.md': 'One.\n' });
  expect(await world.report()).toEqual([]);
});
