import { expect, test } from 'vitest';
import { LONG_MEMORY, PAYROLL, topics } from '../../support/texts.ts';
import { FILES, World } from '../../support/world.ts';

const MEMORY = 'fleet/agents/ops/MEMORY.md';
const pin = (world, given) => world.fleet('pins.add', { agent: 'ops', pin: { file: 'MEMORY.md', ...given } });
const problems = async (world) => (await world.fleet('fleet.check')).problems.map(({ message }) => message);

test('a cut pin fails check and deploy by name, and --force is recorded', async () => {
  const world = await new World().start();
  const run = (...args) => world.run(args, { cwd: 'fleet' });
  expect((await run('pin', 'ops', 'MEMORY.md', 'payroll runs on the 25th')).code).toBe(0);
  expect(world.read('fleet/steward.yaml')).toContain('- { file: MEMORY.md, text: payroll runs on the 25th }');
  expect(await world.json(['check'], { cwd: 'fleet' })).toMatchObject({ problems: [] });

  world.write({ [MEMORY]: LONG_MEMORY });
  const check = await run('check', '--json');
  expect([check.code, JSON.parse(check.stdout).problems[0].message]).toEqual([
    1,
    expect.stringContaining('payroll runs'),
  ]);
  expect(await run('deploy')).toMatchObject({ code: 1, stderr: expect.stringContaining('payroll runs on the 25th') });
  await world.sync();
  expect(world.read('ws/MEMORY.md')).toBe(FILES['MEMORY.md']);

  expect((await run('deploy', '--force', '-m', 'Costs $& more')).code).toBe(0);
  await world.sync();
  expect(world.read('ws/MEMORY.md')).toBe(LONG_MEMORY);
  expect(world.git('remote.git', 'log', 'main')).toContain('Deploy with --force: Costs $& more');
  for (const branch of ['main', 'deploy/ops'])
    expect(world.git('remote.git', 'log', branch)).toMatch(/Overridden: .*payroll runs on the 25th/);
});

test('a pin follows its text through edits and into another file, and is a problem once the text is gone', async () => {
  const world = await new World().start();
  await pin(world, { text: 'Payroll runs on the 25th' });
  world.write({ [MEMORY]: '\ufeff# Notes\r\n\r\n* From May, PAYROLL runs\r\n  on the 25th as well.\r\n' });
  expect(await problems(world)).toEqual([]);

  world.write({ [MEMORY]: '# Notes\n', 'fleet/agents/ops/USER.md': `${PAYROLL}\n` });
  expect((await world.fleet('fleet.check')).pins).toMatchObject([{ status: 'holds', file: 'USER.md' }]);

  world.write({ 'fleet/agents/ops/USER.md': '- Payroll runs on the 28th.\n' });
  expect(await problems(world)).toEqual([expect.stringContaining('Its text is gone')]);
});

test('the whole line must arrive, in every session that the pin names', async () => {
  const world = await new World().start();
  await pin(world, { text: 'Payroll runs', sessions: ['main', 'cron'] });
  expect(await problems(world)).toEqual([expect.stringMatching(/not loaded.*\(cron\)/)]);
  await pin(world, { text: 'payroll  runs', sessions: ['main'] });
  world.write({ [MEMORY]: `${'x'.repeat(13_980)}\n${PAYROLL}\n${'y'.repeat(9_000)}` });
  expect(await problems(world)).toEqual([expect.stringContaining('Only part of it loads')]);
  world.write({ [MEMORY]: `${PAYROLL}\n\n${LONG_MEMORY}` });
  expect(await problems(world)).toEqual([]);
});

test('a section pin covers its last line, and a shared file’s pin is checked against the boot block', async () => {
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': LONG_MEMORY } });
  expect(await pin(world, { section: '## topic 1' })).toMatchObject({ status: 'holds', passages: 1 });
  expect((await pin(world, { section: 'Topic 14' })).reason).toMatch(/part of it/i);

  world.write({ 'fleet/shared/foundation.md': '## Trade\n\n<!-- aside -->\nWe sell kites.\n' });
  expect((await pin(world, { file: 'shared/foundation.md', section: 'Trade', sessions: ['subagent'] })).status).toBe(
    'holds',
  );
  await world.fleet('fleet.setBlockMode', { path: 'foundation.md', mode: 'pointer' });
  expect((await problems(world)).at(-1)).toContain('points to it');
});

test('the agent’s undecided writing can push a pin out', async () => {
  const world = await new World().start();
  await pin(world, { text: 'Backups run' });
  world.edit('ws/MEMORY.md', (text) => text.replace('## Facts', `${topics(1, 16)}## Facts`) + `\n${topics(17, 24)}`);
  await world.report();
  expect(await problems(world)).toEqual([expect.stringContaining('Backups run')]);
});

test('a fix that only the agent may make can be deployed, and the pin says that it waits', async () => {
  const world = await new World().start({
    runtime: 'openclaw@2026.9.6',
    files: { ...FILES, 'MEMORY.md': LONG_MEMORY },
  });
  await pin(world, { text: 'Payroll runs' });
  world.write({ [MEMORY]: FILES['MEMORY.md'] });
  expect(await world.fleet('fleet.check')).toMatchObject({ problems: [], pins: [{ status: 'waits' }] });
});

test('a pin in the middle of a long prompt gets advice, and is not a problem', async () => {
  const files = { 'AGENTS.md': topics(1, 17), 'SOUL.md': '- Tell the truth.\n', 'MEMORY.md': topics(21, 37) };
  const world = await new World().start({ files });
  expect(await pin(world, { file: 'SOUL.md', text: 'the truth' })).toMatchObject({ status: 'holds', isInMiddle: true });
  expect((await pin(world, { file: 'AGENTS.md', section: 'Topic 1' })).isInMiddle).toBe(false);
});

test('pinning keeps people’s comments, can be undone, and refuses what is not there', async () => {
  const world = await new World().start();
  world.edit(
    'fleet/steward.yaml',
    (text) => `${text}    pins:\n      # Finance asked for this.\n      - { file: MEMORY.md, text: 02.50 }\n`,
  );
  expect((await world.fleet('fleet.check')).pins[0].pin.text).toBe('02.50');
  const before = world.read('fleet/steward.yaml');
  await pin(world, { text: 'Backups' });
  expect(world.read('fleet/steward.yaml')).toBe(
    `${before.replace('02.50', '"02.50"')}      - { file: MEMORY.md, text: Backups }\n`,
  );
  await world.fleet('fleet.undo');
  expect(world.read('fleet/steward.yaml')).toBe(before);
  await world.fleet('pins.remove', { agent: 'ops', pin: { file: 'MEMORY.md', text: '02.50' } });
  expect((await world.fleet('fleet.check')).pins).toEqual([]);

  await expect(pin(world, { text: 'nowhere' })).rejects.toThrow('has no line that contains “nowhere”');
  await expect(pin(world, { file: 'NOPE.md', text: 'x' })).rejects.toThrow('no file called NOPE.md');
  world.write({ 'fleet/steward.yaml': `${before}      - { file: MEMORY.md }\n` });
  await expect(problems(world)).rejects.toThrow(`line ${before.split('\n').length}: a pin needs either`);
});

test.each([
  ['a longer figure', '- The refund limit is 5000.\n'],
  ['a figure with a comma', '- The refund limit is 50,000.\n'],
  ['part of a word', '- The nonrefund limit is 50.\n'],
])('%s does not satisfy a pin', async (_, text) => {
  const world = await new World().start({ files: { 'MEMORY.md': '- The **refund** limit is 50.\n' } });
  expect(await pin(world, { text: 'efund limit is 50' })).toMatchObject({ status: 'holds' });
  world.write({ [MEMORY]: text });
  expect(await problems(world)).toEqual([expect.stringContaining('gone')]);
});

test('an emptied section counts as gone, an agent’s quotation does not replace a rule, and its rewording is a change', async () => {
  const world = await new World().start();
  await pin(world, { file: 'AGENTS.md', text: 'Be brief' });
  await pin(world, { file: 'AGENTS.md', section: 'Agents' });
  await pin(world, { text: 'Backups run at 02:00' });
  world.write({ 'ws/AGENTS.md': '# Agents\n' });
  world.edit(
    'ws/MEMORY.md',
    (text) => `${text.replace('02:00.', '02:00, unless I am busy.')}- We dropped the rule "be brief".\n`,
  );
  await world.report();
  expect((await world.fleet('fleet.check')).pins).toMatchObject([
    { status: 'gone' },
    { status: 'gone' },
    { status: 'changed', reason: expect.stringContaining('not approved') },
  ]);
});

test('the text of a requested edit counts against the limit of the boot block’s file', async () => {
  const agents = `${'a'.repeat(10_000)}\n\nKeep this sentence.\n\n${'b'.repeat(9_950)}`;
  const world = await new World().start({ runtime: 'openclaw@2026.9.6', files: { ...FILES, 'AGENTS.md': agents } });
  await pin(world, { file: 'AGENTS.md', text: 'Keep this sentence' });
  world.edit(MEMORY, (text) => `${text}- More.\n`);
  expect(await problems(world)).toEqual([
    expect.stringContaining('over its limit'),
    expect.stringContaining('Keep this sentence'),
  ]);
});

test('with its config broken, an agent’s pins do not pass', async () => {
  const world = await new World().start();
  await pin(world, { text: 'Payroll' });
  world.write({ 'openclaw.json': '{ agents: ' });
  await world.report();
  expect(await problems(world)).toEqual([expect.stringMatching(/cannot be checked.*does not parse/)]);
});
