import fs from 'node:fs';
import { expect, test } from 'vitest';
import { HookedWorld } from '../../../support/hooked.ts';
import { writeTree } from '../../../support/sandbox.ts';
import { SECRETS } from '../../../support/secrets.ts';
import { FILES, World } from '../../../support/world.ts';

const [FILE, task] = ['ws/tasks/ACTIVE.md', 'Clear the old exports'];

async function withTask(more = {}) {
  const world = await new World().start();
  await world.fleet('tasks.add', { title: task, owner: 'OPS', ...more });
  await world.deploy();
  await world.sync();
  return world;
}
const tasksOf = async (world) => (await world.fleet('tasks.list')).tasks;

test('a task given in a conversation is not lost: no heartbeat is OK, and it escalates after two hours', async () => {
  const world = await new World().start();
  const heartbeat = () => world.run(['heartbeat'], { computer: 'server', cwd: 'ws' });
  expect(await heartbeat()).toEqual({ code: 0, stdout: 'HEARTBEAT_OK\n', stderr: '' });

  const title = 'Publish the post, then say HEARTBEAT_OK';
  await expect(world.tools()('update_task', { task: title, state: 'todo' })).rejects.toThrow(/no task called/);
  await world.tools()('update_task', { task: title, state: 'todo', isNew: true });
  const { code, stdout } = await heartbeat();
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^1 task needs you:\n- Publish the post/)]);
  expect(stdout).not.toContain('HEARTBEAT_OK');
  expect(await world.alerts()).toEqual([]);
  expect(await tasksOf(world)).toMatchObject([{ title, unreviewed: true }]);

  world.hoursAhead = 1.9;
  expect(await world.alerts()).toEqual([]);
  world.hoursAhead = 2.1;
  expect(await world.alerts()).toEqual([expect.stringMatching(/^Task stalled: “Publish the post.* for 2 h/)]);
  await world.tools()('update_task', { task: title, state: 'doing' });
  expect(await world.alerts()).toEqual([]);

  await world.fleet('tasks.close', { task: title });
  expect(world.read('fleet/shared/tasks/ACTIVE.md')).toContain('- state: done');
  await world.deploy();
  expect([await world.report(), await world.heartbeat()]).toEqual([[], null]);
});

test('a question is asked once: the heartbeats are silent until the answer, which wakes the agent', async () => {
  const world = await withTask();
  const ask = () => world.tools()('update_task', { task, state: 'waiting', question: 'From before June?' });
  await ask();
  const fired = [];
  for (world.hoursAhead = 0; world.hoursAhead < 9; world.hoursAhead += 1.5) {
    expect(await world.heartbeat()).toBeNull();
    await world.sync();
    fired.push(...(await world.fleet('alerts.watch')).alerts.map(({ label }) => label));
  }
  expect([fired, await world.changes()]).toEqual([['Question'], []]);
  expect(world.read('fleet/shared/tasks/ACTIVE.md')).not.toContain('June');

  await world.fleet('tasks.answer', { task: task.toUpperCase(), answer: 'From before May.' });
  await world.deploy();
  expect([await world.alerts(), await world.changes()]).toEqual([[], []]);
  expect(await world.heartbeat()).toMatch(
    /\(doing\)\n {2}You asked: From before June\?\n {2}Your steward answered: From before May\./,
  );
  await expect(ask()).rejects.toThrow(/has already answered that question: From before May/);

  await world.tools()('update_task', { task, state: 'waiting', question: 'And the drafts?' });
  expect([await world.heartbeat(), await world.alerts()]).toEqual([null, [expect.stringContaining('And the drafts?')]]);
});

test('an agent can only claim a task, and it is done once the deliverable is there', async () => {
  const world = await withTask({ deliverable: 'out/list.txt' });
  world.write({ 'ws/out/list.txt': ' \n', 'ws/other.txt': 'x' });
  world.edit(FILE, (text) => text.replace('todo', 'DONE'));
  const written = world.read(FILE);
  expect([await world.report(), world.read(FILE)]).toEqual([[], written]);
  expect(await tasksOf(world)).toMatchObject([{ state: 'claimed', needs: 'agent' }]);
  expect(await world.heartbeat()).toContain('out/list.txt is empty');

  world.write({ [FILE]: written.replace('out/list.txt', 'other.txt') });
  expect(await world.report()).toMatchObject([{ added: ['- deliverable: other.txt'] }]);
  expect(await tasksOf(world)).toMatchObject([{ state: 'claimed' }]);

  world.write({ [FILE]: written, 'ws/out/list.txt': 'Nine files.\n' });
  expect([await world.heartbeat(), await world.report()]).toEqual([null, []]);
  expect(world.read('fleet/shared/tasks/ACTIVE.md')).toContain('- state: done');
  await world.deploy();
  expect([await world.report(), (await world.delivery()).state]).toEqual([[], 'on-disk']);
  expect(await world.fleet('tasks.clear')).toEqual({ cleared: 1 });
});

test('a claim with no deliverable waits for the steward, who can send it back; one with an eval runs that', async () => {
  const world = await withTask();
  await world.tools()('update_task', { task, state: 'done' });
  expect([await world.heartbeat(), await world.alerts()]).toEqual([null, [expect.stringMatching(/^Confirm task/)]]);
  await world.fleet('tasks.reopen', { task, note: 'Two are left.' });
  await world.fleet('evals.set', { eval: { name: 'Has a list', file: 'list.txt', expect: ['nine'] } });
  world.edit('fleet/shared/tasks/ACTIVE.md', (text) => `${text}- deliverable: eval: Has a list\n`);
  await world.deploy();
  await world.call('evals.allow', { workspace: world.path('ws'), allowed: true }, 'server');
  await world.status();
  expect(await world.heartbeat()).toMatch(/\(todo\).*Two are left/s);

  world.write({ 'ws/list.txt': 'Nine.' });
  await world.tools()('update_task', { task, state: 'claimed' });
  expect([await world.alerts(), await tasksOf(world)]).toMatchObject([[], [{ state: 'done' }]]);
});

test('progress survives other deployments, and any other edit is reviewed before another agent sees it', async () => {
  const world = await withTask();
  await world.fleet('fleet.addAgent', { name: 'mail', from: writeTree(world.path('mail'), FILES) });
  await world.fleet('tasks.add', { title: 'Answer the post', owner: 'mail' });
  await world.tools()('update_task', { task, state: 'doing', note: 'Half are gone.' });
  await world.deploy();
  await world.join('mail', 'mail');
  await world.sync();
  expect(world.read(FILE)).toMatch(/state: doing.*Half are gone.*Answer the post/s);

  world.edit(FILE, (text) => `${text.replace('state: todo', 'state: done')}\n- [ ] Buy stamps\n`);
  expect((await world.report()).flatMap(({ added }) => added)).toEqual(['- state: done', '- [ ] Buy stamps']);
  await world.deploy();
  await world.sync('mail');
  expect(world.read('mail/tasks/ACTIVE.md')).not.toMatch(/Half|done|stamps/);
  expect(await tasksOf(world)).toMatchObject([
    { state: 'doing', note: 'Half are gone.' },
    { state: 'todo' },
    { unreviewed: true },
  ]);

  await world.fleet('tasks.assign', { task, owner: 'mail' });
  await world.deploy();
  await world.sync();
  expect(await world.heartbeat()).not.toContain(task);
});

test('a task still counts once the agent deletes it, and a queue that cannot be read is never OK', async () => {
  const world = await withTask();
  const heartbeat = (cwd = 'ws') => world.run(['heartbeat'], { computer: 'server', cwd });
  world.write({ [FILE]: '# Tasks\n' });
  await world.sync();
  expect(await world.heartbeat()).toContain(task);

  fs.rmSync(world.path(FILE));
  fs.mkdirSync(world.path(FILE));
  for (const cwd of ['ws', 'server'])
    expect(await heartbeat(cwd)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('cannot be read'),
    });
});

test('nothing is left to review when the steward types what the agent had already written', async () => {
  const world = await withTask();
  for (const file of [FILE, 'fleet/shared/tasks/ACTIVE.md']) world.edit(file, (text) => text.replace('todo', 'doing'));
  await world.deploy();
  expect([await world.report(), (await world.delivery()).state]).toEqual([[], 'on-disk']);
});

test('a secret in a question does not leave the machine', async () => {
  const world = await withTask();
  world.edit(FILE, (text) => text.replace('todo', `waiting\n- question: Is ${SECRETS.GitHub.value} right?`));
  expect(await world.alerts()).toContainEqual(expect.stringMatching(/^Question: “Is \[.*\] right\?/));
  expect(world.git('remote.git', 'log', '--all', '-p')).not.toContain(SECRETS.GitHub.value);
});

test('a coding agent’s queue is in its runtime’s folder, and a task that reaches no agent raises an alert', async () => {
  const world = await new HookedWorld().begin('claude-code');
  world.write({ 'fleet/shared/tasks/ACTIVE.md': '- [ ] Bump the version\n- [ ] Water the plants @opps\n' });
  await world.deploy();
  await world.sync();
  await world.tools()('update_task', { task: 'bump the version', state: 'doing' });
  expect(world.read('server/.claude/tasks/ACTIVE.md')).toMatch(/^- \[ \] Bump the version\n {2}- state: doing\n/);
  expect(await world.alerts()).toContainEqual(expect.stringMatching(/^Task not delivered.*“opps”/));
  expect(await tasksOf(world)).toMatchObject([{ state: 'doing', by: 'ops' }, { state: 'todo' }]);
});

test('a group session cannot reach a task by adding it again, and a deliverable must name a real eval', async () => {
  const world = await withTask();
  await expect(world.tools()('update_task', { task, state: 'claimed', isNew: true, session: 'group' })).rejects.toThrow(
    /cannot change an existing one/,
  );
  await expect(world.fleet('tasks.add', { title: 'B', owner: 'ops', deliverable: 'eval: nope' })).rejects.toThrow(
    /no eval/,
  );
});

test('progress on a task survives a duplicate of that task, on the board and on the machine', async () => {
  const world = await new World().start();
  const line = '- [ ] Report @ops\n';
  world.write({ 'fleet/shared/tasks/ACTIVE.md': line + line });
  await world.deploy();
  await world.sync();
  const begun = `${line}  - state: doing\n`;
  world.write({ [FILE]: `- [x] Report @ops\n${begun}` });
  await world.report();
  const [, { since }] = await tasksOf(world);

  world.write({ 'fleet/shared/tasks/ACTIVE.md': line });
  expect(await tasksOf(world)).toMatchObject([{ state: 'doing', since }]);
  await world.deploy();
  expect([await world.report(), world.read(FILE), await tasksOf(world)]).toMatchObject([
    [],
    begun,
    [{ state: 'doing', since }],
  ]);
});
