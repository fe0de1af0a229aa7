// Two of the steward's computers decide before either has pulled the other's decision.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { describeFleetMerge } from '../../../../shared/preview/deploy/delivery.ts';
import { readTree, writeTree } from '../../../support/sandbox.ts';
import { withTwoComputers } from '../../../support/two-computers.ts';
import { FILES, MEMORY } from '../../../support/world.ts';

const VAN = '- The van is red.';
const brief = (changes) => changes.map(({ removed, added, heldBecause }) => ({ removed, added, heldBecause }));

/** Both computers have the agent's text in their inboxes. */
async function seenOnBoth(text) {
  const { world, second } = await withTwoComputers();
  world.write({ 'ws/MEMORY.md': text });
  const ids = (await world.report()).map(({ id }) => id);
  await second('sync.pull');
  return { world, second, ids };
}

/** Each deploys in turn. Returns the text on the agent and in both fleets, and both inboxes. */
async function afterBothDeploy(world, second) {
  await world.deploy();
  await world.sync();
  await second('sync.deploy');
  const inbox = await world.report();
  await second('sync.pull');
  return {
    texts: ['ws', 'fleet/agents/ops', 'second/agents/ops'].map((folder) => world.read(`${folder}/MEMORY.md`)),
    inboxes: [inbox, (await second('review.list')).changes].map(brief),
  };
}

test.each([
  ['reject', 'accept'],
  ['accept', 'reject'],
])(
  'one computer’s %s is deployed before the other’s %s: the line stays off, and both see the dispute',
  async (first, then) => {
    const { world, second, ids } = await seenOnBoth(`${MEMORY}${VAN}\n`);
    await second(`review.${then}`, { ids });
    await world.fleet(`review.${first}`, { ids });
    const dispute = [{ removed: [], added: [VAN], heldBecause: 'dispute' }];
    expect(await afterBothDeploy(world, second)).toEqual({ texts: Array(3).fill(MEMORY), inboxes: [dispute, dispute] });

    await world.fleet('review.accept', { ids: (await world.changes()).map(({ id }) => id) });
    expect(await afterBothDeploy(world, second)).toEqual({
      texts: Array(3).fill(`${MEMORY}${VAN}\n`),
      inboxes: [[], []],
    });
  },
);

test.each([
  ['reject', 'accept'],
  ['accept', 'reject'],
])(
  'a removal, a new file, a locked file and a deletion are disputed in the same way: %s, then %s',
  async (first, then) => {
    const { world, second } = await withTwoComputers();
    const written = {
      'MEMORY.md': MEMORY.replace('- Backups run at 02:00.\n', ''),
      'SOUL.md': `${FILES['SOUL.md']}- Be kind.\n`,
      'TOOLS.md': '# Plans\n\n- Move the office.\n',
    };
    writeTree(world.path('ws'), written);
    fs.rmSync(world.path('ws/AGENTS.md'));
    const ids = (await world.report()).map(({ id }) => id);
    await second('sync.pull');
    await world.fleet(`review.${first}`, { ids });
    await world.deploy();
    await world.sync();
    await second(`review.${then}`, { ids });

    const pulled = await second('sync.pull');
    expect(pulled.disputes.map(({ path }) => path).toSorted()).toEqual(['AGENTS.md', ...Object.keys(written)]);
    expect(describeFleetMerge(pulled)).toMatch(/decided a change to .*ops\/TOOLS\.md.* differently/);
    await second('sync.deploy');
    const left = await world.report();
    expect(left.map(({ heldBecause }) => heldBecause)).toEqual(Array(4).fill('dispute'));
    expect([readTree(world.path('fleet/agents/ops')), readTree(world.path('ws'))]).toMatchObject([FILES, FILES]);
    expect(['fleet/agents/ops', 'ws'].filter((folder) => fs.existsSync(world.path(folder, 'TOOLS.md')))).toEqual([]);
  },
);

test.each([true, false])('the steward’s rewording wins over a plain accept (deployed first: %s)', async (isFirst) => {
  const { world, second, ids } = await seenOnBoth(MEMORY.replace('02:00', '03:00'));
  const [rewording, accepting] = isFirst ? [world.fleet.bind(world), second] : [second, world.fleet.bind(world)];
  await rewording('review.edit', { id: ids[0], text: '- Backups run at 04:00.' });
  await accepting('review.accept', { ids });
  const dispute = [
    { removed: ['- Backups run at 04:00.'], added: ['- Backups run at 03:00.'], heldBecause: 'dispute' },
  ];
  expect(await afterBothDeploy(world, second)).toEqual({
    texts: Array(3).fill(MEMORY.replace('02:00', '04:00')),
    inboxes: [dispute, dispute],
  });
});

test('lines that were accepted on different computers stay in the agent’s order, each once', async () => {
  const written = `${MEMORY}- One.\n- Two.\n  - status: open\n- Three.\n  - status: open\n- Four.\n`;
  const { world, second, ids } = await seenOnBoth(written);
  await world.fleet('review.accept', { ids: [ids[1], ids[3]] });
  await second('review.accept', { ids: [ids[0], ids[1], ids[2]] });
  expect(await afterBothDeploy(world, second)).toEqual({ texts: Array(3).fill(written), inboxes: [[], []] });
});

test('a line that both computers accepted does not return after one removes it', async () => {
  const { world, second, ids } = await seenOnBoth(`${MEMORY}${VAN}\n`);
  for (const on of [world.fleet.bind(world), second]) await on('review.accept', { ids });
  world.write({ 'fleet/agents/ops/MEMORY.md': MEMORY });
  expect(await afterBothDeploy(world, second)).toEqual({ texts: Array(3).fill(MEMORY), inboxes: [[], []] });
});

test('undo reverts this computer’s last decision, whatever the clocks say', async () => {
  const { world, second, ids } = await seenOnBoth(`${MEMORY}- One.\n- Two.\n- Three.\n`);
  await world.fleet('review.accept', { ids: [ids[0]] });
  await world.deploy();
  await second('sync.pull');
  world.hoursAhead = -8;
  await world.fleet('review.accept', { ids: [ids[1]] });
  world.hoursAhead = 8;
  await second('review.accept', { ids: [ids[2]] });
  await second('sync.deploy');
  world.hoursAhead = 0;
  await world.pull();
  await world.fleet('fleet.undo');
  expect(world.read('fleet/agents/ops/MEMORY.md')).toBe(`${MEMORY}- One.\n- Three.\n`);
});

test('a record says what was decided, how and on which computer, and only rejection records are kept after the deployment', async () => {
  const { world, second, ids } = await seenOnBoth(`${MEMORY}- One.\n- Two.\n- Three.\n`);
  const records = (fleet) =>
    Object.values(readTree(world.path(fleet, '.steward/agents/ops/decisions'))).map((text) => JSON.parse(text));
  await world.fleet('review.accept', { ids: ids.slice(0, 2) });
  world.write({ 'ws/memory/today.md': '- It rained.\n' });
  await world.report();
  await second('review.reject', { ids: [ids[2]], reason: 'Too many.' });
  const [[bulk, logged], [one]] = [records('fleet'), records('second')];
  expect([bulk, logged, one]).toMatchObject([
    { action: 'accept', how: 'bulk', sequence: 1, changes: [{ added: ['- One.'] }, { added: ['- Two.'] }] },
    { action: 'record', how: 'rule', sequence: 2, computer: bulk.computer },
    { action: 'reject', how: 'read', reason: 'Too many.', changes: [{ added: ['- Three.'] }] },
  ]);
  expect(one.computer.id).not.toBe(bulk.computer.id);

  await afterBothDeploy(world, second);
  expect(records('fleet').map(({ action, effects }) => [action, effects])).toEqual([['reject', undefined]]);
});

test('a file on one computer and a folder of its name on the other are both kept', async () => {
  const { world, second } = await withTwoComputers();
  world.write({ 'fleet/agents/ops/plan.md': '- A file.\n', 'second/agents/ops/plan.md/part.md': '- In a folder.\n' });
  await world.deploy();
  await second('sync.pull');
  expect(readTree(world.path('second/agents/ops'))).toEqual({
    ...FILES,
    'plan-file.md': '- A file.\n',
    'plan.md/part.md': '- In a folder.\n',
  });
});

test('deleting two different files is not a dispute', async () => {
  const { world, second } = await withTwoComputers({
    files: { ...FILES, 'TOOLS.md': '- Apples.\n', 'USER.md': '- Boats.\n' },
  });
  for (const file of ['ws/TOOLS.md', 'ws/USER.md']) fs.rmSync(world.path(file));
  const [a, b] = await world.report();
  await second('sync.pull');
  await world.fleet('review.accept', { ids: [a.id] });
  await second('review.reject', { ids: [b.id] });
  expect((await afterBothDeploy(world, second)).inboxes).toEqual([[], []]);
  expect(['ws/TOOLS.md', 'ws/USER.md'].map((file) => fs.existsSync(world.path(file)))).toEqual([false, true]);
});

test('a rejected item stays out completely, though the other computer accepted a later wording of it', async () => {
  const item = '- The van is red.\n  - status: open\n';
  const { world, second, ids } = await seenOnBoth(MEMORY + item);
  await world.fleet('review.reject', { ids });
  world.write({ 'ws/MEMORY.md': MEMORY + item.replace('red', 'dark red') });
  await world.sync();
  await second('sync.pull');
  await second('review.accept', { ids: (await second('review.list')).changes.map(({ id }) => id) });
  const { texts, inboxes } = await afterBothDeploy(world, second);
  expect(texts.slice(1)).toEqual([MEMORY, MEMORY]);
  expect(inboxes.flat().flatMap(({ removed }) => removed)).toEqual([]);
});

test.each([
  ['fleet', 'second'],
  ['second', 'fleet'],
])('an edit follows text that the other computer moved: moved in %s, edited in %s', async (mover, editor) => {
  const [head, jobs] = ['# Memory\n\n- The van is red.\n', '## Jobs\n\n- Paint the door.\n  - status: open\n'];
  const { world, second } = await withTwoComputers({ files: { ...FILES, 'MEMORY.md': `${head}\n${jobs}` } });
  const done = jobs.replace('open', 'done');
  world.write({
    [`${mover}/agents/ops/MEMORY.md`]: head,
    [`${mover}/agents/ops/jobs.md`]: jobs,
    [`${editor}/agents/ops/MEMORY.md`]: `${head}\n${done}`,
  });
  expect(await afterBothDeploy(world, second)).toEqual({ texts: Array(3).fill(head), inboxes: [[], []] });
  expect(world.read('ws/jobs.md')).toBe(done);
});

test('lines accepted before and after a rejected wipe stay in the agent’s order', async () => {
  const { world, second, ids } = await seenOnBoth(`${MEMORY}${VAN}\n`);
  await world.fleet('review.accept', { ids });
  const written = `${MEMORY}${VAN}\n${Array.from({ length: 12 }, (_, at) => `- Shelf ${at} is counted.\n`).join('')}`;
  for (const text of [written, '']) {
    world.write({ 'ws/MEMORY.md': text });
    await world.sync();
  }
  await second('sync.pull');
  const idsOnSecond = async () => (await second('review.list')).changes.map(({ id }) => id);
  await second('review.reject', { ids: await idsOnSecond() });
  await second('review.accept', { ids: (await idsOnSecond()).slice(1) });
  await second('sync.deploy');
  expect(await afterBothDeploy(world, second)).toEqual({ texts: Array(3).fill(written), inboxes: [[], []] });
});

test('an accepted deletion is kept, though the other computer accepted an earlier edit to that file', async () => {
  const { world, second } = await withTwoComputers({ files: { ...FILES, 'TOOLS.md': '- One.\n' } });
  world.write({ 'ws/TOOLS.md': '- One.\n- Two.\n' });
  await world.fleet('review.accept', { ids: (await world.report()).map(({ id }) => id) });
  fs.rmSync(world.path('ws/TOOLS.md'));
  await world.sync();
  await second('sync.pull');
  await second('review.accept', { ids: (await second('review.list')).changes.map(({ id }) => id) });
  expect((await afterBothDeploy(world, second)).inboxes).toEqual([[], []]);
  expect(['ws', 'fleet/agents/ops'].filter((folder) => fs.existsSync(world.path(folder, 'TOOLS.md')))).toEqual([]);
});

test('a file whose deletion is rejected keeps its name, though the other computer accepted a folder in its place', async () => {
  const { world, second } = await withTwoComputers({ files: { ...FILES, 'memory/plan-details.md': '- One.\n' } });
  fs.rmSync(world.path('ws/memory/plan-details.md'));
  world.write({ 'ws/memory/plan-details.md/part.md': `${VAN}\n` });
  const changes = await world.report();
  await second('sync.pull');
  await world.fleet('review.reject', { ids: [changes.find(({ kind }) => kind === 'delete').id] });
  await second('review.accept', { ids: changes.map(({ id }) => id) });
  const { inboxes } = await afterBothDeploy(world, second);
  expect(['ws', 'fleet/agents/ops'].map((folder) => world.read(`${folder}/memory/plan-details.md`))).toEqual([
    '- One.\n',
    '- One.\n',
  ]);
  expect(inboxes[0].filter(({ heldBecause }) => !heldBecause)).toEqual([]);
  expect(inboxes[0].flatMap(({ added }) => added)).toContain(VAN);
});

test('a rejected deletion applies to the file’s new name, though the other computer accepted it under the old name', async () => {
  const { world, second } = await withTwoComputers({ files: { ...FILES, 'TOOLS.md': '- One.\n' } });
  fs.rmSync(world.path('ws/TOOLS.md'));
  const ids = (await world.report()).map(({ id }) => id);
  await second('sync.pull');
  await second('review.accept', { ids });
  await world.fleet('files.rename', { path: 'agents/ops/TOOLS.md', to: 'agents/ops/USER.md' });
  await world.fleet('review.reject', { ids: (await world.changes()).map(({ id }) => id) });
  await afterBothDeploy(world, second);
  expect(['ws', 'fleet/agents/ops'].map((folder) => world.read(`${folder}/USER.md`))).toEqual(['- One.\n', '- One.\n']);
});
