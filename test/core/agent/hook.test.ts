import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bash, CONSTRAINTS, HookedWorld } from '../../support/hooked.ts';
import { World } from '../../support/world.ts';

const DROP = 'sudo dropdb -h orders-live shop';
const saying = (words) => expect.stringContaining(words);
const preToolUse = (fields) => ({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });
const deciding = (permissionDecision, words) =>
  preToolUse({ permissionDecision, permissionDecisionReason: saying(words) });
const decisionOf = (world, command) =>
  world.hook('claude-code', bash(command)).reply?.hookSpecificOutput.permissionDecision;

test('each runtime is answered in its own protocol, with exit 0', async () => {
  const world = await new HookedWorld().begin('claude-code');
  const replies = (runtime, eventFor) =>
    ['ls', DROP, 'terraform destroy', 'cat .env'].map((command) => {
      const { status, reply, stderr } = world.hook(runtime, eventFor(command));
      expect([status, stderr]).toEqual([0, '']);
      return reply;
    });
  const [reason, how, warning] = ['Orders live there.', 'steward agent approve', saying('Mind the keys')];

  expect(replies('claude-code', bash)).toEqual([
    undefined,
    deciding('deny', reason),
    deciding('ask', 'tearing down'),
    preToolUse({ additionalContext: warning }),
  ]);
  expect(replies('codex', bash)).toEqual([
    undefined,
    deciding('deny', reason),
    deciding('deny', how),
    preToolUse({ additionalContext: warning }),
  ]);
  const gemini = (hook_event_name) => (command) => bash(command, { hook_event_name, tool_name: 'run_shell_command' });
  expect(replies('gemini-cli', gemini('BeforeTool'))).toEqual([
    undefined,
    { decision: 'deny', reason: saying(reason) },
    { decision: 'deny', reason: saying(how) },
    { systemMessage: warning },
  ]);
  expect(replies('gemini-cli', gemini('AfterTool'))).toEqual([
    undefined,
    undefined,
    undefined,
    { hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: warning } },
  ]);
  expect(
    replies('hermes', (command) => bash(command, { hook_event_name: 'pre_tool_call', tool_name: 'terminal' })),
  ).toEqual([
    undefined,
    { action: 'block', message: saying(reason) },
    { action: 'block', message: saying(how) },
    undefined,
  ]);
  expect(replies('openclaw', (command) => ({ toolName: 'exec', params: { command } }))).toEqual([
    undefined,
    { block: true, blockReason: saying(reason) },
    { block: true, blockReason: saying(how) },
    { warning },
  ]);
  expect(world.hook('cursor', bash('ls'))).toMatchObject({ status: 1, stderr: saying('no hook for "cursor"') });
});

test('the hook uses the signed deployment’s rules from any folder of the workspace, even without the remote', async () => {
  const world = await new HookedWorld().begin('openclaw@2026.3.22');
  const isBlocked = (command) =>
    world.hook('claude-code', bash(command, { cwd: world.path('ws/memory') }), []).reply !== undefined;
  world.write({
    'ws/constraints.md': '## Nothing\n',
    'ws/memory/a.md': '',
    'fleet/shared/constraints.md': '## Not deployed\n- command: pwd\n',
  });
  fs.renameSync(world.path('remote.git'), world.path('gone.git'));
  expect([DROP, 'psql -c "DROP TABLE a"', 'pwd', 'ls'].map(isBlocked)).toEqual([true, true, false, false]);

  world.edit(world.deskFile('gate.json'), (text) => text.replace('dropdb', 'nothing'));
  await world.sync();
  expect(isBlocked(DROP)).toBe(true);
});

test('a link to a protected file is treated as that file', async () => {
  const world = await new HookedWorld().begin('claude-code');
  world.write({ 'ws/.env': '' });
  fs.symlinkSync('.env', world.path('ws/settings.txt'));
  expect(world.hook('claude-code', { tool_name: 'Write', tool_input: { file_path: 'settings.txt' } }).reply).toEqual(
    preToolUse({ additionalContext: saying('Mind the keys') }),
  );
});

test('an approval lets the same action through once, and the agent cannot give it', async () => {
  const world = await new HookedWorld().begin('codex');
  const reasonFor = (command) => world.hook('codex', bash(command)).reply?.hookSpecificOutput.permissionDecisionReason;
  const approve = (...args) => world.run(['agent', 'approve', ...args], { computer: 'server', cwd: 'ws' });
  const [line, id] = /steward agent approve (\w+).*/.exec(reasonFor('terraform destroy'));
  expect(reasonFor(line)).toContain('Only a person approves');
  expect((await approve()).stdout).toMatch(new RegExp(`${id}.*\\n  terraform destroy`));
  expect(await approve('../gate')).toMatchObject({ code: 1, stderr: saying('No action with the id') });

  expect((await approve(id)).code).toBe(0);
  expect(reasonFor('terraform destroy -auto-approve')).toBeDefined();
  expect(reasonFor('terraform destroy')).toBeUndefined();
  expect(reasonFor('terraform destroy')).toBeDefined();
});

test('an approval covers all of a call’s arguments, except those that only describe it', async () => {
  const world = await new HookedWorld().begin('codex', {}, '## Ask\n- severity: ask\n- tool: *\n');
  const idOf = (tool_input) =>
    /approve (\w+)/.exec(JSON.stringify(world.hook('codex', { tool_name: 'run', tool_input }).reply))[1];
  expect(idOf({ dryRun: true })).not.toBe(idOf({ dryRun: false }));
  expect(idOf({ command: 'a', env: { HOST: 'live' } })).not.toBe(idOf({ command: 'a' }));
  expect(idOf({ command: 'a', description: 'Again', timeout: 5 })).toBe(idOf({ command: 'a' }));
});

test('a stopped action is reported under its rule, without secrets or file contents', async () => {
  const world = await new HookedWorld().begin('claude-code');
  world.hook('claude-code', bash('PGPASSWORD=correcthorse dropdb -h orders-live shop'));
  world.hook('claude-code', { tool_name: 'Write', tool_input: { file_path: '.env', content: 'a private note' } });
  world.hook('claude-code', { tool_name: 'message', tool_input: { text: 'DROP   TABLE, said the private note' } });
  for (let turn = 0; turn < 22; turn++)
    await world.call(
      'preflight.check',
      { workspace: world.path('ws'), command: `terraform destroy ${turn}` },
      'server',
    );
  await world.seen();

  const { constraints } = await world.fleet('constraints.list');
  expect(constraints[0].stops).toMatchObject([
    {
      agent: 'ops',
      outcome: 'block',
      action: expect.stringMatching(/dropdb -h orders-live shop$/),
      matched: ['dropdb', 'orders-live'],
    },
  ]);
  expect(constraints[1].stops).toHaveLength(20);
  expect(constraints[2].stops).toMatchObject([{ outcome: 'warn', action: 'Write .env' }]);
  expect(constraints[3].stops).toMatchObject([{ action: 'message', matched: [] }]);
  expect(world.git('remote.git', 'log', '--all', '--patch')).not.toMatch(/correcthorse|private note/);
  expect((await world.sync()).pushed).toBe(false);
});

test('a failing check allows the action and raises an alert, or denies it if configured to', async () => {
  const world = await new HookedWorld().begin('claude-code');
  for (const event of ['not JSON', '{}', ''])
    expect(world.hook('claude-code', event)).toEqual({ status: 0, reply: undefined, stderr: saying('not checked') });
  world.write({ [world.deskFile('gate.json')]: '{"format":' });
  expect(decisionOf(world, DROP)).toBeUndefined();
  expect((await world.seen()).alerts).toMatch(/could not be checked, and was allowed.*missing or damaged/);
  expect(decisionOf(world, DROP)).toBe('deny');

  await world.fleet('constraints.onFailure', { onFailure: 'deny' });
  await world.constrain(CONSTRAINTS);
  fs.rmSync(world.path(world.deskFile('gate.json')));
  expect(decisionOf(world, 'ls')).toBe('deny');
  expect((await world.run(['preflight', '--command', 'ls'], { computer: 'server', cwd: 'ws' })).code).toBe(2);
  expect((await world.seen()).alerts).toContain('was denied');
});

test('compiled code that is damaged or that V8 rejects is rebuilt', async () => {
  const world = await new HookedWorld().begin('claude-code');
  expect(decisionOf(world, DROP)).toBe('deny');
  const file = world.path('server/state/compiled/hook');
  const whole = fs.readFileSync(file);
  const ofAnotherV8 = Buffer.from(whole.subarray(0, whole.length / 2));
  const [[, codeBytes]] = JSON.parse(ofAnotherV8.toString().split('\n')[0]);
  ofAnotherV8[ofAnotherV8.indexOf('\n') + 1 + codeBytes + 4] ^= 1;
  for (const damaged of [
    Buffer.from(whole).fill(0, 2_000, 20_000),
    Buffer.concat([ofAnotherV8, ofAnotherV8]),
    Buffer.alloc(100, 'x'),
  ]) {
    fs.writeFileSync(file, damaged);
    expect(decisionOf(world, DROP)).toBe('deny');
    expect(fs.readFileSync(file).equals(damaged)).toBe(false);
  }
});

test('preflight exits 2 only for ask and block, and needs no fleet when given a file', async () => {
  const world = new World();
  world.write({ 'rules.md': CONSTRAINTS, 'wrong.md': '## A\n\n- comand: rm\n' });
  const check = async (...args) => {
    const { code, stdout } = await world.run(['preflight', '--json', '--constraints', 'rules.md', ...args]);
    return [code, JSON.parse(stdout).verdict];
  };
  expect(await world.json(['preflight', '--constraints', 'rules.md', '--path', 'app/.env'])).toEqual({
    verdict: 'warn',
    constraints: [{ title: 'Mind the keys', reason: '', severity: 'warn', matched: ['app/.env'] }],
  });
  expect(await check('--command', DROP)).toEqual([2, 'block']);
  expect(await check('--command', 'terraform destroy')).toEqual([2, 'ask']);
  expect(await check('--action', 'Empty orders-live')).toEqual([2, 'block']);
  expect(await check('--command', 'ls', '--agent', 'ops')).toEqual([0, 'allow']);
  expect(await check()).toEqual([1, undefined]);
  expect(await world.run(['preflight', '--constraints', 'wrong.md', '--command', 'rm'])).toMatchObject({
    code: 1,
    stderr: saying('wrong.md, line 3: "comand"'),
  });
  expect(await world.run(['preflight', '--command', 'rm'])).toMatchObject({
    code: 1,
    stderr: saying('has not joined'),
  });
});
