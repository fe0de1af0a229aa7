// Review by reach: what is recorded as a note, what still comes to the inbox, and when a note needs review after all.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadAgent } from '../../../../core/fleet/agents/agent.ts';
import { Fleet } from '../../../../core/fleet/repository/fleet.ts';
import { readTree, writeTree } from '../../../support/sandbox.ts';
import { withTwoComputers } from '../../../support/two-computers.ts';
import { FILES, MEMORY, World } from '../../../support/world.ts';

const REPORT = '# Report\n\n- The van is red.\n- The roof is new.\n';
const listOf = (topic, count) =>
  Array.from(
    { length: count },
    (_, at) => `- ${topic} ${topic.length * (at + 7)} ${`${topic}${at} `.repeat(6)}\n`,
  ).join('');
const idsOf = (changes) => changes.map(({ id }) => id);
const addedTo = (changes, file) => changes.flatMap(({ path, added }) => (path === file ? added : []));

async function reachOf(world: World, file: string) {
  const { files } = await world.fleet('review.policies', { agent: 'ops' });
  const { reach, policy, isNote } = files.find(({ path }) => path === file);
  return [reach, policy, isNote ? 'note' : 'approved'].join(' ');
}

const deployedAsApproved = async (world: World) =>
  (await loadAgent(Fleet.read(world.context('laptop'), world.path('fleet')), 'ops')).last.reviewed;

async function withNote(files: object = FILES) {
  const world = await new World().start({ files });
  world.write({ 'ws/report.md': REPORT });
  expect(await world.report()).toEqual([]);
  return world;
}

describe('recording', () => {
  test('new, edited, renamed and deleted notes need no decision, and the digest can restore each', async () => {
    const files = { 'edited.md': REPORT, 'old.md': listOf('Tea', 5), 'memory/gone.md': listOf('Boat', 9) };
    const world = await new World().start({ files: { ...FILES, ...files, 'TOOLS.md': '- 详见edited.md，每天。\n' } });
    for (const file of ['ws/old.md', 'ws/memory/gone.md']) fs.rmSync(world.path(file));
    world.write({ 'ws/edited.md': REPORT.replace('red', 'blue'), 'ws/tasks/new.md': files['old.md'] });
    await world.report();
    world.write({ 'ws/edited.md': `${REPORT.replace('red', 'blue')}- Paid.\n`, 'ws/draft.md': '- An idea.\n' });
    expect(await world.report()).toEqual([]);
    expect((await world.fleet('project.read')).undeployed).toEqual({ agents: 0, edits: 0, decisions: 0 });
    expect((await world.fleet('fleet.actions', { limit: 5 })).actions).toEqual([]);
    expect(world.git('fleet', 'log', '--format=%s')).not.toMatch(/accept|approv/i);

    const [{ day, notes }, ...otherDays] = (await world.fleet('review.notes')).days;
    expect([otherDays, notes]).toMatchObject([
      [],
      [
        { path: 'edited.md', kind: 'edited', added: 2, removed: 1, isNamed: true },
        { path: 'draft.md', kind: 'new', added: 1, removed: 0, isNamed: false },
        { path: 'memory/gone.md', kind: 'deleted', added: 0, removed: 9 },
        { path: 'tasks/new.md', kind: 'renamed', renamedFrom: 'old.md', added: 0, removed: 0 },
      ],
    ]);
    expect(await world.fleet('review.note', { source: notes[0].source, day })).toMatchObject({ added: 2, removed: 1 });
    await expect(world.fleet('review.note', { source: '../x.md', day })).rejects.toThrow('No change to ../x.md');

    await world.deploy();
    for (const { before } of notes) if (before) await world.fleet('history.restore', before);
    await world.deploy();
    await world.report();
    expect(readTree(world.path('ws'))).toMatchObject(files);
    for (const file of Object.keys(files)) expect(await reachOf(world, file)).toBe('note log note');
    expect((await deployedAsApproved(world)).filter((path) => path in files)).toEqual([]);
  });

  test('the command lists the notes by day, and says how to restore one', async () => {
    const world = await new World().start({ files: { ...FILES, 'my report.md': REPORT } });
    const run = (...args) => world.run(['notes', ...args], { cwd: 'fleet' });
    expect((await run()).stdout).toMatch(/^No note has been recorded since \d{4}-/);
    world.write({ 'ws/my report.md': `${REPORT}- Paid.\n` });
    await world.report();
    expect((await run()).stdout).toMatch(/ops {2}1 note\n {2}edited {2}\+1 {2}my report\.md\n/);
    expect((await run('ops', 'my report.md')).stdout).toMatch(
      /\+ - Paid\.\n.*steward restore 'agents\/ops\/my report\.md' --to \w+/,
    );
    expect(await run('--since', 'Monday')).toMatchObject({ code: 1, stderr: expect.stringContaining('YYYY-MM-DD') });
  });

  test('many deleted notes wait in the inbox, and so does a note that is emptied', async () => {
    const topics = ['Tea', 'Boat', 'Apple', 'Garden', 'Harbour'];
    const files = Object.fromEntries(topics.map((topic) => [`memory/${topic}.md`, listOf(topic, 9)]));
    const world = await new World().start({ files: { ...FILES, ...files } });
    for (const topic of topics.slice(1)) fs.rmSync(world.path(`ws/memory/${topic}.md`));
    world.write({ 'ws/memory/Tea.md': '' });
    expect((await world.report()).map(({ flags }) => flags)).toEqual(Array(5).fill(['wipe']));
    const deletions = (await world.changes()).filter(({ kind }) => kind === 'delete');
    await world.fleet('review.reject', { ids: idsOf(deletions.slice(1)) });
    await world.deploy();
    expect(await world.report()).toHaveLength(2);
    expect(readTree(world.path('fleet/agents/ops'))).toMatchObject(files);
  });

  test('a note that is regenerated is no wipe when it shrinks, even between two pulls, but is one when emptied', async () => {
    const world = await new World().start({ files: { ...FILES, 'daily.md': listOf('Tea', 12) } });
    const regenerate = (topic, count) => world.write({ 'ws/daily.md': listOf(topic, count) });
    regenerate('Boat', 3);
    expect((await world.report()).map(({ flags }) => flags)).toEqual([['wipe']]);
    await world.fleet('review.accept', { ids: idsOf(await world.changes()) });
    regenerate('Apple', 20);
    expect(await world.report()).toEqual([]);

    regenerate('Garden', 30);
    await world.sync();
    regenerate('Harbour', 4);
    expect(await world.report()).toEqual([]);
    expect(world.read('fleet/agents/ops/daily.md')).toBe(listOf('Harbour', 4));
    regenerate('', 0);
    expect((await world.report()).map(({ flags }) => flags)).toEqual([['wipe']]);
  });

  test.each(['sync', 'report'])('a note that grew since its last rewrite is a log, after a %s', async (step) => {
    const world = await new World().start({ files: { ...FILES, 'log.md': listOf('Tea', 3) } });
    world.write({ 'ws/log.md': listOf('Boat', 4) });
    await world.report();
    world.edit('ws/log.md', (text) => text + listOf('Apple', 12));
    await world[step]();
    world.write({ 'ws/log.md': listOf('Garden', 1) });
    expect((await world.report()).map(({ flags }) => flags)).toContainEqual(['wipe']);
  });

  test('a dated log that is overwritten is a wipe every time', async () => {
    const world = await new World().start({ files: { ...FILES, 'memory/2026-03-23.md': listOf('Tea', 30) } });
    for (const text of [listOf('Boat', 10), listOf('Apple', 3)]) {
      world.write({ 'ws/memory/2026-03-23.md': text });
      const changes = await world.report();
      expect(changes.map(({ flags }) => flags)).toEqual([['wipe']]);
      await world.fleet('review.accept', { ids: idsOf(changes) });
    }
  });

  test('two computers that record the same note at different times end with the agent’s text', async () => {
    const { world, second } = await withTwoComputers({ files: { ...FILES, 'report.md': REPORT } });
    world.write({ 'ws/report.md': `${REPORT.replace('red', 'blue')}- One.\n` });
    await world.report();
    const last = `${REPORT.replace('red', 'green')}- Two.\n- One.\n`;
    world.write({ 'ws/report.md': last });
    await world.sync();
    await second('sync.deploy');
    await world.deploy();
    expect(await world.report()).toEqual([]);
    await second('sync.pull');
    const texts = ['ws', 'fleet/agents/ops', 'second/agents/ops'].map((folder) => world.read(`${folder}/report.md`));
    expect(texts).toEqual([last, last, last]);
  });

  test('text that moved from a boot file to a note is not recorded', async () => {
    const section = `## Boats\n\n${listOf('Boat', 9)}`;
    const world = await new World().start({
      files: { ...FILES, 'MEMORY.md': `${MEMORY}\n${section}`, 'old.md': REPORT },
    });
    world.write({ 'ws/MEMORY.md': MEMORY, 'ws/old.md': `${REPORT}\n${section}` });
    expect(new Set((await world.report()).map(({ kind }) => kind))).toEqual(new Set(['move']));
    expect(world.read('fleet/agents/ops/old.md')).toBe(REPORT);
  });

  test('an agent that was added with no files has only what boots or steers to confirm', async () => {
    const world = new World();
    world.git('', 'init', '--bare', 'remote.git');
    await world.call('fleet.create', { folder: world.path('fleet'), remote: world.path('remote.git') });
    await world.fleet('fleet.addAgent', { name: 'ops' });
    await world.deploy();
    writeTree(world.path('ws'), { 'MEMORY.md': MEMORY, 'report.md': REPORT });
    await world.join();
    expect((await world.report()).map(({ path, kind }) => [path, kind])).toEqual([['MEMORY.md', 'create']]);
    expect(await reachOf(world, 'report.md')).toBe('note log note');
  });
});

describe('reach', () => {
  test('it comes from the runtime’s version, from the file’s role, and from the steward’s choice', async () => {
    const names = ['TOOLS.md', 'remembered.md', 'memory/2026-03-22.md', 'report.md', 'chosen.md'];
    const files = { ...FILES, ...Object.fromEntries(names.map((name) => [name, `- About ${name}.\n`])) };
    const world = await new World().start({ files, runtime: 'openclaw@2026.9.6' });
    const set = (path, policy) => world.fleet('review.setPolicy', { agents: ['ops'], path, policy });
    world.write({ 'fleet/shared/tasks/ACTIVE.md': '# Tasks\n' });
    await set('chosen.md', 'review');
    await set('report.md', 'log');
    await set('MEM*.md', 'log');
    expect(world.read('fleet/steward.yaml')).toContain('report.md: log');
    const expected = {
      'SOUL.md': 'boots locked approved',
      'AGENTS.md': 'boots review approved',
      'MEMORY.md': 'boots log note',
      'memory/shared.md': 'boots review approved',
      'tasks/ACTIVE.md': 'steers review approved',
      'TOOLS.md': 'steers review approved',
      'remembered.md': 'steers review approved',
      'memory/2026-03-22.md': 'note log note',
      'chosen.md': 'note review approved',
    };
    for (const [file, reach] of Object.entries(expected))
      expect([file, await reachOf(world, file)]).toEqual([file, reach]);
  });

  test('a file that the steward wrote in steers for good, on both computers and under a new name', async () => {
    const { world, second } = await withTwoComputers();
    world.write({ 'second/agents/ops/playbook.md': listOf('Tea', 5) });
    await second('sync.deploy');
    await world.report();
    fs.renameSync(world.path('ws/playbook.md'), world.path('ws/guide.md'));
    await world.fleet('review.accept', { ids: idsOf(await world.report()) });
    await world.deploy();
    world.edit('ws/guide.md', (text) => `${text}- Mine.\n`);
    expect(addedTo(await world.report(), 'guide.md')).toEqual(['- Mine.']);
    expect(await reachOf(world, 'guide.md')).toBe('steers review approved');
  });

  test('removing, renaming and undoing are not writing, and writing in a note does not approve its earlier text', async () => {
    const world = await withNote();
    world.edit('fleet/agents/ops/report.md', (text) => text.replace('- The van is red.\n', ''));
    await world.fleet('files.rename', { path: 'agents/ops/report.md', to: 'agents/ops/kept.md' });
    await world.deploy();
    await world.fleet('files.delete', { path: 'agents/ops/kept.md' });
    await world.deploy();
    await world.fleet('fleet.undo');
    await world.deploy();
    expect(await reachOf(world, 'kept.md')).toBe('note log note');

    world.edit('fleet/agents/ops/kept.md', (text) => `${text}- Check the gutters.\n`);
    await world.deploy();
    expect(await reachOf(world, 'kept.md')).toBe('steers review note');
    expect(await deployedAsApproved(world)).not.toContain('kept.md');
  });

  test('a note cannot be moved to where other agents get it', async () => {
    const world = await withNote();
    const move = world.fleet('files.rename', { path: 'agents/ops/report.md', to: 'shared/report.md' });
    await expect(move).rejects.toThrow('Nobody has reviewed it');
  });
});

describe('a note that begins to boot', () => {
  const WHOLE = ['# Report', '- The van is red.', '- The roof is new.'];

  test('by an import is reviewed whole, once, and stays on disk meanwhile', async () => {
    const world = new World();
    const home = world.env('laptop').HOME;
    writeTree(home, { '.claude/CLAUDE.md': '- Be brief.\n' });
    await world.call('fleet.create', { folder: world.path('fleet') });
    const from = writeTree(world.path('ws'), { 'README.md': '# Code\n' });
    await world.fleet('fleet.addAgent', { name: 'ops', runtime: 'claude-code', from, link: true });
    await world.deploy();
    writeTree(home, { '.claude/report.md': REPORT });
    await world.pull();
    expect([await world.changes(), await reachOf(world, '@home/report.md')]).toEqual([[], 'note log note']);
    await world.deploy();

    fs.appendFileSync(`${home}/.claude/CLAUDE.md`, '@report.md\n');
    await world.pull();
    expect(addedTo(await world.changes(), '@home/report.md')).toEqual(WHOLE);
    await world.fleet('review.accept', { ids: idsOf(await world.changes()) });
    await world.fleet('fleet.undo');
    await world.deploy();
    expect(readTree(home)['.claude/report.md']).toBe(REPORT);
    expect(addedTo(await world.changes(), '@home/report.md')).toEqual(WHOLE);

    await world.fleet('review.accept', { ids: idsOf(await world.changes()) });
    await world.deploy();
    await world.pull();
    expect([await world.changes(), await reachOf(world, '@home/report.md')]).toEqual([[], 'boots review approved']);
  });

  test('by the runtime’s config is reviewed whole, and is not deployed as approved before that', async () => {
    const world = await new World().start();
    world.write({ 'ws/memory/TOOLS.md': REPORT });
    expect(await world.report()).toEqual([]);
    const entries = { 'bootstrap-extra-files': { enabled: true, paths: ['memory/TOOLS.md'] } };
    const config = { agents: { defaults: { workspace: world.path('ws') } }, hooks: { internal: { entries } } };
    writeTree(world.env('server').HOME, { '.openclaw/openclaw.json': JSON.stringify(config) });
    await world.sync();
    await world.deploy();
    expect(await deployedAsApproved(world)).not.toContain('memory/TOOLS.md');
    expect(addedTo(await world.report(), 'memory/TOOLS.md')).toEqual(WHOLE);
    expect(world.read('ws/memory/TOOLS.md')).toBe(REPORT);
  });

  test('by another runtime in steward.yaml is reviewed whole, and is not deployed as approved before that', async () => {
    const world = await withNote();
    world.edit(
      'fleet/steward.yaml',
      (text) => `${text.replace(/openclaw@[\d.]+/, 'own')}profiles: { own: { files: [AGENTS.md, report.md] } }\n`,
    );
    await world.deploy();
    expect(await deployedAsApproved(world)).not.toContain('report.md');
    expect(addedTo(await world.report(), 'report.md')).toEqual(WHOLE);
    expect(world.read('ws/report.md')).toBe(REPORT);
  });

  test('by the agent’s rename is a new file, whose lines can be rejected', async () => {
    const world = await withNote();
    fs.renameSync(world.path('ws/report.md'), world.path('ws/USER.md'));
    const changes = await world.report();
    expect(addedTo(changes, 'USER.md')).toEqual(WHOLE);
    await world.fleet('review.accept', { ids: [changes[0].id] });
    await world.fleet('review.reject', { ids: [changes[1].id] });
    await world.deploy();
    expect(await world.report()).toEqual([]);
    expect(world.read('ws/USER.md')).toBe('# Report\n\n- The van is red.\n');
  });

  test('by the steward’s rename keeps the steward’s edit, and is never deployed as approved', async () => {
    const world = await withNote();
    await world.fleet('files.rename', { path: 'agents/ops/report.md', to: 'agents/ops/USER.md' });
    world.edit('fleet/agents/ops/USER.md', (text) => `${text}- Mine.\n`);
    await world.deploy();
    expect(await deployedAsApproved(world)).not.toContain('USER.md');
    expect(addedTo(await world.report(), 'USER.md')).toEqual([...WHOLE, '- Mine.']);
    expect(world.read('ws/USER.md')).toBe(`${REPORT}- Mine.\n`);
  });

  test.each([
    ['accept', 'reject'],
    ['reject', 'accept'],
  ])('on two computers at once is disputed like any other change: %s, then %s', async (first, then) => {
    const { world, second } = await withTwoComputers({ files: { ...FILES, 'USER.md': '' } });
    const set = (policy) => world.fleet('review.setPolicy', { agents: ['ops'], path: 'USER.md', policy });
    await set('log');
    world.write({ 'ws/USER.md': REPORT });
    await world.report();
    await world.deploy();
    await second('sync.pull');
    await set('review');
    await second('review.setPolicy', { agents: ['ops'], path: 'USER.md', policy: 'review' });
    const [van, roof] = idsOf(await world.report());
    await second('sync.pull');
    for (const [fleet, action] of [
      [world.fleet.bind(world), first],
      [second, then],
    ]) {
      await fleet('review.accept', { ids: [van] });
      await fleet(`review.${String(action)}`, { ids: [roof] });
    }
    await world.deploy();
    await second('sync.deploy');
    expect(await world.report()).toMatchObject([{ added: ['- The roof is new.'], heldBecause: 'dispute' }]);
    expect(world.read('ws/USER.md')).toBe('# Report\n\n- The van is red.\n');
  });

  test('by a policy counts as approved after its review, though its text is the same, on both computers', async () => {
    const { world, second } = await withTwoComputers();
    const set = (policy) => world.fleet('review.setPolicy', { agents: ['ops'], path: 'USER.md', policy });
    await set('log');
    world.write({ 'ws/USER.md': REPORT });
    expect(await world.report()).toEqual([]);
    await set('review');
    await world.deploy();
    await second('sync.pull');
    expect(addedTo((await second('review.list')).changes, 'USER.md')).toEqual(WHOLE);
    await second('review.accept', { ids: idsOf(await world.report()) });
    await second('sync.deploy');
    await world.deploy();
    expect([await world.report(), world.read('ws/USER.md')]).toEqual([[], REPORT]);
    expect(await reachOf(world, 'USER.md')).toBe('boots review approved');
  });
});
