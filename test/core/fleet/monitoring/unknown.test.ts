// What Steward cannot see is unknown in every command, and never fine.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { topics } from '../../../support/texts.ts';
import { FILES, MEMORY, World } from '../../../support/world.ts';

const CONSTRAINT = { 'fleet/shared/constraints.md': '## Keep the orders\n- severity: block\n- command: dropdb\n' };

async function pinned(options = {}) {
  const world = await new World().start(options);
  await world.fleet('pins.add', { agent: 'ops', pin: { file: 'MEMORY.md', text: 'Payroll runs' } });
  return world;
}

const preview = (world) => world.fleet('boot.preview', { agent: 'ops' });
const statuses = async (world) =>
  Object.fromEntries((await preview(world)).files.map(({ name, status }) => [name, status]));
const traced = async (world, text) => (await world.fleet('trace.find', { text })).cells[0].status;
const reach = async (world) => (await world.fleet('constraints.list')).constraints[0].reach[0];
const doctor = async (world, fleet = 'fleet', computer = 'laptop') =>
  (await world.call('doctor.examine', { folder: world.path(fleet) }, computer)).findings.filter(
    ({ verdict }) => verdict !== 'ok',
  );

function link(world, name) {
  fs.renameSync(world.path('ws', name), world.path('elsewhere.md'));
  fs.symlinkSync(world.path('elsewhere.md'), world.path('ws', name));
}

test.each([
  ['a link', (world) => link(world, 'MEMORY.md')],
  ['over 4 MB', (world) => world.write({ 'ws/MEMORY.md': 'x'.repeat(5_000_000) })],
])('a pinned file that becomes %s is unknown, fails check, and stops no deployment', async (_, hide) => {
  const world = await pinned();
  hide(world);
  const { agents, alerts } = await world.status();
  expect(agents[0].state).toBe('unknown');
  expect(alerts.map(({ label }) => label)).toEqual(['Pin unknown', 'Not synced']);
  expect(await world.fleet('fleet.check')).toMatchObject({
    pins: [{ status: 'unknown' }],
    problems: [{ message: expect.stringContaining('cannot be checked'), next: expect.stringContaining('its machine') }],
  });
  expect(await statuses(world)).toMatchObject({ 'MEMORY.md': 'unknown', 'SOUL.md': 'whole' });
  expect((await preview(world)).prompt).not.toContain('Payroll');
  expect([await traced(world, 'Payroll runs'), await traced(world, 'Tell the truth')]).toEqual(['unknown', 'loaded']);
  expect(await doctor(world)).toMatchObject([{ check: 'Files' }]);
  const { boot } = await world.fleet('ledger.replay', { agent: 'ops', at: new Date().toISOString() });
  expect(boot.files).toContainEqual(expect.objectContaining({ name: 'MEMORY.md', status: 'unknown' }));
  await expect(world.fleet('fit.offers', { agent: 'ops', file: 'MEMORY.md' })).rejects.toThrow('cannot see');

  world.edit('fleet/agents/ops/SOUL.md', (text) => `${text}- Be kind.\n`);
  expect((await world.deploy()).agents).toMatchObject([{ sent: true }]);

  fs.rmSync(world.path('ws/MEMORY.md'));
  world.write({ 'ws/MEMORY.md': MEMORY });
  expect(await world.status()).toMatchObject({ alerts: [], agents: [{ state: 'on-disk' }] });
  expect((await world.fleet('fleet.check')).problems).toEqual([]);
});

test('constraints in an unreadable file are unknown, and so is a file whose budget depends on it', async () => {
  const files = { ...FILES, 'SOUL.md': topics(1, 17), 'IDENTITY.md': topics(1, 17), 'MEMORY.md': topics(1, 10) };
  const world = await new World().start({ files, runtime: 'openclaw@2026.6.1' });
  world.write(CONSTRAINT);
  await world.deploy();
  await world.sync();
  fs.renameSync(world.path('ws/AGENTS.md'), world.path('ws/agents.txt'));
  fs.symlinkSync('agents.txt', world.path('ws/AGENTS.md'));
  await world.report();
  expect((await reach(world)).loading).toMatchObject({ loads: [], cut: [], unknown: expect.arrayContaining(['main']) });
  expect(await statuses(world)).toMatchObject({ 'AGENTS.md': 'unknown', 'SOUL.md': 'whole', 'MEMORY.md': 'unknown' });
  expect((await world.fleet('fleet.check')).problems).toHaveLength(1);
  expect((await world.deploy()).agents).toMatchObject([{ state: 'unknown' }]);
});

test.each([
  ['Old key', (world) => world.fleet('key.replace'), 'remote.git'],
  [
    'Old remote',
    (world) => {
      world.git('', 'init', '--bare', 'new.git');
      world.edit('fleet/steward.yaml', (text) => text.replace('remote.git', 'new.git'));
    },
    'new.git',
  ],
])(
  '“%s” stays on both computers, whatever the clocks say, until the machine joins again',
  async (label, change, remote) => {
    const world = await pinned();
    world.write(CONSTRAINT);
    await world.deploy();
    await world.status();
    await change(world);
    expect(await world.fleet('sync.plan')).toMatchObject([{ isUnknown: true }]);
    expect((await world.deploy()).agents).toMatchObject([{ state: 'unknown', reasons: [expect.any(String)] }]);

    // The machine goes on syncing as before, and its snapshots are dated after the change.
    world.hoursAhead = 2;
    await world.sync();
    world.hoursAhead = 0;
    await world.pull();
    const root = world.path('second');
    await world.call('fleet.clone', { remote: world.path(remote), folder: root }, 'desktop');
    const second = async () => {
      await world.call('sync.pull', { root }, 'desktop');
      return world.call('status.read', { root }, 'desktop');
    };
    for (const { agents, alerts } of [await world.fleet('status.read'), await second()]) {
      expect(agents).toMatchObject([{ state: 'unknown', hook: 'unknown' }]);
      expect(alerts[0]).toMatchObject({ label, agent: 'ops', next: expect.stringContaining('steward invite ops') });
    }
    expect((await world.fleet('fleet.check')).pins).toMatchObject([{ status: 'unknown' }]);
    expect([await traced(world, 'Payroll runs'), (await statuses(world))['MEMORY.md']]).toEqual(['unknown', 'unknown']);
    expect(await reach(world)).toMatchObject({ loading: { loads: [] }, enforcing: { state: 'unknown' } });
    expect(await doctor(world)).toMatchObject([{ verdict: 'fault', action: { kind: 'invite' } }]);

    await world.join();
    await world.deploy();
    for (const { agents, alerts } of [await world.status(), await second()]) {
      expect(agents).toMatchObject([{ state: 'on-disk' }]);
      expect(alerts.map((alert) => alert.label)).toEqual(['Not enforced']);
    }
    expect((await world.fleet('fleet.check')).problems).toEqual([]);
  },
);

test('a coding agent’s linked instruction file is unknown', async () => {
  const world = new World();
  world.write({ 'server/.claude/CLAUDE.md': '# Mine\n\n- Never push to main.\n' });
  await world.start({ files: { 'README.md': 'Code.\n' }, runtime: 'claude-code' });
  await world.report();
  await world.fleet('review.accept', { ids: (await world.changes()).map((change) => change.id) });
  await world.fleet('pins.add', { agent: 'ops', pin: { file: 'CLAUDE.md', text: 'Never push' } });
  await world.deploy();
  await world.sync();
  fs.renameSync(world.path('server/.claude/CLAUDE.md'), world.path('elsewhere.md'));
  fs.symlinkSync(world.path('elsewhere.md'), world.path('server/.claude/CLAUDE.md'));
  world.write({ 'elsewhere.md': '# Mine\n' });
  await world.report();
  expect((await world.fleet('fleet.check')).pins).toMatchObject([{ status: 'unknown' }]);
  expect([await statuses(world), await traced(world, 'Never push')]).toMatchObject([
    { '@home/CLAUDE.md': 'unknown' },
    'unknown',
  ]);
});

test.each(['AGENTS.md', 'TOOLS.md'])(
  'an upgrade that merges the two is unknown where %s cannot be seen',
  async (name) => {
    const files = { 'AGENTS.md': '# Agents\n\n- Be brief.\n', 'TOOLS.md': '# Tools\n\n- Use the van.\n' };
    const world = await new World().start({ files });
    await world.json(['pin', 'ops', 'AGENTS.md', 'Be brief'], { cwd: 'fleet' });
    link(world, name);
    await world.report();
    const { after, steps } = await world.json(['compare', 'ops', '--to', '2026.9.6'], { cwd: 'fleet' });
    expect([after.pins, steps]).toMatchObject([
      [{ status: 'unknown' }],
      [expect.stringContaining(`cannot see ${name}`)],
    ]);
  },
);
