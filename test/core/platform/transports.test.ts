// The kinds of remote that people really use.
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { startGitServer } from '../../support/git-server.ts';
import { readTree } from '../../support/sandbox.ts';
import { SSHD, startSshd } from '../../support/sshd.ts';
import { FILES, MEMORY, World } from '../../support/world.ts';

test.skipIf(!process.env.CI && !fs.existsSync(SSHD))(
  'over a real sshd a change syncs both ways, and each failure names its cause',
  async () => {
    const world = new World();
    const server = await startSshd(world);
    let running = true;
    onTestFinished(() => running && server.stop());
    world.environment = server.environment();
    await world.start({ remote: server.url });
    world.edit('ws/MEMORY.md', (text) => `${text}- Wrong.\n`);
    await world.fleet('review.reject', { ids: [(await world.report())[0].id] });

    const hook = world.path('served/fleet.git/hooks/update');
    fs.writeFileSync(hook, '#!/bin/sh\necho "frozen"; exit 1\n', { mode: 0o755 });
    await expect(world.deploy()).rejects.toThrow('refused "main": frozen');
    fs.rmSync(hook);
    await world.deploy();
    await world.sync();
    expect([world.read('ws/MEMORY.md'), world.git('fleet', 'fsck', '--strict', '--no-dangling')]).toEqual([MEMORY, '']);

    const failure = async (environment) => {
      world.environment = environment;
      return (await world.sync()).problems[0].message;
    };
    expect(await failure(server.environment('stranger'))).toContain('refused this machine’s SSH key');
    expect(await failure(server.environment('user', 'no_hosts'))).toContain('host key that this machine does not know');
    expect(await failure({ PATH: world.path('nowhere') })).toContain('git must be installed');
    running = false;
    await server.stop();
    expect(await failure(server.environment())).toContain('Connection refused');
  },
);

test('behind TLS and a password, the steward has a credential helper and the machine a stored token', async () => {
  const [world, password] = [new World(), 'made-up-password'];
  const server = await startGitServer(world, { tls: true, password });
  onTestFinished(() => server.stop());
  const env = { NODE_EXTRA_CA_CERTS: world.path('cert.pem') };
  const fleet = (...args) => world.json(args, { cwd: 'fleet', env });
  const agent = (...args) => world.run(['agent', ...args], { cwd: 'ws', computer: 'server', env });
  world.write({ 'ws/MEMORY.md': MEMORY });
  await world.call('fleet.create', { folder: world.path('fleet'), remote: server.url });
  await world.fleet('fleet.addAgent', { name: 'ops', runtime: 'openclaw@2026.3.22', from: world.path('ws') });
  await expect(fleet('deploy')).rejects.toThrow('HTTP 401');

  world.write({
    'laptop/.gitconfig': '[credential]\n\thelper = store\n',
    'laptop/.git-credentials': `https://me:${password}@${new URL(server.url).host}\n`,
  });
  await fleet('deploy');
  await world.call('sync.storeToken', { remote: `${server.url}/`, token: `${password}\n` }, 'server');
  world.edit('ws/MEMORY.md', (text) => `${text}- New.\n`);
  expect((await agent('join', (await world.fleet('sync.invite', { agent: 'ops' })).token)).code).toBe(0);
  expect(await fleet('pull')).toMatchObject({ waiting: 1 });

  const holders = Object.entries(readTree(world.root)).flatMap(([name, text]) => (text.includes(password) ? name : []));
  expect([holders, fs.statSync(world.path('server/state/tokens.json')).mode & 0o777]).toEqual([
    ['laptop/.git-credentials', 'server/state/tokens.json'],
    0o600,
  ]);
});

test.each([
  'https://me:hunter2@git.example.com/a.git',
  'https://git.example.com/a.git?private_token=hunter2',
  'ssh://me:hunter2@git.example.com/a.git',
  'ssh://-oProxyCommand=hunter2/a.git',
  '-ohunter2:a.git',
  'ext::hunter2',
])('the address %s is refused, and not repeated', async (remote) => {
  const world = new World();
  const error = await world.call('fleet.create', { folder: world.path('fleet'), remote }).catch((thrown) => thrown);
  expect([error.message, error.message + error.next]).toEqual([
    expect.stringMatching(/address/),
    expect.not.stringContaining('hunter2'),
  ]);
});

test('an agent moves to a remote of its own, and keeps its undecided text and its numbers', async () => {
  const world = await new World().start();
  world.edit('ws/MEMORY.md', (text) => `${text}- Undecided.\n`);
  await world.report();
  fs.mkdirSync(world.path('own.git'));
  await world.fleet('fleet.setRemote', { agent: 'ops', remote: world.path('own.git') });
  world.edit('fleet/agents/ops/SOUL.md', (text) => `${text}- New.\n`);
  await world.deploy();
  expect(await world.join()).toMatchObject({ applied: [2], problems: [] });
  expect([world.read('ws/SOUL.md'), await world.report()]).toMatchObject([
    `${FILES['SOUL.md']}- New.\n`,
    [{ added: ['- Undecided.'] }],
  ]);
});
