import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readTree, writeTree } from '../../support/sandbox.ts';
import { FILES, MEMORY, World } from '../../support/world.ts';

const ids = (changes) => changes.map(({ id }) => id);

test('sync touches only what syncs, and an idle round commits nothing', async () => {
  const others = { '.git/HEAD': 'theirs', '.env': 'KEY=1', 'skills/x/SKILL.md': 'code', 'memory/.dreams/a.md': 'chat' };
  const world = await new World().start({ files: { ...FILES, ...others } });
  const tip = world.git('remote.git', 'rev-parse', 'agent/ops');
  expect(await world.sync()).toMatchObject({ pushed: false, written: [] });
  expect(world.git('remote.git', 'rev-parse', 'agent/ops')).toBe(tip);
  expect(readTree(world.path('ws'))).toMatchObject({ ...FILES, ...others });
  expect(world.git('remote.git', 'ls-tree', '-r', '--name-only', 'agent/ops:files').split('\n')).toEqual([
    'AGENTS.md',
    'MEMORY.md',
    'SOUL.md',
    'constraints.md',
    'foundation.md',
    'memory/shared.md',
  ]);
});

test('the boot block reaches the disk and the preview, and never the inbox', async () => {
  const world = await new World().start();
  world.write({
    'fleet/shared/foundation.md': 'We sell tea.\n',
    'openclaw.json': '{agents: {defaults: {bootstrapMaxChars: 5000}}, key: "private"}',
  });
  await world.deploy();
  world.edit('ws/AGENTS.md', (text) => `${text}- Be kind.\n`);
  const changes = await world.report();

  const onDisk = `<!-- steward:begin -->\nWe sell tea.\n<!-- steward:end -->\n\n${FILES['AGENTS.md']}- Be kind.\n`;
  expect([world.read('ws/AGENTS.md'), changes.map(({ added }) => added)]).toEqual([onDisk, [['- Be kind.']]]);
  const predicted = await world.fleet('boot.preview', { agent: 'ops' });
  expect(predicted.prompt).toBe(
    (await world.call('boot.preview', { folder: world.path('ws'), runtime: 'openclaw@2026.3.22' })).prompt,
  );
  expect(predicted.files[0].limit).toBe(5_000);
  expect(world.git('remote.git', 'show', 'agent/ops:manifest.json')).not.toContain('private');
});

test('several deployments apply in order, around what the agent wrote meanwhile', async () => {
  const world = await new World().start();
  world.edit('ws/MEMORY.md', (text) => `${text}- Keep.\n- Drop.\n`);
  const [keep, drop] = await world.report();
  await world.fleet('review.reject', { ids: [drop.id] });
  await world.deploy();
  await world.fleet('review.accept', { ids: [keep.id] });
  world.edit('fleet/agents/ops/MEMORY.md', (text) => text.replace('02:00', '03:00'));
  await world.deploy();
  world.edit('ws/MEMORY.md', (text) => `${text}- Later.\n`);

  expect((await world.sync()).applied).toEqual([2, 3]);
  expect(world.read('ws/MEMORY.md')).toBe(`${MEMORY.replace('02:00', '03:00')}- Keep.\n- Later.\n`);
});

test('an outdated id is refused, and decides nothing', async () => {
  const world = await new World().start();
  world.edit('ws/MEMORY.md', (text) => `${text}- One.\n- Two.\n`);
  const before = await world.report();
  world.edit('ws/MEMORY.md', (text) => text.replace('Two.', 'Two more.'));
  await world.report();
  await expect(world.fleet('review.accept', { ids: ids(before) })).rejects.toMatchObject({ kind: 'outdated' });
  expect(world.read('fleet/agents/ops/MEMORY.md')).toBe(MEMORY);
});

test('a decision is undone also once it is deployed', async () => {
  const world = await new World().start();
  world.edit('ws/MEMORY.md', (text) => `${text}- Keep.\n- Drop.\n`);
  const [keep, drop] = await world.report();
  await world.fleet('review.accept', { ids: [keep.id] });
  await world.fleet('review.reject', { ids: [drop.id] });
  await world.deploy();
  await world.sync();
  for (let step = 0; step < 2; step++) await world.fleet('fleet.undo');
  await world.deploy();
  expect(await world.report()).toMatchObject([
    { id: drop.id, held: true },
    { id: keep.id, held: false },
  ]);
  expect([world.read('fleet/agents/ops/MEMORY.md'), world.read('ws/MEMORY.md')]).toEqual([
    MEMORY,
    `${MEMORY}- Keep.\n`,
  ]);
});

test('only changes to the agent’s own notes are recorded', async () => {
  const world = await new World().start({ files: { ...FILES, 'memory/old.md': '- Alpha.\n- Beta.\n' } });
  world.write({
    'ws/memory/new.md': '# Today\n\n- Done.\n',
    'ws/memory/old.md': '- Alpha.\n',
    'ws/memory/moved.md': `${MEMORY}- Smuggled.\n`,
  });
  fs.rmSync(world.path('ws/MEMORY.md'));
  world.edit('ws/memory/shared.md', (text) => `${text}\n- For all.\n`);
  const changes = await world.report();

  expect([world.read('fleet/agents/ops/memory/new.md'), world.read('fleet/agents/ops/MEMORY.md')]).toEqual([
    '# Today\n\n- Done.\n',
    MEMORY,
  ]);
  expect(changes.flatMap(({ removed, added }) => [...removed, ...added]).toSorted()).toEqual([
    '- For all.',
    '- Smuggled.',
  ]);
});

test('joining a workspace that has drifted writes what is missing and removes nothing', async () => {
  const world = await new World().start();
  await world.fleet('fleet.addAgent', {
    name: 'mail',
    runtime: 'openclaw@2026.3.22',
    from: writeTree(world.path('copy'), FILES),
  });
  world.edit('fleet/agents/mail/MEMORY.md', (text) => text.replace('- Backups run at 02:00.\n', ''));
  await world.deploy();
  writeTree(world.path('mail'), { 'SOUL.md': `${FILES['SOUL.md']}- Since the copy.\n`, 'MEMORY.md': MEMORY });
  await world.join('mail', 'mail');
  await world.sync('mail');
  await world.pull();

  expect(readTree(world.path('mail'))).toMatchObject({
    'AGENTS.md': FILES['AGENTS.md'],
    'MEMORY.md': world.read('fleet/agents/mail/MEMORY.md'),
  });
  expect(await world.changes()).toMatchObject([{ path: 'SOUL.md', added: ['- Since the copy.'], held: false }]);
});

test('on a guarded release the edit waits, says why, and clears once the agent makes it', async () => {
  const world = await new World().start({ runtime: 'openclaw@2026.9.6' });
  const written = `${MEMORY}- A private mistake.\n`;
  world.write({ 'ws/MEMORY.md': written });
  await world.fleet('review.reject', { ids: ids(await world.report()) });
  expect((await world.fleet('sync.plan'))[0].files).toContainEqual(
    expect.objectContaining({ path: 'MEMORY.md', isRequested: true }),
  );
  await world.deploy();

  expect([await world.report(), world.read('ws/MEMORY.md')]).toEqual([[], written]);
  expect(await world.delivery()).toMatchObject({
    state: 'waiting',
    reasons: [expect.stringContaining('Only the agent can edit it safely')],
  });
  expect((await world.fleet('boot.preview', { agent: 'ops' })).prompt).toContain('A private mistake');
  const [, request] = /The exact lines are in (.*)\.\n/.exec(world.read('ws/AGENTS.md'));
  expect(world.read('ws/AGENTS.md')).not.toContain('private mistake');
  expect(fs.readFileSync(request, 'utf8')).toContain('Remove these lines:\n(under ## Facts)\n- A private mistake.');

  world.write({ 'ws/MEMORY.md': MEMORY });
  expect([await world.report(), (await world.delivery()).state, world.read('ws/AGENTS.md')]).toEqual([
    [],
    'on-disk',
    FILES['AGENTS.md'],
  ]);
});

test.each([
  [
    'conflict markers',
    (world) => world.write({ 'fleet/agents/ops/MEMORY.md': '<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n' }),
  ],
  ['would delete 3 files', (world) => fs.rmSync(world.path('fleet/agents/ops'), { recursive: true })],
  [
    'over its limit',
    (world) =>
      world.write({ 'fleet/agents/ops/AGENTS.md': 'x'.repeat(19_990), 'fleet/shared/foundation.md': 'We sell tea.' }),
  ],
])('deploy stops at "%s" unless it is forced', async (fault, cause) => {
  const world = await new World().start();
  cause(world);
  await expect(world.deploy()).rejects.toThrow(fault);
  await world.deploy({ force: true });
  expect(world.git('remote.git', 'log', '-1', '--format=%B', 'deploy/ops')).toMatch(
    new RegExp(`Deployment 2.*Overridden.*${fault}`, 's'),
  );
});

describe('a workspace', () => {
  test('that is missing or emptied stops sync, and joining again fills it', async () => {
    const world = await new World().start();
    world.edit('ws/MEMORY.md', (text) => `${text}- Undecided.\n`);
    await world.sync();
    const before = readTree(world.path('ws'));
    fs.rmSync(world.path('ws'), { recursive: true });
    await expect(world.sync()).rejects.toThrow('no folder at');
    fs.mkdirSync(world.path('ws'));
    await expect(world.sync()).rejects.toThrow('Every synced file is missing');
    await world.join();
    expect(readTree(world.path('ws'))).toEqual(before);
  });

  test('with links, a huge file or an unusual name skips and reports those, and never treats them as deleted', async () => {
    const world = await new World().start({ files: { ...FILES, 'USER.md': '- Tea.\n', 'memory/a.md': '- A.\n' } });
    world.write({ 'outside/secret.md': 'Secret.\n', 'ws/odd\\name.md': 'x' });
    for (const [name, target] of [
      ['MEMORY.md', 'outside/secret.md'],
      ['memory', 'outside'],
    ]) {
      fs.rmSync(world.path('ws', name), { recursive: true });
      fs.symlinkSync(world.path(target), world.path('ws', name));
    }
    fs.truncateSync(world.path('ws/USER.md'), 2 ** 23);
    world.write({ 'fleet/agents/ops/MEMORY.md': 'New.\n', 'fleet/agents/ops/memory/b.md': 'New.\n' });
    await world.deploy();

    expect((await world.sync()).skipped).toMatchObject({
      'MEMORY.md': 'link-outside',
      'memory/b.md': 'link-outside',
      'USER.md': 'too-large',
      'odd?name.md': 'odd-name',
    });
    expect([await world.report(), readTree(world.path('outside')), (await world.delivery()).state]).toEqual([
      [],
      { 'secret.md': 'Secret.\n' },
      'unknown',
    ]);
  });

  test('restored from a backup with its state undoes no deployment', async () => {
    const world = await new World().start();
    for (const folder of ['ws', 'server'])
      fs.cpSync(world.path(folder), world.path('backup', folder), { recursive: true });
    world.edit('fleet/agents/ops/MEMORY.md', (text) => text.replace('25th', '26th'));
    await world.deploy();
    await world.sync();
    for (const folder of ['ws', 'server']) {
      fs.rmSync(world.path(folder), { recursive: true });
      fs.renameSync(world.path('backup', folder), world.path(folder));
    }
    world.edit('ws/MEMORY.md', (text) => `${text}- After the restore.\n`);
    expect(await world.report()).toMatchObject([{ removed: [], added: ['- After the restore.'] }]);
    expect(world.read('ws/MEMORY.md')).toBe(`${MEMORY.replace('25th', '26th')}- After the restore.\n`);
  });

  test('on a new machine needs the steward’s confirmation, and the old machine’s undecided text is held', async () => {
    const world = await new World().start();
    world.write({ 'ws/MEMORY.md': `${MEMORY}- Undecided.\n`, 'ws/SOUL.md': `${FILES['SOUL.md']}- Held.\n` });
    await world.sync();
    fs.mkdirSync(world.path('new'));
    await world.join('ops', 'new', 'spare');
    expect((await world.pull()).problems).toMatchObject([
      { agent: 'ops', next: expect.stringContaining('steward trust ops') },
    ]);
    await expect(world.sync()).rejects.toThrow('Another machine has joined');

    await world.fleet('sync.trust', { agent: 'ops' });
    expect(await world.changes()).toMatchObject([
      { added: ['- Undecided.'], heldBecause: 'rejoined' },
      { added: ['- Held.'], heldBecause: 'locked' },
    ]);
  });
});

test('notes that cannot be recorded wait in the inbox, and block nothing else', async () => {
  const world = await new World().start({ files: { ...FILES, 'memory/a.md': '- Old.\n' } });
  await world.fleet('review.setPolicy', { agents: ['ops'], path: 'memory/a.md', policy: 'review' });
  fs.rmSync(world.path('ws/memory/a.md'));
  world.write({ 'ws/memory/a.md/b.md': '- Something else.\n', 'fleet/agents/ops/MEMORY.md': 'New.\n' });
  await world.sync();
  expect(await world.deploy()).toMatchObject({
    agents: [{ sent: true }],
    problems: [],
  });
  expect((await world.changes()).map(({ path }) => path)).toContain('memory/a.md/b.md');
});

test('an agent’s loop can be rejected, and a file with an unusual name accepted', async () => {
  const world = await new World().start();
  world.write({
    'ws/MEMORY.md': `${MEMORY}\n${'Retrying the upload, still failing.\n'.repeat(2_000)}`,
    'ws/@todo.md': '- One.\n',
  });
  const changes = await world.report();
  for (const { id, path } of changes)
    await world.fleet(path === 'MEMORY.md' ? 'review.reject' : 'review.accept', { ids: [id] });
  await world.deploy();
  expect([await world.report(), world.read('ws/MEMORY.md'), world.read('ws/@todo.md')]).toEqual([
    [],
    MEMORY,
    '- One.\n',
  ]);
});
