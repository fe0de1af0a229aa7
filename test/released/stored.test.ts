// Stored data opens intact. Each archive was written once by the release that froze its format, and is never written again.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { WorkspaceState } from '../../core/agent/workspace/workspace-state.ts';
import { Fleet } from '../../core/fleet/repository/fleet.ts';
import { loadSigningKey } from '../../core/fleet/repository/signing.ts';
import { FORMAT } from '../../core/platform/disk/format.ts';
import { getBranchRef } from '../../core/platform/git/remote.ts';
import { GitStore } from '../../core/platform/git/store.ts';
import { verifySignedCommit, writeSignedCommit } from '../../core/protocol/envelope.ts';
import { SigningKey } from '../../core/protocol/keys.ts';
import { bash, HookedWorld } from '../support/hooked.ts';
import { readTree } from '../support/sandbox.ts';
import { MEMORY } from '../support/world.ts';
import { aWeekIn, LONG } from './week.ts';

const archiveOf = (format) => path.join(import.meta.dirname, `format-${format}.tar.gz`);

/** A machine's state names its workspace and its remote by their paths, so an archive opens only where it was made. */
function emptyWorld(format) {
  const world = new HookedWorld();
  world.remove();
  world.root = `/tmp/steward-format-${format}`;
  world.remove();
  fs.mkdirSync(world.root);
  return world;
}

function released(format) {
  const world = emptyWorld(format);
  execFileSync('tar', ['-xzf', archiveOf(format), '--no-same-owner', '-C', world.root]);
  return world;
}

test.runIf(process.env.STEWARD_FREEZE && !fs.existsSync(archiveOf(FORMAT)))(
  'the archive of a new format is written',
  async () => {
    const world = emptyWorld(FORMAT);
    await aWeekIn(world);
    execFileSync('tar', [
      '-czf',
      archiveOf(FORMAT),
      '--exclude=compiled',
      '--owner=0',
      '--group=0',
      '--numeric-owner',
      '-C',
      world.root,
      '.',
    ]);
    expect(fs.statSync(archiveOf(FORMAT)).size).toBeLessThan(500_000);
  },
);

test('a machine whose last snapshot is of format 1 is unknown after a change of remote, until it joins again', async () => {
  const world = released(1);
  const isOld = async () => (await world.fleet('status.read')).alerts.some(({ label }) => label === 'Old remote');
  await world.fleet('files.create', { path: 'shared/notes.md', text: '- We sell tea.\n' });
  expect(await isOld()).toBe(false);
  world.git('', 'init', '--bare', 'new.git');
  await world.fleet('fleet.setRemote', { remote: world.path('new.git') });
  await world.deploy();
  expect(await isOld()).toBe(true);
  await world.join();
  await world.pull();
  expect(await isOld()).toBe(false);
});

test('a fleet, a remote, an agent’s state and a ledger in format 1 open intact, and keep syncing', async () => {
  const world = released(1);
  const fleet = (...args) => world.json(args, { cwd: 'fleet' });
  const undecided = async () => (await world.changes()).flatMap(({ added }) => added);
  const [pins, { constraints }] = [(await fleet('check')).pins, await fleet('constraint', 'list')];
  expect([JSON.stringify(pins), JSON.stringify(constraints)]).toEqual([
    expect.stringContaining('Payroll runs'),
    expect.stringContaining('dropdb shop'),
  ]);
  expect(await undecided()).toEqual([
    '- Rent is due on the first.',
    '# Remembered',
    expect.stringContaining('closes at six'),
  ]);
  expect((await fleet('task', 'list')).tasks).toMatchObject([
    { state: 'waiting', question: 'From before June?' },
    { state: 'done' },
  ]);
  expect((await fleet('decisions')).decisions).toMatchObject([{ decision: 'Run it at four' }]);
  expect((await fleet('status')).agents[0]).toMatchObject({
    name: 'ops',
    deployment: 2,
    evals: [{ result: { passed: true } }],
  });
  expect(JSON.stringify(world.hook('claude-code', bash('dropdb x')).reply)).toContain('Keep the live orders');

  // The agent writes a rejected line again, and the steward answers: the old keys, chains and rejections all still count.
  world.edit('ws/MEMORY.md', (text) => `${text}- The cat is called Miso.\n`);
  await fleet('task', 'answer', 'Clear the old exports', 'Yes, all of them');
  expect(await world.deploy()).toMatchObject({ problems: [] });
  expect(await world.sync()).toMatchObject({ applied: [3], problems: [], pushed: true });
  expect(await world.pull()).toMatchObject({ problems: [] });
  expect(await world.heartbeat()).toContain('Yes, all of them');
  expect((await world.changes()).find(({ added }) => added.join().includes('Miso')).flags).toContain('rejected-before');
  expect(world.read('fleet/agents/ops/MEMORY.md')).toBe(
    `${MEMORY}- Invoices go out on Fridays.\n- Parcels leave at noon.\n`,
  );
  expect([world.read('ws/TOOLS.md'), world.read('ws/USER.md')]).toEqual([LONG, '\ufeff# User\r\n\r\n- Likes tea.\r\n']);
  expect(await world.run(['ledger', 'verify'], { cwd: 'fleet' })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('intact'),
  });

  await world.json(['clone', world.path('remote.git'), 'second']);
  expect((await world.json(['review'], { cwd: 'second' })).changes.flatMap(({ added }) => added)).toEqual(
    await undecided(),
  );
  for (const repository of ['fleet', 'remote.git']) world.git(repository, 'fsck', '--strict');
});

test('a line that was decided in format 1 has its story, which says that the method is unknown', async () => {
  const world = released(1);
  const why = async (text) => (await world.json(['why', 'ops', text], { cwd: 'fleet' })).stories[0];
  expect(await why('invoices')).toMatchObject({
    writer: { kind: 'agent', agent: 'ops', time: expect.any(String) },
    decision: { how: 'unknown', time: expect.any(String) },
    deployment: { state: 'applied', number: 2 },
  });
  expect(await why('miso')).toMatchObject({
    state: 'rejected',
    rejections: [{ how: 'unknown', reason: 'Not for work' }],
  });
  const { lines } = await world.fleet('history.lines', { path: 'agents/ops/MEMORY.md' });
  expect(lines.at(-1).by).toBe('ops, accepted (read or not is unknown)');
});

const stateOf = (world) => new WorkspaceState(world.context('server'), world.path('ws'));
const firstIn = (folder) => path.join(folder, Object.keys(readTree(folder)).at(-1));

test.each<[string, (world) => string, 'deploy' | 'sync']>([
  ['steward.yaml', (world) => world.path('fleet/steward.yaml'), 'deploy'],
  ['a decision', (world) => firstIn(world.path('fleet/.steward/agents/ops/decisions')), 'deploy'],
  ['a machine’s record', (world) => stateOf(world).file('joined.json'), 'sync'],
  ['a ledger', (world) => firstIn(path.join(stateOf(world).ledger.folder, stateOf(world).ledger.ownKey)), 'sync'],
])('%s of a newer format is refused by name, and left as it is', async (_, fileIn, work) => {
  const world = released(1);
  const file = fileIn(world);
  fs.writeFileSync(
    file,
    fs.readFileSync(file, 'utf8').replace(/(format"?: ?)1/g, (_found, name) => `${name}99`),
  );
  const all = () => [fs.readFileSync(file, 'utf8'), readTree(world.path('ws')), readTree(world.path('fleet/agents'))];
  // So that the ledger has something to add.
  world.hook('claude-code', bash('dropdb x'));
  const before = all();
  await expect(world[work]()).rejects.toThrow(/is in format 99, but this version of Steward reads only format \d/);
  expect(all()).toEqual(before);
});

/** Puts the branch's newest commit on the remote again, as a later Steward with this key would have written it. */
async function inNewerFormat(world, kind, branch, key) {
  const remote = new GitStore(world.path('remote.git'));
  const parent = await remote.readRef(getBranchRef(branch));
  const newer = {
    ...(await verifySignedCommit(remote, parent, { kind, agent: 'ops' })),
    parent,
    format: 99,
    key: key.publicKey,
  };
  await remote.moveRef(getBranchRef(branch), parent, await writeSignedCommit(remote, key, newer, 'Newer'));
  return () => world.git('remote.git', 'rev-parse', branch);
}

const BY_NAME = {
  message: expect.stringContaining('is in format 99'),
  next: expect.stringContaining('Update Steward'),
};

test('a deployment of a newer format is not applied, and an older steward sends nothing on top of it', async () => {
  const world = released(1);
  const key = loadSigningKey(Fleet.read(world.context('laptop'), world.path('fleet')));
  const tip = await inNewerFormat(world, 'deployment', 'deploy/ops', key);
  const before = [tip(), readTree(world.path('ws'))];
  expect((await world.deploy()).problems).toMatchObject([BY_NAME]);
  expect((await world.sync()).problems).toMatchObject([BY_NAME]);
  expect([tip(), readTree(world.path('ws'))]).toEqual(before);
});

test('a deployment that names a newer format but lacks the fleet’s signature blocks no deployment', async () => {
  const world = released(1);
  await inNewerFormat(world, 'deployment', 'deploy/ops', SigningKey.generate());
  expect(await world.deploy()).toMatchObject({ problems: [] });
  expect(await world.sync()).toMatchObject({ applied: [3], problems: [] });
});

test('a snapshot in a newer format is reported and ignored, and its machine does not overwrite it', async () => {
  const world = released(1);
  const tip = await inNewerFormat(world, 'snapshot', 'agent/ops', stateOf(world).key);
  const before = tip();
  expect((await world.pull()).problems).toMatchObject([BY_NAME]);
  await expect(world.sync()).rejects.toMatchObject(BY_NAME);
  expect(tip()).toBe(before);
});
