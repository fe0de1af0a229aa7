import { expect, onTestFinished, test, vi } from 'vitest';
import { startGitServer } from '../../../support/git-server.ts';
import { writeTree } from '../../../support/sandbox.ts';
import { FILES, MEMORY, World } from '../../../support/world.ts';

const SOON = { timeout: 10_000 };

async function serverFor(world: World) {
  const server = await startGitServer(world);
  onTestFinished(() => server.stop());
  return server;
}

/** `ops` on a machine of its own, and `desk` in a linked folder. */
async function withLinked() {
  const world = new World();
  const server = await serverFor(world);
  await world.start({ remote: server.url });
  const from = writeTree(world.path('desk'), FILES);
  await world.fleet('fleet.addAgent', { name: 'desk', runtime: 'openclaw@2026.3.22', from, link: true });
  await world.deploy();
  return { world, server };
}

async function secondComputer(world: World, remote: string) {
  await world.fleet('key.export', { file: world.path('fleet.key') });
  await world.call('fleet.clone', { remote, folder: world.path('other'), key: world.path('fleet.key') }, 'office');
  return (name, input = {}) => world.call(name, { root: world.path('other'), ...input }, 'office');
}

const idsOf = (changes, text) => changes.filter(({ added }) => added.includes(text)).map(({ id }) => id);
const deskIn = ({ agents }) => agents.find(({ name }) => name === 'desk');

test('with the remote down, review and deploy work on a linked folder, and the next pull updates the remote', async () => {
  const { world, server } = await withLinked();
  const other = await secondComputer(world, server.url);
  server.stop();
  world.write({ 'desk/MEMORY.md': `${MEMORY}- Wrong.\n`, 'fleet/shared/foundation.md': '- We sell tea.\n' });
  await world.pull();
  await world.fleet('review.reject', { ids: idsOf(await world.changes(), '- Wrong.') });
  expect(await world.deploy()).toMatchObject({
    agents: [
      { name: 'ops', sent: false, failed: true, deployment: expect.any(Number) },
      { name: 'desk', sent: true, failed: false, state: 'on-disk', deployment: 2 },
    ],
    problems: [{ kind: 'remote' }],
  });
  expect([world.read('desk/MEMORY.md'), world.read('desk/foundation.md')]).toEqual([MEMORY, '- We sell tea.\n']);

  await server.restart();
  expect((await world.pull()).problems).toEqual([]);
  expect(deskIn(await other('sync.pull'))).toMatchObject({ state: 'on-disk', deployment: 2 });
  expect((await other('review.list')).changes).toEqual([]);
  expect(deskIn(await other('sync.deploy'))).toMatchObject({ sent: false, deployment: 2 });
});

test('deployment numbers that another computer used during the outage follow this computer’s, and the work of both arrives', async () => {
  const { world, server } = await withLinked();
  world.write({ 'desk/MEMORY.md': `${MEMORY}- Kept here.\n- Kept there.\n- Out here.\n- Out there.\n- Undecided.\n` });
  await world.pull();
  const [other, changes] = [await secondComputer(world, server.url), await world.changes()];
  await other('review.accept', { ids: idsOf(changes, '- Kept there.') });
  await other('review.reject', { ids: idsOf(changes, '- Out there.') });
  await other('sync.deploy');
  world.edit('other/agents/desk/AGENTS.md', (text) => `${text}- From the office.\n`);
  expect(deskIn(await other('sync.deploy')).deployment).toBe(3);

  server.stop();
  await world.fleet('review.accept', { ids: idsOf(changes, '- Kept here.') });
  await world.fleet('review.reject', { ids: idsOf(changes, '- Out here.') });
  world.edit('fleet/agents/desk/SOUL.md', (text) => `${text}- From the laptop.\n`);
  expect(deskIn(await world.deploy())).toMatchObject({ state: 'on-disk', deployment: 2 });
  await server.restart();

  // The first computer's next deployment puts the accepted lines back into the agent's order.
  for (const [fleet, deployment] of [
    [(name) => world.fleet(name), 4],
    [other, 5],
  ]) {
    const pulled = await fleet('sync.pull');
    expect([pulled.problems, deskIn(pulled)]).toMatchObject([[], { state: 'on-disk', deployment }]);
    expect((await fleet('review.list')).changes).toMatchObject([{ added: ['- Undecided.'], removed: [] }]);
    await fleet('sync.deploy');
  }
  await world.pull();
  expect(world.read('desk/MEMORY.md')).toBe(`${MEMORY}- Kept here.\n- Kept there.\n- Undecided.\n`);
  expect(world.read('desk/AGENTS.md')).toBe(`${FILES['AGENTS.md']}- From the office.\n`);
  expect(world.read('desk/SOUL.md')).toBe(`${FILES['SOUL.md']}- From the laptop.\n`);
});

test.each([
  ['accept', 'reject'],
  ['reject', 'accept'],
])(
  'with “%s” here during the outage and “%s” on the other computer, the line is removed and held',
  async (here, there) => {
    const { world, server } = await withLinked();
    world.write({ 'desk/MEMORY.md': `${MEMORY}- Disputed.\n- Undecided.\n` });
    await world.pull();
    const [other, ids] = [await secondComputer(world, server.url), idsOf(await world.changes(), '- Disputed.')];
    await other(`review.${there}`, { ids });
    await other('sync.deploy');
    server.stop();
    await world.fleet(`review.${here}`, { ids });
    await world.deploy();
    await server.restart();
    await world.pull();
    await world.deploy();
    await world.pull();
    const changes = (await world.changes()).map(({ added, held }) => `${added.join()} ${held}`);
    expect([world.read('desk/MEMORY.md'), changes.toSorted()]).toEqual([
      `${MEMORY}- Undecided.\n`,
      ['- Disputed. true', '- Undecided. false'],
    ]);
  },
);

test('a lock and a rule deployed during the outage survive the other computer’s deployment', async () => {
  const { world, server } = await withLinked();
  const other = await secondComputer(world, server.url);
  world.write({ 'other/shared/foundation.md': '- We sell tea.\n' });
  await other('sync.deploy');

  server.stop();
  world.write({ 'fleet/shared/constraints.md': '- Never refund twice.\n' });
  await world.fleet('review.setPolicy', { agents: ['desk'], path: 'MEMORY.md', policy: 'locked' });
  await world.deploy();
  await server.restart();
  expect(deskIn(await world.pull())).toMatchObject({ state: 'on-disk', deployment: 3 });
  world.write({ 'desk/MEMORY.md': `${MEMORY}- Slipped in.\n` });
  await world.pull();
  expect(world.read('desk/MEMORY.md')).toBe(MEMORY);
  for (const line of ['Never refund twice', 'We sell tea']) expect(world.read('desk/AGENTS.md')).toContain(line);
});

test('a linked folder that syncs by itself still reports to the remote, and gets another computer’s deployment', async () => {
  const { world, server } = await withLinked();
  const other = await secondComputer(world, server.url);
  world.edit('other/agents/desk/AGENTS.md', (text) => `${text}- From the office.\n`);
  await other('sync.deploy');
  world.write({ 'desk/MEMORY.md': `${MEMORY}- New.\n` });
  const { pulledAt } = await world.fleet('project.read');
  expect(await world.sync('desk', 'laptop')).toMatchObject({ applied: [2], written: ['AGENTS.md'], problems: [] });
  expect(await world.fleet('project.read')).toMatchObject({ pulledAt });
  expect(deskIn(await other('sync.pull')).state).toBe('on-disk');
  expect((await other('review.list')).changes).toMatchObject([{ added: ['- New.'] }]);
});

test('while a push is stalled, the linked folder gets its deployment, and a decision made meanwhile is kept', async () => {
  const { world, server } = await withLinked();
  world.write({ 'ws/MEMORY.md': `${MEMORY}- First.\n- Second.\n`, 'fleet/agents/desk/NEW.md': 'New.\n' });
  const changes = await world.report();
  await world.fleet('review.reject', { ids: idsOf(changes, '- First.') });
  server.stall('pushes');
  const deploying = world.deploy();
  await vi.waitUntil(server.isStalling, SOON);
  expect(world.read('desk/NEW.md')).toBe('New.\n');
  await world.fleet('review.reject', { ids: idsOf(changes, '- Second.') });
  server.resume();
  expect((await deploying).problems).toEqual([]);
  expect(await world.report()).toEqual([]);
  await world.deploy();
  await world.sync();
  expect(world.read('ws/MEMORY.md')).toBe(MEMORY);
});

test('unresponsive remotes are contacted in parallel, while locked files are restored and linked folders get deployments', async () => {
  const { world, server } = await withLinked();
  const second = await serverFor(new World());
  await world.fleet('fleet.setRemote', { agent: 'ops', remote: second.url });
  world.write({ 'desk/SOUL.md': 'Anything goes.\n', 'fleet/agents/desk/NEW.md': 'New.\n' });
  for (const each of [server, second]) each.stall('all');
  const deploying = world.deploy();
  await vi.waitUntil(() => server.isStalling() && second.isStalling(), SOON);
  await vi.waitFor(() => expect(world.read('desk/NEW.md')).toBe('New.\n'), SOON);
  expect(world.read('desk/SOUL.md')).toBe(FILES['SOUL.md']);
  for (const each of [server, second]) each.resume();
  expect(await deploying).toMatchObject({ agents: [{ sent: true }, { sent: true, deployment: 2 }], problems: [] });
});

test.each([
  ['sync.deploy', 'all'],
  ['sync.retire', 'all'],
  ['sync.retire', 'pushes'],
  ['fleet.setRemote', 'all'],
] as const)('a task is added while %s waits for the remote (%s)', async (command, of) => {
  const world = new World();
  const server = await serverFor(world);
  await world.start({ remote: server.url });
  await world.fleet('fleet.addAgent', { name: 'mail' });
  server.stall(of);
  const waiting = world.fleet(command, { agent: 'ops', remote: server.url });
  await vi.waitUntil(server.isStalling, SOON);
  const added = vi.fn<() => void>();
  void world.fleet('tasks.add', { title: 'Count the tea', owner: 'mail' }).then(added);
  await vi.waitFor(() => expect(added).toHaveBeenCalled(), SOON);
  server.resume();
  expect((await waiting).warning).toBeUndefined();
});
