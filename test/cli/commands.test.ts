// The built command, as scripts use it.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { offeredCommands } from '../support/offered.ts';
import { CLI, writeTree } from '../support/sandbox.ts';
import { noise } from '../support/secrets.ts';
import { FILES, MEMORY, World } from '../support/world.ts';

test('--help groups the commands by job, with the everyday ones first', async () => {
  const { stdout } = await new World().run(['--help']);
  const [first, ...others] = stdout.split('\n\n').filter((block) => /^.+:\n {2}[a-z]+ {2}/.test(block));
  expect(first.match(/(?<=^ {2})[a-z]+/gm)).toEqual(
    expect.arrayContaining(['open', 'status', 'pull', 'review', 'deploy']),
  );
  expect(others.length).toBeGreaterThan(5);
  expect(stdout).not.toContain('Commands:');
});

test('a command that is loaded on its own matches the one in the reference', async () => {
  const world = new World();
  for (const { name, help } of await offeredCommands())
    expect((await offeredCommands(name.split(' ')[0])).find((each) => each.name === name).help).toBe(help);
  const [{ name, help }] = await offeredCommands('deploy');
  expect(await world.run([name, '--help'])).toMatchObject({ code: 0, stdout: help });
});

test('the main workflow runs from the command line, with a standalone copy of the command on the agent’s machine', async () => {
  const world = new World();
  writeTree(world.path('ws'), FILES);
  world.git('', 'init', '--bare', 'remote.git');
  fs.copyFileSync(CLI, world.path('steward.cjs'));
  const fleet = (...args) => world.json(args, { cwd: 'fleet' });
  const agent = (...args) =>
    world.json(['agent', ...args], { cwd: 'ws', computer: 'server', cli: world.path('steward.cjs') });

  await world.json(['init', 'fleet', '--remote', 'remote.git']);
  await world.json(['add', 'ops', '--from', 'ws', '--runtime', 'openclaw@2026.3.22', '--fleet', 'fleet']);
  await fleet('deploy', '-m', 'First');
  await agent('join', (await fleet('invite', 'ops')).token);
  world.edit('ws/MEMORY.md', (text) => `${text}- Keep.\n- Drop \u001b[2Jthis.\n`);
  await agent('sync');
  expect(await fleet('pull')).toMatchObject({ waiting: 2, agents: [{ name: 'ops', state: 'on-disk' }] });

  const changes = (await fleet('review')).changes;
  expect(changes[0]).toMatchObject({
    id: expect.any(String),
    agent: 'ops',
    path: 'MEMORY.md',
    removed: [],
    added: ['- Keep.'],
    held: false,
    flags: [],
  });
  expect((await world.run(['--fleet', 'fleet', 'review'])).stdout).toContain('+ - Drop ⟦U+001B⟧[2Jthis.');
  await fleet('accept', changes[0].id, '--as', '- Other words.');
  expect(world.read('fleet/agents/ops/MEMORY.md')).toBe(`${MEMORY}- Other words.\n`);
  await fleet('undo');
  await fleet('accept', changes[0].id);
  await fleet('reject', changes[1].id);

  const preview = await fleet('preview', 'ops', '--session', 'group');
  expect(preview).toMatchObject({
    runtime: 'openclaw',
    version: '2026.3.22',
    session: 'group',
    assumptions: expect.any(Array),
    prompt: expect.stringContaining('- Keep.'),
  });
  expect(preview.files).toContainEqual(
    expect.objectContaining({
      name: 'MEMORY.md',
      status: 'whole',
      injected: `${MEMORY}- Keep.`,
      survival: 1,
      reason: expect.any(String),
    }),
  );
  expect((await world.run(['deploy', '--dry-run'], { cwd: 'fleet' })).stdout).toMatch(
    /^ops: 1 file, 2 decisions.*- - Drop.*Nothing was sent/s,
  );
  expect((await agent('sync')).applied).toEqual([]);
  await fleet('deploy');
  await agent('sync');
  expect([world.read('ws/MEMORY.md'), world.read('fleet/agents/ops/MEMORY.md')]).toEqual(
    Array(2).fill(`${MEMORY}- Keep.\n`),
  );
});

test('a pull prints one of many alerts of the same kind, and status lists them all', async () => {
  const world = await new World().start();
  for (let n = 0; n < 9; n++) world.write({ [`ws/memory/note-${n}.md`]: `- Pushed with ghp_${noise(`${n}`, 36)}\n` });
  await world.sync();
  const { stderr } = await world.run(['pull'], { cwd: 'fleet' });
  expect(stderr.match(/--false-alarm/g)).toHaveLength(1);
  expect(stderr).toContain('There are 8 more alerts like this, for ops.');
  const { stdout } = await world.run(['status'], { cwd: 'fleet' });
  expect(stdout.match(/^ops: memory\/note-.* \(id \w+\)$/gm)).toHaveLength(9);
  expect(stdout.match(/--false-alarm/g)).toHaveLength(1);
  expect((await world.run(['doctor'], { cwd: 'fleet' })).stdout.match(/--false-alarm/g)).toHaveLength(1);
});

test('bad input exits 1 with its cause and a next step, and no stack trace', async () => {
  const world = await new World().start();
  world.write({ 'broken/steward.yaml': 'format: 1\nagents:\n  ops: [\n', 'bad.json': '{ oops' });
  const cases = [
    [['review', '--fleet', 'broken'], /steward\.yaml, line \d/],
    [['review'], /is not a fleet/],
    [['preview', 'nowhere'], /no folder at/],
    [['preview', 'ws/SOUL.md'], /is a file/],
    [['preview', 'nobody', '--fleet', 'fleet'], /no agent called "nobody"/],
    [['preview', 'ws', '--config', 'bad.json'], /does not parse/],
    [['preview', 'ws', '--config', 'none.json'], /does not exist/],
    [['preview', 'ws', '--runtime', 'clawbot'], /no runtime called "clawbot"/],
    [['preview', 'ws', '--session', 'dream'], /Allowed choices/],
    [['agent', 'join', 'steward1.abc.def', '--workspace', 'ws'], /token is damaged/],
    [['agent', 'sync', '--workspace', 'ws'], /has not joined/],
    [['accept', 'abc', '--fleet', 'fleet'], /No undecided change/],
    [['demo', 'ws'], /not empty/],
    [['open', '--port', 'x'], /Give a number/],
    [['frobnicate'], /unknown command/],
  ];
  for (const [args, cause] of cases) {
    const { code, stderr } = await world.run(args);
    expect([args, code, stderr]).toEqual([args, 1, expect.stringMatching(cause)]);
    expect(stderr).toMatch(/^[^\n]+\n[^\n]+\n$/);
  }
  expect(JSON.parse((await world.run(['review', '--json'])).stdout)).toMatchObject({ error: { kind: 'missing' } });
});
