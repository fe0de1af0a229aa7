import { expect, test } from 'vitest';
import { writeTree } from '../../../support/sandbox.ts';
import { FILES, World } from '../../../support/world.ts';

const [FILE, task] = ['ws/tasks/ACTIVE.md', 'Clear the old exports'];

async function given(more = {}) {
  const world = await new World().start();
  await world.fleet('fleet.addAgent', { name: 'mail', from: writeTree(world.path('mail'), FILES) });
  await world.fleet('tasks.add', { title: task, owner: 'ops', ...more });
  await ship(world);
  return world;
}
async function ship(world) {
  await world.deploy();
  expect(await world.report()).toEqual([]);
}
const ask = (world, question, workspace = 'ws') =>
  world.tools(workspace)('update_task', { task, state: 'waiting', question });
const shown = async (world) => (await world.fleet('tasks.list')).tasks[0];

test('an answer names the question that was seen, and is never shown under another question', async () => {
  const world = await given();
  await ask(world, 'List them?');
  await world.report();
  await ask(world, 'Delete them all?');
  await world.report();
  await expect(world.fleet('tasks.answer', { task, answer: 'Yes.', question: 'List them?' })).rejects.toMatchObject({
    kind: 'outdated',
    message: expect.stringContaining('Delete them all?'),
  });

  await world.fleet('tasks.answer', { task, answer: 'Yes.', question: 'Delete them all?' });
  await ask(world, 'The backups too?');
  await ship(world);
  expect(await shown(world)).toMatchObject({ state: 'waiting', question: 'The backups too?' });
  expect(world.read(FILE)).not.toContain('Yes.');

  await world.fleet('tasks.answer', { task, answer: 'No.' });
  await ship(world);
  expect(await world.heartbeat()).toMatch(/You asked: The backups too\?\n.*answered: No\./);
  await ask(world, 'Keep them?');
  expect([world.read(FILE).includes('No.'), await world.report()]).toEqual([false, []]);
});

test('a reassigned task keeps its question and answer, as the old owner’s', async () => {
  const world = await given();
  await world.join('mail', 'mail');
  async function toldMail() {
    await ship(world);
    await world.sync('mail');
    return world.tools('mail')('tasks');
  }
  await ask(world, 'Delete them all?');
  await world.report();
  await world.fleet('tasks.assign', { task, owner: 'mail' });
  expect(await toldMail()).toMatch(/\(todo\)\n {2}Another agent, ops, asked: Delete them all\?\n.*not answered/);
  expect(await world.alerts()).toEqual([expect.stringMatching(/^Question: “Delete them all\?” ops asked/)]);

  await world.fleet('tasks.assign', { task, owner: 'ops' });
  await world.fleet('tasks.answer', { task, answer: 'Yes, go ahead.' });
  await world.fleet('tasks.assign', { task, owner: 'mail' });
  expect(await toldMail()).toMatch(/ops, asked.*\n.*answered ops: Yes, go ahead\.\n.*not given to you/);

  await ask(world, 'Delete them all?', 'mail');
  await world.sync('mail');
  await world.pull();
  expect(await shown(world)).toMatchObject({ state: 'waiting', questionFrom: 'mail' });
  await world.fleet('tasks.answer', { task, answer: 'Only half.' });
  expect(await toldMail()).toMatch(/You asked: Delete them all\?\n {2}Your steward answered: Only half\.$/);
});

test('the steward’s note and the agent’s both stay, with their line breaks', async () => {
  const note = 'Keep June.\n\n## Steps\n- [ ] List them';
  const world = await given({ note });
  await world.tools()('update_task', { task, state: 'doing', note: 'Half are gone.\nSlowly.' });
  expect([await world.report(), (await world.fleet('tasks.list')).tasks]).toMatchObject([
    [],
    [{ note, agentNote: 'Half are gone.\nSlowly.' }],
  ]);
  expect(world.read(FILE)).toMatch(/note: Keep June.*\n- agent note: Half/);
  expect(await world.heartbeat()).toMatch(/Note: Keep June\.\n.*List them\n {2}Your note: Half are gone\.\n +Slowly/s);

  await world.fleet('tasks.reopen', { task, note: 'And July.' });
  const both = { note: `${note}\nAnd July.`, agentNote: 'Half are gone.\nSlowly.' };
  expect(await shown(world)).toMatchObject(both);
  await ship(world);
  expect(await shown(world)).toMatchObject(both);

  world.edit(FILE, (text) => text.replace(/- note: .*/, '- note: By hand.'));
  expect([await world.report(), await shown(world)]).toMatchObject([[], { ...both, agentNote: 'By hand.' }]);
});

test('the agent’s progress is kept when it removes a duplicate of its task', async () => {
  const world = await new World().start();
  const line = '- [ ] Report @ops\n';
  world.write({ 'fleet/shared/tasks/ACTIVE.md': line + line });
  await ship(world);
  world.write({ [FILE]: `${line}  - state: doing\n` });
  const changes = await world.report();
  const states = async () => (await world.fleet('tasks.list')).tasks.map(({ state }) => state);
  expect(await states()).toEqual(['doing', 'todo']);
  await world.fleet('review.accept', { ids: changes.map(({ id }) => id) });
  await ship(world);
  expect([await states(), world.read(FILE)]).toEqual([['doing'], `${line}  - state: doing\n`]);
});
