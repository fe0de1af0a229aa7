import fs from 'node:fs';
import { expect, test } from 'vitest';
import { GitStore } from '../../../core/platform/git/store.ts';
import { readDeployments, writeDeployment } from '../../../core/protocol/deployments.ts';
import { SigningKey } from '../../../core/protocol/keys.ts';
import { createInvitationToken, parseInvitationToken } from '../../../core/protocol/token.ts';
import { readTree } from '../../support/sandbox.ts';
import { FILES, MEMORY, World } from '../../support/world.ts';

const setBranch = (world, oid) => world.git('remote.git', 'update-ref', 'refs/heads/deploy/ops', oid);

function commitByHand(world, branch, files) {
  world.git('', 'clone', `--branch=${branch}`, 'remote.git', 'clone');
  world.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`clone/${name}`, text])));
  world.git('clone', 'commit', '--all', '-m', 'By hand');
  world.git('clone', 'push');
}

/** Signs the next deployment outside `deploy`, with its checks left out. */
async function signByHand(
  world,
  { key, agent = 'ops', approved = {} }: { key?: SigningKey; agent?: string; approved?: object },
) {
  const own = SigningKey.load(world.path('laptop/state/keys', fs.readdirSync(world.path('laptop/state/keys'))[0]));
  const [store, parent] = [new GitStore(world.path('remote.git')), world.git('remote.git', 'rev-parse', 'deploy/ops')];
  const [last] = (await readDeployments(store, parent, 'ops', { key: own.publicKey }, Infinity)).deployments;
  const next = {
    ...last,
    number: 2,
    base: last.approved,
    approved: { ...last.approved, 'SOUL.md': 'Other.\n', ...approved },
  };
  setBranch(
    world,
    await writeDeployment(store, key ?? own, next, {
      agent,
      parent,
      time: new Date(),
      message: 'By hand',
      similarTrees: {},
    }),
  );
}

const FORGERIES = {
  'files were altered': (world) => commitByHand(world, 'deploy/ops', { 'approved/SOUL.md': 'Other.\n' }),
  'was altered': (world) =>
    commitByHand(world, 'deploy/ops', {
      'manifest.json': world
        .git('remote.git', 'show', 'deploy/ops:manifest.json')
        .replace('"number": 1', '"number": 2'),
    }),
  'not signed': (world) =>
    setBranch(world, world.git('remote.git', 'commit-tree', 'main^{tree}', '-p', 'deploy/ops', '-m', 'Plain')),
  'copy of an earlier one': (world) =>
    setBranch(world, world.git('remote.git', 'commit-tree', 'deploy/ops^{tree}', '-p', 'deploy/ops', '-m', 'Again')),
  'another key': (world) => signByHand(world, { key: SigningKey.generate() }),
  'deployment for "mail"': (world) => signByHand(world, { agent: 'mail' }),
};

test.each(Object.keys(FORGERIES))(
  'a deployment is refused with "%s"; snapshots continue, and the next deployment is applied',
  async (cause) => {
    const world = await new World().start();
    await FORGERIES[cause](world);
    world.edit('ws/MEMORY.md', (text) => `${text}- New.\n`);
    expect(await world.sync()).toMatchObject({
      deployment: 1,
      pushed: true,
      problems: [{ kind: 'refused', message: expect.stringContaining(cause) }],
    });
    await world.pull();
    expect([world.read('ws/SOUL.md'), (await world.delivery()).state, (await world.changes()).length]).toEqual([
      FILES['SOUL.md'],
      'failed',
      1,
    ]);

    world.edit('fleet/agents/ops/MEMORY.md', (text) => text.replace('25th', '26th'));
    await world.deploy();
    expect(await world.sync()).toMatchObject({ applied: [2], problems: [] });
    expect(world.read('ws/MEMORY.md')).toBe(`${MEMORY.replace('25th', '26th')}- New.\n`);
  },
);

test.each(['C:/escaped.md', '.openclaw/notes.md', 'hooks/run.js'])(
  'even a signed deployment may not write %s',
  async (path) => {
    const world = await new World().start();
    const before = readTree(world.path('ws'));
    await signByHand(world, { approved: { [path]: 'x' } });
    expect((await world.sync()).problems).toMatchObject([{ kind: 'refused', message: expect.stringContaining(path) }]);
    expect(readTree(world.path('ws'))).toEqual(before);
  },
);

test('a snapshot that its machine did not sign is ignored, and the machine’s next snapshot replaces it', async () => {
  const world = await new World().start();
  commitByHand(world, 'agent/ops', { 'files/MEMORY.md': 'Planted.\n' });
  expect([(await world.pull()).problems, await world.changes()]).toMatchObject([
    [{ message: expect.stringContaining('was ignored') }],
    [],
  ]);
  await world.sync();
  expect([(await world.pull()).problems, world.read('ws/MEMORY.md')]).toEqual([[], MEMORY]);
});

test('a token survives being wrapped, and damage anywhere in it is noticed', () => {
  const invitation = {
    remote: 'https://git.example.com/a.git',
    agent: 'ops',
    stewardKey: SigningKey.generate().publicKey,
  };
  const token = createInvitationToken(invitation);
  expect(parseInvitationToken(` ${token.replace(/.{40}/g, '$&\r\n')} `)).toEqual(invitation);
  for (let at = 0; at < token.length; at++) {
    for (const damaged of [
      token.slice(0, at),
      token.slice(0, at) + (token[at] === 'a' ? 'b' : 'a') + token.slice(at + 1),
    ]) {
      expect(() => parseInvitationToken(damaged)).toThrow(/^The token /);
    }
  }
});
