import { expect, test } from 'vitest';
import { bash, CONSTRAINTS, HookedWorld } from '../../../support/hooked.ts';
import { World } from '../../../support/world.ts';

const problemsIn = async (world) => (await world.fleet('fleet.check')).problems.map(({ message }) => message);
const reachIn = async (world) => (await world.fleet('constraints.list')).constraints.map(({ reach }) => reach[0]);

test.each([
  ['- sevrity: block', /line 3: "sevrity" is not a field/],
  ['- pattern: [', /line 3: The pattern cannot be read/],
  ['- catches: `mv a b`', /line 3: “A” should catch `mv a b`/],
])('%j fails the check, and stops the deployment', async (line, message) => {
  const world = await new World().start();
  world.write({ 'fleet/shared/constraints.md': `## A\n- command: rm\n${line}\n` });
  expect(await problemsIn(world)).toEqual([expect.stringMatching(message)]);
  await expect(world.deploy()).rejects.toThrow(message);
  expect((await world.sync()).applied).toEqual([]);
});

test('after a forced deployment, an invalid rule is in the prompt but not enforced, and the others are enforced', async () => {
  const world = await new HookedWorld().begin('claude-code');
  await world.constrain(CONSTRAINTS.replace('- mentions', '- mention'), { force: true });
  expect(world.read('server/.claude/CLAUDE.md')).toContain('Keep the live orders');
  expect(
    ['dropdb scratch', 'terraform destroy'].map(
      (command) => world.hook('claude-code', bash(command)).reply !== undefined,
    ),
  ).toEqual([false, true]);
  expect((await reachIn(world))[0].enforcing).toMatchObject({ state: 'unenforced', reason: 'It has an error.' });
});

test('a rule is enforced only once its machine has it, and the hook has fired', async () => {
  const world = await new HookedWorld().begin('openclaw@2026.9.6', {}, '## A\n- command: rm\n\n## B\n');
  const states = async () => {
    await world.seen();
    return (await reachIn(world)).map(({ enforcing }) => enforcing.state);
  };
  expect(await states()).toEqual(['unenforced', 'told']);
  await world.connect();
  expect(await states()).toEqual(['unenforced', 'told']);
  world.hook('openclaw', { toolName: 'read', params: {} });
  expect(await states()).toEqual(['enforced', 'told']);
  world.edit('fleet/shared/constraints.md', (text) => text.replace('rm', 'mv'));
  expect(await states()).toEqual(['earlier', 'told']);
  expect((await reachIn(world))[1].loading).toMatchObject({
    cut: [],
    loads: expect.arrayContaining(['main', 'group', 'subagent', 'cron']),
  });
});

test('a byte that is not UTF-8 does not keep a rule from loading', async () => {
  const world = await new World().start();
  world.write({ 'fleet/shared/constraints.md': Buffer.from('## Keep the café\n- command: rm\n', 'latin1') });
  expect(await problemsIn(world)).toEqual([]);
});

test('a constraint hidden by one of the agent’s files is reported as a problem', async () => {
  const world = await new HookedWorld().begin('codex');
  world.write({ 'server/.codex/AGENTS.override.md': 'Mine.\n' });
  await world.seen();
  expect(await problemsIn(world)).toEqual([expect.stringContaining('constraints does not reach the prompt')]);
  expect((await reachIn(world))[0].loading.loads).toEqual([]);
});

test('the commands add, change and remove one, and an edit of what has changed meanwhile is refused', async () => {
  const world = await new World().start();
  const steward = (...args) => world.run(args, { cwd: 'fleet' });
  const before = world.read('fleet/shared/constraints.md');
  await steward(
    'constraint',
    'set',
    'Keep it',
    '--command',
    'dropdb, rm -rf',
    '--agents',
    'opps',
    '--catches',
    'sudo rm -fr /',
  );
  expect(await steward('check')).toMatchObject({ code: 0, stderr: expect.stringContaining('no agent called "opps"') });
  const [seen] = (await world.fleet('constraints.list')).constraints;

  await steward('constraint', 'set', 'keep IT', '--severity', 'ask', '--agents', 'all');
  expect(world.read('fleet/shared/constraints.md')).toBe(
    `${before}\n## Keep it\n- severity: ask\n- agents: all\n- command: dropdb, rm -rf\n- catches: \`sudo rm -fr /\`\n`,
  );
  expect((await steward('preflight', '--command', 'dropdb a')).code).toBe(2);
  await expect(world.fleet('constraints.save', { seen, draft: { ...seen, reason: 'Why.' } })).rejects.toThrow(
    'was changed',
  );
  expect(await steward('constraint', 'set', 'Keep it', '--pattern', '(')).toMatchObject({ code: 1 });

  await steward('constraint', 'remove', 'Keep it');
  expect(world.read('fleet/shared/constraints.md')).toBe(before);
});
