import { expect, test } from 'vitest';
import { revertEdit } from '../../../../shared/review/history/revert.ts';
import { writeTree } from '../../../support/sandbox.ts';
import { FILES, MEMORY, World } from '../../../support/world.ts';

const memory = 'fleet/agents/ops/MEMORY.md';

test('rolling back one agent changes no other, and lists the shared files that it did not change', async () => {
  const world = await new World().start();
  await world.fleet('fleet.addAgent', { name: 'mail', from: writeTree(world.path('mail'), FILES) });
  world.write({ 'fleet/shared/memory/shared.md': '# Shared\n\n- One.\n', 'fleet/shared/style.md': '- Plain.\n' });
  await world.deploy();
  const shared = {
    'fleet/shared/constraints.md': '## Keep the orders\n- command: dropdb\n',
    'fleet/shared/memory/shared.md': '# Shared\n\n- One.\n- Two.\n',
    'fleet/shared/style.md': '- Plain.\n',
  };
  world.write({ ...shared, [memory]: MEMORY.replace('25th', '26th'), 'fleet/agents/ops/style.md': '- Flowery.\n' });
  await world.deploy();

  const { stdout } = await world.run(['rollback', 'ops', '--to', '2'], { cwd: 'fleet' });
  expect(stdout.match(/\S+md(?= was not rolled back, because all agents share it)/g)).toEqual([
    'shared/constraints.md',
    'shared/memory/shared.md',
  ]);
  for (const [file, text] of Object.entries(shared)) expect(world.read(file)).toBe(text);
  await world.deploy();
  await world.sync();
  expect([world.read('ws/MEMORY.md'), world.read('ws/style.md')]).toEqual([MEMORY, '- Plain.\n']);
});

test('if a line was reworded later, the steward chooses, based on the version that was shown', async () => {
  const world = await new World().start();
  for (const day of ['26th', '27th']) {
    world.write({ [memory]: MEMORY.replace('25th', day).replace('02:00', '03:00') });
    await world.deploy();
  }
  const reworded = world.read(memory).replace('27th', '28th');
  world.write({ [memory]: reworded });
  const rollBack = (input) => world.fleet('evals.rollBack', { agent: 'ops', to: 1, ...input });
  await expect(rollBack({})).rejects.toMatchObject({ kind: 'refused' });
  const { conflicts, version } = await rollBack({ dryRun: true, keep: 'earlier' });
  expect(conflicts).toMatchObject([{ earlier: '- Payroll runs on the 25th.', current: '- Payroll runs on the 28th.' }]);

  world.write({ [memory]: reworded.replace('28th', '29th') });
  await expect(rollBack({ keep: 'earlier', seen: version })).rejects.toMatchObject({ kind: 'outdated' });
  world.write({ [memory]: reworded });
  await rollBack({ keep: 'earlier', seen: version });
  expect(world.read(memory)).toBe(MEMORY);

  await world.fleet('fleet.undo');
  await world.json(['rollback', 'ops', '--to', '1', '--keep', `${conflicts[0].id}=current`], { cwd: 'fleet' });
  expect(world.read(memory)).toBe(MEMORY.replace('25th', '28th'));
});

const [OLD, BAD, NEW] = ['25th', '26th', '27th'].map((day) => `- Payroll runs on the ${day}.\n`);
const file = (line) => (line === undefined ? {} : { 'a.md': `# A\n\n- First.\n${line}- Last.\n` });
test.each([
  ['reworded twice', OLD, BAD, NEW],
  ['reworded, then deleted', OLD, BAD, ''],
  ['added, then reworded', '', BAD, NEW],
  ['deleted, then written in other words', OLD, '', NEW],
  ['in a new file, then reworded', undefined, BAD, NEW],
])('a line that was %s requires a choice', (_, ...lines) => {
  const [before, after, now] = lines.map(file);
  const choose = (keep) => revertEdit({ before, after, now }, () => keep);
  expect(choose(undefined).conflicts).toHaveLength(1);
  expect([choose('earlier').files, choose('current').files]).toEqual([before, now]);
  expect(choose('both').files).toEqual(file(lines[2] + (lines[0] ?? '')));
});

test('later renames, deletions and restores are kept', () => {
  const back = (now, after = file(BAD)) => revertEdit({ before: file(OLD), after, now }, () => undefined);
  expect(back({ 'b.md': file(BAD)['a.md'] })).toEqual({ files: { 'b.md': file(OLD)['a.md'] }, conflicts: [] });
  expect(back({})).toEqual({ files: {}, conflicts: [] });
  const moved = { 'a.md': `${file('')['a.md']}\n## Money\n\n${OLD}` };
  expect(back(moved, file(''))).toEqual({ files: moved, conflicts: [] });
});

async function regressed(checked, edit) {
  const world = await new World().start();
  world.write({ 'fleet/shared/rota.md': MEMORY });
  await world.fleet('evals.set', { eval: { name: 'Knows payroll', file: checked, expect: ['25th'] } });
  await world.deploy();
  await world.call('evals.allow', { workspace: world.path('ws'), allowed: true }, 'server');
  expect((await world.status()).agents[0].evalSummary.label).toBe('All pass');
  world.edit(edit, (text) => text.replace('25th', '26th'));
  await world.deploy();
  return world;
}
const actionOf = async (world) =>
  (await world.fleet('status.read')).alerts.find(({ kind }) => kind === 'eval-failed').action;

test('an eval’s pass expires when the next deployment is sent, and a rollback is offered only until it is done', async () => {
  const world = await regressed('MEMORY.md', memory);
  expect((await world.fleet('status.read')).agents[0].evalSummary.label).toBe('Not run yet');
  await world.status();
  expect(await actionOf(world)).toEqual({ kind: 'roll-back', from: 3, to: 2 });
  await world.fleet('evals.rollBack', { agent: 'ops', to: 2 });
  expect(await actionOf(world)).toEqual({ kind: 'deploy' });
  await world.deploy();
  expect(await actionOf(world)).toEqual({ kind: 'agent' });
});

test('a regression caused by a shared file points to that file', async () => {
  const world = await regressed('rota.md', 'fleet/shared/rota.md');
  await world.status();
  expect(await actionOf(world)).toMatchObject({ kind: 'open', file: 'shared/rota.md' });
});
