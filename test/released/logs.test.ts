// The last release in format 1 made this archive. It accepted additions to logs automatically, and called them approved.
// In it, USER.md was a log for one deployment, the steward added a line to playbook.md, the entry in
// memory/2026-03-03.md is accepted but not deployed, and a new line in report.md is undecided.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readTree } from '../support/sandbox.ts';
import { World } from '../support/world.ts';

test('a released fleet’s approved logs become notes, and nothing is lost', async () => {
  const world = new World();
  world.remove();
  world.root = '/tmp/steward-format-1-logs';
  world.remove();
  fs.mkdirSync(world.root);
  const archive = path.join(import.meta.dirname, 'format-1-logs.tar.gz');
  execFileSync('tar', ['-xzf', archive, '--no-same-owner', '-C', world.root]);
  const workspace = readTree(world.path('ws'));
  async function listLabels() {
    const own = (await world.fleet('review.policies', { agent: 'ops' })).files.filter(({ shared }) => !shared);
    return Object.fromEntries(own.map((file) => [file.path, `${file.policy} ${file.isNote ? 'note' : 'approved'}`]));
  }
  const labels = {
    'AGENTS.md': 'review approved',
    'MEMORY.md': 'review approved',
    'USER.md': 'review note',
    'playbook.md': 'review approved',
    'report.md': 'log note',
    'memory/imported.md': 'log note',
    'memory/2026-03-02.md': 'log note',
    'memory/2026-03-03.md': 'log note',
  };
  expect(await listLabels()).toEqual(labels);
  const { days } = await world.fleet('review.notes', { since: '2026-01-01' });
  expect(days.flatMap(({ notes }) => notes.map((note) => note.path))).toEqual([
    'memory/2026-03-02.md',
    'memory/2026-03-03.md',
    'USER.md',
  ]);

  for (const file of ['agents/ops/memory/2026-03-02.md', 'agents/ops/memory/2026-03-03.md']) {
    const { versions } = await world.fleet('history.list', { path: file, limit: 9 });
    expect(versions).toMatchObject([
      { by: 'ops, recorded as a note', subject: 'Record changes to 1 note', files: [{ isNote: true }] },
    ]);
    const { text, by } = (await world.fleet('history.lines', { path: file })).lines.at(-1);
    expect(by).toBe('ops, recorded as a note');
    expect((await world.fleet('history.why', { agent: 'ops', text, file, limit: 1 })).stories).toMatchObject([
      { state: 'note', writer: { kind: 'agent', agent: 'ops' }, decision: { how: 'recorded' } },
    ]);
  }
  const story = await world.fleet('history.why', { agent: 'ops', text: 'cycles to work', limit: 1 });
  expect(story.stories).toMatchObject([{ path: 'USER.md', state: 'note', decision: { how: 'recorded' } }]);

  await world.deploy();
  const changes = await world.changes();
  expect(changes.map((change) => [change.path, ...change.added])).toEqual([
    ['USER.md', '- Likes tea.'],
    ['USER.md', '- Cycles to work.'],
  ]);
  await world.fleet('review.accept', { ids: changes.map(({ id }) => id) });
  await world.deploy();
  expect(await listLabels()).toEqual({ ...labels, 'USER.md': 'review approved' });
  expect(readTree(world.path('ws'))).toEqual(workspace);
  expect(workspace).toMatchObject(readTree(world.path('fleet/agents/ops')));
});
