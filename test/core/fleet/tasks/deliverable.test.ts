import { expect, test } from 'vitest';
import { World } from '../../../support/world.ts';

const task = 'Write the post';

async function given(deliverable, files = {}) {
  const world = await new World().start();
  world.write(files);
  await world.fleet('evals.set', { eval: { name: 'Has a post', file: 'post.txt', expect: ['news'] } });
  await world.call('evals.allow', { workspace: world.path('ws'), allowed: true }, 'server');
  await world.fleet('tasks.add', { title: task, owner: 'ops', deliverable });
  await ship(world);
  return world;
}
async function ship(world) {
  await world.deploy();
  await world.status();
}
async function stateOf(world) {
  await world.status();
  return (await world.fleet('tasks.list')).tasks[0].state;
}
async function claim(world) {
  await world.tools()('update_task', { task, state: 'claimed' });
  return stateOf(world);
}

test.each(['out/post.txt', 'out/'])('%s must have changed since the task was given or reopened', async (name) => {
  const world = await given(name, { 'ws/out/post.txt': 'Old.' });
  expect([await claim(world), await world.heartbeat()]).toEqual(['claimed', expect.stringMatching(/has not changed/)]);
  world.write({ 'ws/out/post.txt': 'The news.' });
  expect(await stateOf(world)).toBe('done');

  await world.fleet('tasks.reopen', { task });
  await ship(world);
  expect(await claim(world)).toBe('claimed');
  world.write({ 'ws/out/post.txt': 'The real news.' });
  expect(await stateOf(world)).toBe('done');
});

test('an answer does not reopen a task: what was written before the question counts', async () => {
  const world = await given('post.txt');
  world.write({ 'ws/post.txt': 'The news.' });
  await world.tools()('update_task', { task, state: 'waiting', question: 'Good so?' });
  await world.report();
  await world.fleet('tasks.answer', { task, answer: 'Yes.' });
  await ship(world);
  expect(await claim(world)).toBe('done');
});

test('what a deployment writes into the deliverable is not the agent’s work', async () => {
  const world = await given('post.md', { 'fleet/agents/ops/post.md': 'An outline.\n' });
  world.write({ 'fleet/agents/ops/post.md': 'A better outline.\n' });
  await ship(world);
  expect(await claim(world)).toBe('claimed');
});

test.each([
  [
    'by a command',
    (world) =>
      world.json(['evals', 'set', '{ name: Is out, file: post.txt, expect: [news] }', '--replaces', 'has a post'], {
        cwd: 'fleet',
      }),
    'Is out',
  ],
  [
    'in steward.yaml',
    (world) => world.edit('fleet/steward.yaml', (text) => text.replace('Has a post', 'Is out')),
    'Has a post',
  ],
])('a task follows an eval that is renamed %s', async (_, rename, name) => {
  const world = await given('eval: Has a post', { 'ws/post.txt': 'The news.' });
  await rename(world);
  expect(world.read('fleet/shared/tasks/ACTIVE.md')).toContain(`eval: ${name}`);
  await ship(world);
  expect(await claim(world)).toBe('done');
});

test('a pass from before the claim does not verify it, whatever the clock said', async () => {
  const world = await given('eval: Has a post', { 'ws/post.txt': 'The news.' });
  world.hoursAhead = 1;
  await world.call('evals.run', { workspace: world.path('ws') }, 'server');
  world.hoursAhead = 0;
  world.write({ 'ws/post.txt': 'Nothing.' });
  expect([await claim(world), await world.heartbeat()]).toEqual(['claimed', expect.stringMatching(/fails/)]);
});
