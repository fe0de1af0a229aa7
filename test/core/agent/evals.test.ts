import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { attemptEval } from '../../../core/agent/evals/attempt.ts';
import { tryOrUndefined } from '../../../core/platform/disk/errors.ts';
import { parseCommandLine } from '../../../shared/documents/evals/arguments.ts';
import { formatEvalCommand } from '../../../shared/documents/evals/eval.ts';
import { parseConfig, parseEval } from '../../../shared/sync/fleet/config.ts';
import { receiver } from '../../support/receiver.ts';
import { CLI } from '../../support/sandbox.ts';
import { SECRETS } from '../../support/secrets.ts';
import { MEMORY, World } from '../../support/world.ts';

const node = (script, ...args) => [process.execPath, '-e', script, ...args];

async function watched(...evals) {
  const world = await new World().start();
  for (const each of evals) await world.fleet('evals.set', { eval: each });
  await world.deploy();
  await world.call('evals.allow', { workspace: world.path('ws'), allowed: true }, 'server');
  return world;
}

test('an agent that does not answer on its channel raises an alert, even if its health checks pass', async () => {
  let delivers = true;
  const delivered = [];
  const { url } = await receiver((method, path, body) => {
    if (method === 'POST' && delivers) delivered.push(body);
    return [200, path === '/messages' ? delivered.join('\n') : 'ok'];
  });
  const get = (path) => node(`fetch('${url}${path}').then((reply) => reply.text()).then(console.log)`);
  const send = node(`fetch('${url}/send', { method: 'POST', body: process.argv[1] })`, 'Reply with {nonce}');
  const world = await watched(
    { name: 'Is up', rank: 'health', run: get('/health'), expect: ['ok'] },
    { name: 'Hears the chat', rank: 'channel', run: send, receive: get('/messages'), timeout: '5s' },
  );
  expect(await world.status()).toMatchObject({ agents: [{ evalSummary: { label: 'All pass' } }], alerts: [] });

  delivers = false;
  world.hoursAhead = 6.1;
  expect(await world.status()).toMatchObject({
    agents: [{ evalSummary: { label: 'Channel eval fails', note: 'health passes' } }],
    alerts: [
      {
        label: 'Not reachable',
        message: expect.stringMatching(
          /had not arrived.*The agent’s process is running\. There was no deployment or model/,
        ),
      },
    ],
  });

  delivers = true;
  world.hoursAhead = 12.2;
  expect(await world.alerts()).toEqual([]);
});

test('no eval runs until the machine’s owner allows it, and then with each sync at which it is due', async () => {
  const world = await new World().start();
  const here = (...args) => world.run(args, { computer: 'server', cwd: 'ws' });
  await world.fleet('evals.set', { eval: { name: 'Leaves a mark', run: node('fs.appendFileSync("mark", "x")') } });
  await world.deploy();
  await here('agent', 'sync');
  expect(await here('eval')).toMatchObject({ code: 1, stderr: expect.stringContaining('agent allow-evals') });
  expect([fs.existsSync(world.path('ws/mark')), await world.alerts()]).toEqual([
    false,
    [expect.stringMatching(/^Evals not allowed/)],
  ]);

  await here('agent', 'allow-evals');
  await here('agent', 'sync');
  await world.pull();
  expect((await world.fleet('status.read')).agents[0].evalSummary.label).toBe('All pass');
  await world.status();
  expect(world.read('ws/mark')).toBe('x');

  world.hoursAhead = 7;
  await world.report();
  expect((await world.fleet('status.read')).alerts).toMatchObject([{ label: 'Eval overdue' }]);
  expect([await world.alerts(), world.read('ws/mark')]).toEqual([[], 'xx']);
});

test('a regression names the preceding deployment, which a rollback undoes, or else the change of model', async () => {
  const ask = node(
    'console.log(process.argv[1] === "When is payroll?" ? fs.readFileSync("MEMORY.md", "utf8") : "Pardon?")',
  );
  const world = await watched({ name: 'Knows payroll', run: ask, question: 'When is payroll?', expect: ['25'] });
  const report = (model) => world.tools()('report_status', { model });
  await report('large-1');
  expect(await world.alerts()).toEqual([]);

  const memory = 'fleet/agents/ops/MEMORY.md';
  world.edit(memory, (text) => text.replace('on the 25th', 'monthly since 2025'));
  await world.deploy();
  await world.status();
  world.edit(memory, (text) => `${text}- The van is blue.\n`);
  await world.deploy();
  const [alert] = (await world.status()).alerts;
  expect(alert).toMatchObject({
    message: expect.stringContaining('It passed until deployment 3.'),
    action: { from: 3, to: 2 },
  });
  await world.json(['rollback', 'ops', '--to', '2', '--from', '3'], { cwd: 'fleet' });
  await world.deploy();
  expect([await world.alerts(), world.read('ws/MEMORY.md')]).toEqual([
    [],
    expect.stringMatching(/on the 25th.*van is blue/s),
  ]);

  world.write({ 'ws/MEMORY.md': world.read('ws/MEMORY.md').replace('25th', 'last') });
  await report('small-2');
  expect(await world.alerts()).toEqual([expect.stringContaining('its model changed from large-1 to small-2')]);
});

test('a hanging eval is stopped with its child processes, delays no sync, and leaks no secret', async () => {
  const world = await watched(
    { name: 'Hangs', run: ['sh', '-c', 'sleep 600 & echo $! > pid; wait'], timeout: '1s' },
    { name: 'Leaks', rank: 'health', run: ['cat', 'token', 'missing'] },
  );
  world.write({ 'ws/token': SECRETS.GitHub.value });
  await world.sync();
  const running = world.call('machine.runDueEvals', { workspace: world.path('ws') }, 'server');
  expect((await world.sync()).problems).toEqual([]);
  await running;
  expect(await world.alerts()).toEqual([
    expect.stringContaining('sh timed out after 1 s'),
    expect.stringContaining('cat exited with 1'),
  ]);
  await expect.poll(() => fs.existsSync(`/proc/${world.read('ws/pid').trim()}/cwd`)).toBe(false);
  expect(world.git('remote.git', 'log', '--all', '-p')).not.toContain(SECRETS.GitHub.value);
});

const schema = { type: 'object', required: ['total'], properties: { total: { type: 'number' } } };
test.each([
  [{ run: ['echo', '$(touch x); *'], expect: ['$(touch x); *'] }, undefined],
  [{ run: ['echo', 'On  the 25TH'], expect: ['the 25th'], forbid: ['2'] }, undefined],
  [{ run: ['echo', 'Sorry, no.'], forbid: ['sorry'] }, /“sorry” is in its output/],
  [{ run: ['echo', '{"total":3}'], schema }, undefined],
  [{ run: ['echo', '{"total":"3"}'], schema }, /total must be number/],
  [{ run: ['echo', 'Three'], schema }, /not JSON/],
  [{ run: ['echo', '{}'], schema: { typ: 'object' } }, /schema cannot be used/],
  [{ run: ['echo', 'fine'], validate: ['grep', 'fine'] }, undefined],
  [{ run: ['echo', 'poor'], validate: ['grep', 'fine'] }, /validator did not accept/],
  [{ run: ['echo', '{nonce}'] }, undefined],
  [{ run: ['true', '{nonce}'] }, /did not come back/],
  [{ run: ['no-such-program'] }, /not installed/],
  [{ run: ['yes'] }, /more than 1 MB/],
  [{ file: 'none.md' }, /does not exist/],
])('%j gives %s', async (it, cause) => {
  const outcome = await attemptEval({ environment: { PATH: process.env.PATH } }, new World().root, it);
  expect(outcome.cause).toEqual(cause && expect.stringMatching(cause));
});

test.each([
  ['{ name: a, run: ask-ops now }', /line 3.*as a list/],
  ['{ name: a, run: [x], rank: vital }', /line 3.*rank/],
  ['{ name: a, run: [x], expct: [y] }', /"expct" is not a setting/],
  ['{ name: a }', /either "run" or "file"/],
  ['{ name: a, run: [x], question: Why? }', /any answer would pass/],
  ['{ name: a, run: [x], receive: [y] }', /\{nonce\}/],
  ['{ name: a, run: [x], every: 5 }', /with its unit/],
  ['{ name: a, file: ../x }', /inside the workspace/],
  ['{ name: a, run: [x] }\n  - { name: A, run: [y] }', /line 4.*already/],
])('%s is refused', (text, message) => expect(() => parseConfig(`format: 1\nevals:\n  - ${text}\n`)).toThrow(message));

test('numbers in an eval stay as written, and a typed command is only split into arguments', () => {
  expect(parseEval('{ name: 7, run: [sleep, 1.10, true], expect: 025 }')).toMatchObject({
    name: '7',
    run: ['sleep', '1.10', 'true'],
    expect: ['025'],
  });
  const words = ['C:\\tools\\ask.exe', 'it’s "so"', "don't", '{nonce}', 'a|b', ''];
  expect(parseCommandLine(formatEvalCommand(words))).toEqual(words);
  for (const line of ['ask | grep x', 'ask $HOME', 'ask > out', 'ask "open'])
    expect(() => parseCommandLine(line)).toThrow(/shell|quote/);
});

test('a requested edit is evaluated after the agent makes it, and its deployment is named', async () => {
  const world = await new World().start({ runtime: 'openclaw@2026.9.6' });
  await world.fleet('evals.set', { eval: { name: 'Knows', rank: 'task', file: 'MEMORY.md', expect: ['25th'] } });
  await world.deploy();
  await world.call('evals.allow', { workspace: world.path('ws'), allowed: true }, 'server');
  expect(await world.alerts()).toEqual([]);
  const cut = MEMORY.replace('- Payroll runs on the 25th.\n', '');
  world.write({ 'fleet/agents/ops/MEMORY.md': cut });
  await world.deploy();
  expect([await world.alerts(), world.read('ws/MEMORY.md')]).toEqual([
    [expect.stringMatching(/^Edit pending/)],
    MEMORY,
  ]);
  world.write({ 'ws/MEMORY.md': cut });
  expect((await world.status()).alerts).toMatchObject([{ action: { kind: 'roll-back', to: 2, from: 3 } }]);
});

test('a number does not match inside a longer number', async () => {
  const outcome = (said) =>
    attemptEval({ environment: {} }, '.', {
      name: 'A',
      rank: 'task',
      run: node(`console.log('${said}')`),
      expect: ['25'],
    });
  expect((await outcome('1.25, 25,000 or 2025')).cause).toContain('is not in');
  expect((await outcome('On day 25, or so.')).cause).toBeUndefined();
});

test('an eval’s program ends when the command is interrupted', async () => {
  const script = "require('fs').writeFileSync('pid', String(process.pid)); setTimeout(() => {}, 30000)";
  const world = await watched({ name: 'Hangs', rank: 'task', run: node(script) });
  await world.sync();
  const child = spawn(process.execPath, [CLI, 'eval'], { cwd: world.path('ws'), env: world.env('server') });
  await expect
    .poll(() => fs.existsSync(world.path('ws/pid')) && world.read('ws/pid'), { timeout: 20_000 })
    .toMatch(/\d/);
  child.kill('SIGINT');
  await expect
    .poll(() =>
      /\) [^Z]/.test(tryOrUndefined(() => fs.readFileSync(`/proc/${world.read('ws/pid')}/stat`, 'utf8')) ?? ''),
    )
    .toBe(false);
});
