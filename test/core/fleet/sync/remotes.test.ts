import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startGitServer } from '../../../support/git-server.ts';
import { readTree } from '../../../support/sandbox.ts';
import { FILES, MEMORY, World } from '../../../support/world.ts';

async function overHttp(options = {} as { password?: string }) {
  const world = new World();
  const server = await startGitServer(world, options);
  onTestFinished(() => server.stop());
  world.remoteToken = options.password;
  await world.start({ remote: server.url });
  return { world, server };
}

test.each([
  ['a bare repository’s path', async () => ({ world: await new World().start(), remote: 'remote.git' })],
  ['HTTP', async () => ({ ...(await overHttp()), remote: 'served/fleet.git' })],
])(
  'over %s, unusual bytes pass unchanged in both directions, also after git has packed everything',
  async (_, start) => {
    const { world, remote } = await start();
    const odd = Buffer.from('\xef\xbb\xbf# Odd\r\n\n- caf\xe9 \0 lone\rCR\r\n- last', 'latin1');
    const more = Buffer.from('\n- \xff\xfe more', 'latin1');
    world.write({ 'fleet/agents/ops/ODD.md': odd });
    expect((await world.deploy()).agents).toMatchObject([{ state: 'sent', deployment: 2 }]);
    for (const folder of [remote, 'fleet']) world.git(folder, 'gc', '--quiet');
    await world.sync();
    expect(fs.readFileSync(world.path('ws/ODD.md'))).toEqual(odd);

    fs.appendFileSync(world.path('ws/ODD.md'), more);
    const changes = await world.report();
    expect(await world.delivery()).toMatchObject({ state: 'on-disk', deployment: 2 });
    await world.fleet('review.accept', { ids: changes.map(({ id }) => id) });
    await world.deploy();
    await world.sync();
    for (const file of ['ws/ODD.md', 'fleet/agents/ops/ODD.md'])
      expect(fs.readFileSync(world.path(file))).toEqual(Buffer.concat([odd, more]));
    for (const folder of [remote, 'fleet']) expect(world.git(folder, 'fsck', '--strict', '--no-dangling')).toBe('');
    expect([world.git('fleet', 'status', '--porcelain'), world.git(remote, 'rev-parse', 'main')]).toEqual([
      '',
      world.git('fleet', 'rev-parse', 'main'),
    ]);
  },
);

test('over HTTPS the certificate is checked, and a custom certificate can be trusted', async () => {
  const world = new World();
  const server = await startGitServer(world, { tls: true, password: 'made-up-password' });
  onTestFinished(() => server.stop());
  const options = {
    cwd: 'fleet',
    env: { NODE_EXTRA_CA_CERTS: world.path('cert.pem'), STEWARD_REMOTE_TOKEN: 'made-up-password' },
  };
  world.write({ 'fleet/agents/ops/MEMORY.md': MEMORY, 'ws/SOUL.md': 'Soul.\n' });
  await world.json(['init', 'fleet', '--remote', server.url]);
  await world.json(['add', 'ops'], options);
  expect(await world.run(['deploy'], { cwd: 'fleet' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('SELF_SIGNED_CERT'),
  });

  await world.json(['deploy'], options);
  await world.json(['agent', 'join', (await world.json(['invite', 'ops'], options)).token], {
    ...options,
    cwd: 'ws',
    computer: 'server',
  });
  expect(world.read('ws/MEMORY.md')).toBe(MEMORY);
});

test('an agent with a remote of its own gets its branches there, and nothing else', async () => {
  const world = await new World().start();
  world.git('', 'init', '--bare', 'own.git');
  world.edit('fleet/steward.yaml', (text) => `${text}  mail:\n    remote: ${world.path('own.git')}\n`);
  world.write({ 'fleet/agents/mail/SOUL.md': 'Mail.\n', 'mail/notes.txt': '' });
  await world.deploy();
  await world.join('mail', 'mail');
  const branches = (remote) => world.git(remote, 'branch', '--format=%(refname:short)').split('\n');
  expect([branches('own.git'), branches('remote.git')]).toEqual([
    ['agent/mail', 'deploy/mail'],
    ['agent/ops', 'deploy/ops', 'main'],
  ]);
  expect(world.read('mail/SOUL.md')).toBe('Mail.\n');

  fs.rmSync(world.path('own.git'), { recursive: true });
  expect(await world.fleet('sync.pull')).toMatchObject({ problems: [{ agent: 'mail' }] });
});

describe('a remote that fails', () => {
  test('by being down loses nothing on either side, and both catch up', async () => {
    const { world, server } = await overHttp();
    server.stop();
    world.edit('fleet/agents/ops/MEMORY.md', (text) => text.replace('25th', '26th'));
    world.write({ 'ws/MEMORY.md': `${MEMORY}- New.\n`, 'ws/SOUL.md': 'Gone.\n' });
    await expect(world.deploy()).rejects.toThrow(/cannot be reached/);
    expect((await world.sync()).problems).toMatchObject([
      { kind: 'remote', next: expect.stringContaining('Nothing was lost') },
    ]);
    expect([world.read('ws/SOUL.md'), await world.delivery()]).toMatchObject([FILES['SOUL.md'], { deployment: 1 }]);

    await server.restart();
    await world.deploy();
    expect((await world.report()).flatMap(({ added }) => added).toSorted()).toEqual(['- New.', 'Gone.']);
    expect(world.read('ws/MEMORY.md')).toBe(`${MEMORY.replace('25th', '26th')}- New.\n`);
  });

  test('by requiring a password explains how to give one, and the token is not stored', async () => {
    const { world } = await overHttp({ password: 'made-up-password' });
    expect(Object.values(readTree(world.root)).join()).not.toContain('made-up-password');
    world.remoteToken = undefined;
    await expect(world.deploy()).rejects.toMatchObject({
      message: expect.stringContaining('HTTP 401'),
      next: expect.stringContaining('STEWARD_REMOTE_TOKEN'),
    });
  });

  test('by refusing the push gives its reason, and the decision waits for the next deployment', async () => {
    const { world } = await overHttp();
    world.edit('ws/MEMORY.md', (text) => `${text}- Wrong.\n`);
    await world.fleet('review.reject', { ids: [(await world.report())[0].id] });
    const hook = world.path('served/fleet.git/hooks/update');
    fs.writeFileSync(hook, '#!/bin/sh\ncase $1 in */deploy/*) echo "deployments are frozen"; exit 1;; esac\n', {
      mode: 0o755,
    });
    expect(await world.deploy()).toMatchObject({
      agents: [{ sent: false, deployment: 1 }],
      problems: [{ agent: 'ops', message: expect.stringContaining('deployments are frozen') }],
    });

    fs.rmSync(hook);
    await world.deploy();
    await world.sync();
    expect(world.read('ws/MEMORY.md')).toBe(MEMORY);
  });

  test.each([
    ['cut', 'cut short'],
    ['login-page', 'did not answer like a git server'],
  ])('with a %s reply is named, and the next sync works', async (fault, cause) => {
    const { world, server } = await overHttp();
    world.write({ 'fleet/agents/ops/MEMORY.md': 'New.\n' });
    await world.deploy();
    server.fault = fault;
    expect(await world.sync()).toMatchObject({
      deployment: 1,
      problems: [{ message: expect.stringContaining(cause) }],
    });
    server.fault = undefined;
    expect(await world.sync()).toMatchObject({ deployment: 2, problems: [] });
  });

  test.each([
    ['nowhere.git', 'does not exist'],
    ['ws', 'not a git repository'],
    ['fleet', 'not a bare repository'],
  ])('because its folder is %s says so', async (folder, cause) => {
    const world = await new World().start();
    expect((await world.fleet('fleet.setRemote', { remote: world.path(folder) })).warning.message).toContain(cause);
    await expect(world.deploy()).rejects.toThrow(cause);
  });
});

test('two computers deploy one fleet: main is merged by line, and deployment numbers continue', async () => {
  const world = await new World().start();
  await world.deploy();
  world.git('', 'clone', '--branch=main', 'remote.git', 'second');
  const onSecond = () => world.call('sync.deploy', { root: world.path('second') }, 'desktop');
  await expect(onSecond()).rejects.toThrow('does not have the key');
  fs.cpSync(world.path('laptop/state/keys'), world.path('desktop/state/keys'), { recursive: true });

  world.edit('second/agents/ops/MEMORY.md', (text) => `${text}- From the desktop.\n`);
  world.write({ 'second/README.md': 'Ours.\n' });
  world.git('second', 'add', 'README.md');
  world.git('second', 'commit', '-m', 'Add a README');
  await onSecond();
  world.edit('fleet/agents/ops/MEMORY.md', (text) => `${text}- From the laptop.\n`);
  expect(await world.deploy()).toMatchObject({ agents: [{ deployment: 3 }], merged: ['agents/ops/MEMORY.md'] });

  expect([await world.report(), world.read('ws/MEMORY.md')]).toEqual([
    [],
    `${MEMORY}- From the desktop.\n- From the laptop.\n`,
  ]);
  expect([world.read('fleet/README.md'), world.git('fleet', 'status', '--porcelain')]).toEqual(['Ours.\n', '']);
});

test('a remote that contains another fleet is refused', async () => {
  const world = await new World().start();
  await world.call('fleet.create', { folder: world.path('other'), remote: world.path('remote.git') });
  await expect(world.call('sync.deploy', { root: world.path('other') })).rejects.toThrow(
    'already contains another fleet',
  );
});

test('a machine that is ahead of a replaced remote shows as failed, and the next deployment reaches it', async () => {
  const world = await new World().start();
  world.edit('fleet/agents/ops/MEMORY.md', (text) => `${text}- Second.\n`);
  await world.deploy();
  await world.sync();
  world.git('', 'clone', '--branch=main', 'remote.git', 'clone');
  for (const folder of ['fleet', 'remote.git']) fs.rmSync(world.path(folder), { recursive: true });
  fs.renameSync(world.path('clone'), world.path('fleet'));
  world.git('', 'init', '--bare', 'remote.git');

  world.edit('fleet/agents/ops/SOUL.md', (text) => `${text}- Never wire money.\n`);
  await world.deploy();
  expect([await world.report(), (await world.delivery()).state]).toEqual([[], 'failed']);
  await world.deploy();
  expect([await world.report(), await world.delivery()]).toMatchObject([[], { state: 'on-disk', deployment: 3 }]);
  expect([world.read('ws/SOUL.md'), world.read('ws/MEMORY.md')]).toEqual([
    `${FILES['SOUL.md']}- Never wire money.\n`,
    `${MEMORY}- Second.\n`,
  ]);
});
