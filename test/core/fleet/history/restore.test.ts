import fs from 'node:fs';
import { expect, test } from 'vitest';
import { shortHash } from '../../../../shared/base/text/hash.ts';
import { MEMORY, World } from '../../../support/world.ts';

test('what was replaced in a plain folder is listed and restored from the command line', async () => {
  const world = new World();
  const root = world.path('ws');
  world.write({ 'ws/memory/a.md': 'Inner.\r\n', 'ws/a.md': 'Outer.\n' });
  // Format 1 named its copies like this.
  world.write({ [`laptop/state/replaced/${shortHash(root)}/2026-01-02T03-04-05.000Z-0a1b-a.md`]: 'Oldest.\n' });
  await world.call('files.delete', { root, path: 'memory/a.md' });

  const { replaced } = await world.json(['history'], { cwd: 'ws' });
  expect(replaced).toMatchObject([
    { path: 'memory/a.md', missing: true },
    { path: 'a.md', missing: false, time: '2026-01-02T03:04:05.000Z' },
  ]);
  await world.json(['restore', 'a.md', '--to', replaced[0].id], { cwd: 'ws/memory' });
  await world.call('history.restore', { root, path: 'a.md', version: replaced[1].id });
  expect([world.read('ws/memory/a.md'), world.read('ws/a.md')]).toEqual(['Inner.\r\n', 'Oldest.\n']);
  const [undone] = (await world.call('history.replaced', { root, path: 'a.md', limit: 9 })).replaced;
  expect(fs.readFileSync(undone.keptAt, 'utf8')).toBe('Outer.\n');
});

test('a deleted file’s last text is available, however it was deleted', async () => {
  const world = await new World().start();
  const last = async (name) => (await world.fleet('history.lastText', { path: `agents/ops/${name}` })).text;
  await world.fleet('files.rename', { path: 'agents/ops/MEMORY.md', to: 'agents/ops/OLD.md' });
  fs.rmSync(world.path('fleet/agents/ops/AGENTS.md'));
  const withSecret = '- Guest wifi password: teapot2026\n';
  world.write({ 'fleet/agents/ops/SOUL.md': withSecret });
  expect(await last('AGENTS.md')).toBe('# Agents\n\n- Be brief.\n');
  await world.fleet('files.delete', { path: 'agents/ops/SOUL.md' });
  expect(await Promise.all(['MEMORY.md', 'AGENTS.md', 'SOUL.md', 'NEVER.md'].map(last))).toEqual([
    MEMORY,
    '# Agents\n\n- Be brief.\n',
    withSecret,
    null,
  ]);
});

test('a restore or a roll-back is refused if what was shown has changed', async () => {
  const world = await new World().start();
  const path = 'agents/ops/MEMORY.md';
  const version = (await world.fleet('history.list', { path, limit: 1 })).versions[0].id;
  const looks = {
    'history.restore': () => world.fleet('history.compare', { path, from: 'now', to: version }),
    'history.rollBack': () => world.fleet('history.rollBack', { agent: 'ops', version, dryRun: true }),
  };
  for (const [name, look] of Object.entries(looks)) {
    world.write({ [`fleet/${path}`]: `${MEMORY}- Seen.\n` });
    const { seen } = await look();
    world.edit(`fleet/${path}`, (text) => `${text}- Unseen.\n`);
    await expect(world.fleet(name, { agent: 'ops', path, version, seen })).rejects.toMatchObject({ kind: 'outdated' });
    expect(world.read(`fleet/${path}`)).toContain('Unseen');
    await world.fleet(name, { agent: 'ops', path, version, seen: (await look()).seen });
    expect(world.read(`fleet/${path}`)).toBe(MEMORY);
  }
});
