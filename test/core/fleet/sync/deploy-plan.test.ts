import { expect, test } from 'vitest';
import { getPlanVersion } from '../../../../shared/preview/deploy/version.ts';
import { MEMORY, World } from '../../../support/world.ts';

const MARKERS = '<<<<<<< ours\na\n>>>>>>> theirs\n';
const shownIn = async (world: World) => getPlanVersion(await world.fleet('sync.plan'));

test('a deployment that names a version is refused once a file has changed, and the error gives the new version', async () => {
  const world = await new World().start();
  world.write({ 'fleet/agents/ops/MEMORY.md': `${MEMORY}- Seen.\n` });
  const { version } = await world.json(['deploy', '--dry-run'], { cwd: 'fleet' });
  world.edit('fleet/agents/ops/MEMORY.md', (text) => `${text}- Unseen.\n`);
  const now = await shownIn(world);
  expect(await world.run(['deploy', '--expect', version], { cwd: 'fleet' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(now),
  });
  expect(await world.sync()).toMatchObject({ deployment: 1 });
  expect((await world.deploy({ version: now })).agents).toMatchObject([{ sent: true }]);
});

test('changes merged by the deployment’s own fetch also count as unseen, but the agent’s edits do not change the version', async () => {
  const world = await new World().start({ files: { 'MEMORY.md': MEMORY, 'memory/log.md': '- Typo.\n- Two.\n' } });
  const [remote, folder, key] = ['remote.git', 'other', 'fleet.key'].map((name) => world.path(name));
  await world.fleet('key.export', { file: key });
  await world.call('fleet.clone', { remote, folder, key }, 'office');
  world.write({ 'fleet/agents/ops/memory/log.md': '- One.\n- Two.\n' });
  let version = await shownIn(world);
  world.write({ 'ws/memory/log.md': '- Typo.\n- Two.\n- Three.\n', 'ws/MEMORY.md': `${MEMORY}- Undecided.\n` });
  await world.sync();
  expect((await world.deploy({ version })).agents).toMatchObject([{ sent: true }]);

  // A retirement pushes the fleet, and deploys nothing to the others.
  await world.call('fleet.addAgent', { root: folder, name: 'spare' }, 'office');
  world.write({ 'other/agents/ops/TOOLS.md': 'Unseen.\n' });
  await world.call('sync.retire', { root: folder, agent: 'spare' }, 'office');
  version = await shownIn(world);
  await expect(world.deploy({ version })).rejects.toMatchObject({ kind: 'outdated' });
  expect((await world.fleet('sync.plan'))[0].files).toContainEqual(expect.objectContaining({ path: 'TOOLS.md' }));
});

test('an override covers the problems that were shown, and no later ones', async () => {
  const world = await new World().start();
  await world.fleet('pins.add', { agent: 'ops', pin: { file: 'MEMORY.md', text: 'Payroll' } });
  world.write({ 'fleet/agents/ops/TOOLS.md': MARKERS });
  const version = await shownIn(world);
  world.write({ 'ws/MEMORY.md': '# Memory\n\n## Facts\n\n- Backups run at 02:00.\n' });
  await world.sync();
  await expect(world.deploy({ version, force: true })).rejects.toMatchObject({ kind: 'outdated' });
  expect((await world.deploy({ version: await shownIn(world), force: true })).forced).toHaveLength(2);
});

test('sections that Make it fit moves out leave the boot, and only those that stay are no longer cut', async () => {
  const section = (name) =>
    `## ${name}\n\n${Array.from({ length: 60 }, (_, at) => `- ${name} fact ${at}: ${'word '.repeat(12)}\n`).join('')}\n`;
  const names = ['Alpha', 'Bravo', 'Charlie', 'Delta', 'Echo', 'Foxtrot'];
  const world = await new World().start({ files: { 'MEMORY.md': `# Memory\n\n${names.map(section).join('')}` } });
  const { files } = await world.json(['fit', 'ops'], { cwd: 'fleet' });
  await world.json(['fit', 'ops', '--apply', files[0].offers.find(({ kind }) => kind === 'move-out').id], {
    cwd: 'fleet',
  });
  const moved = names.filter((name) => !world.read('fleet/agents/ops/MEMORY.md').includes(`${name} fact`));
  const [{ left, regained }] = (await world.fleet('sync.plan'))[0].bootChanges;
  expect([moved.length > 0, left, regained.filter((name) => moved.includes(name))]).toEqual([true, moved, []]);
});

test('fit says that a guarded file stays cut until the agent makes the requested edit', async () => {
  const section = (name) =>
    `## ${name}\n\n${Array.from({ length: 60 }, (_, at) => `- ${name} fact ${at}: ${'word '.repeat(12)}\n`).join('')}\n`;
  const memory = `# Memory\n\n${['Alpha', 'Bravo', 'Charlie', 'Delta', 'Echo', 'Foxtrot'].map(section).join('')}`;
  const world = await new World().start({ runtime: 'openclaw@2026.9.6', files: { 'MEMORY.md': memory } });
  const fit = async (...args) => (await world.run(['fit', 'ops', ...args], { cwd: 'fleet' })).stdout;
  const { files } = await world.json(['fit', 'ops'], { cwd: 'fleet' });
  const { id } = files[0].offers.find(({ kind }) => kind === 'move-out');
  expect(await fit('--apply', id)).toContain('Until it does, the file stays cut.');
  await world.deploy();
  await world.report();

  const waiting = 'MEMORY.md stays cut until the agent makes the requested edit. Then it fits.\n';
  expect([await fit(), await fit('MEMORY.md')]).toEqual([waiting, waiting]);
  expect(await world.json(['fit', 'ops'], { cwd: 'fleet' })).toEqual({ files: [] });

  world.write({ 'ws/MEMORY.md': world.read('fleet/agents/ops/MEMORY.md') });
  await world.report();
  expect(await fit()).toBe('None of ops’s files is cut.\n');
});

test('rejecting a move makes the plan outdated', async () => {
  const world = await new World().start({ files: { 'MEMORY.md': MEMORY, 'USER.md': '- One.\n- Two.\n' } });
  world.write({ 'ws/USER.md': '- Two.\n- One.\n' });
  const [{ id, kind }] = await world.report();
  const version = await shownIn(world);
  await world.fleet('review.reject', { ids: [id] });
  expect([kind, (await shownIn(world)) === version]).toEqual(['move', false]);
});
