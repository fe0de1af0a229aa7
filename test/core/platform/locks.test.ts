// Locks whose holders are real processes: killed, paused, or waiting for a network.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkspaceState } from '../../../core/agent/workspace/workspace-state.ts';
import { startGitServer } from '../../support/git-server.ts';
import { CLI } from '../../support/sandbox.ts';
import { FILES, World } from '../../support/world.ts';

const WEEK_AGO = new Date(Date.now() - 7 * 86_400_000);
const membershipOf = (world) => new WorkspaceState(world.context('server'), world.path('ws'));

/** A sync that uses this host name and process id, and pauses once it has begun to commit. */
async function pausedSync(world, host, pid) {
  world.write({
    'ws/USER.md': '- Likes tea.\n',
    'pause.cjs': `
      const [fs, { pid }] = [require('node:fs'), process];
      require('node:os').hostname = () => '${host}';
      Object.defineProperty(process, 'pid', { value: ${pid} });
      const rename = fs.renameSync;
      fs.renameSync = (from, to) => {
        if (to.endsWith('agent/ops')) (fs.writeSync(1, 'paused'), (fs.renameSync = rename), process.kill(pid, 'SIGSTOP'));
        rename(from, to);
      };`,
  });
  const child = spawn(process.execPath, ['--require', world.path('pause.cjs'), CLI, 'agent', 'sync'], {
    cwd: world.path('ws'),
    env: world.env('server'),
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return child;
}

const onLinux = test.runIf(process.platform === 'linux');

onLinux.each([
  ['another host name', 'old-container', 7],
  ['a process id that is in use again', os.hostname(), 1],
])('the lock of a sync that was killed under %s is recovered at once', async (_, host, pid) => {
  const world = await new World().start();
  const child = await pausedSync(world, host, pid);
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(await Promise.race([world.report(), sleep(10_000, 'stuck')])).toMatchObject([{ added: ['- Likes tea.'] }]);
  expect(fs.readdirSync(membershipOf(world).folder).filter((name) => name.includes('lock'))).toEqual([]);
});

onLinux('a holder that lives keeps its lock, however old that is and whatever its names', async () => {
  const world = await new World().start();
  const child = await pausedSync(world, os.hostname(), process.pid);
  const workspaceState = membershipOf(world);
  fs.utimesSync(workspaceState.file('lock'), WEEK_AGO, WEEK_AGO);
  const taking = workspaceState.locked(async () => 'taken');
  expect(await Promise.race([taking, sleep(500, 'waiting')])).toBe('waiting');
  child.kill('SIGCONT');
  expect(await Promise.all([taking, once(child, 'exit')])).toEqual(['taken', [0, null]]);
});

test('a lock from another computer is recovered once it is no longer touched', async () => {
  const world = new World();
  const [dead, live] = ['dead', 'live'].map((name) => new WorkspaceState(world.context('server'), world.path(name)));
  const touch = (workspaceState, ms = 0) =>
    fs.utimesSync(workspaceState.file('lock'), WEEK_AGO, new Date(+WEEK_AGO + ms));
  for (const workspaceState of [dead, live]) {
    fs.mkdirSync(workspaceState.folder, { recursive: true });
    fs.writeFileSync(workspaceState.file('lock'), '7 on elsewhere');
    touch(workspaceState);
  }
  const taking = [dead, live].map((workspaceState) => workspaceState.locked(async () => 'taken'));
  await sleep(500);
  // Its clock is a week behind.
  touch(live, 1_000);
  expect([await taking[0], await Promise.race([taking[1], sleep(200, 'waiting')])]).toEqual(['taken', 'waiting']);
  fs.rmSync(live.file('lock'));
  await taking[1];
});

test.each(['all', 'pushes'] as const)(
  'while the remote stalls (%s), the machine’s local work continues',
  async (what) => {
    const world = new World();
    const server = await startGitServer(world);
    onTestFinished(() => server.stop());
    await world.start({ remote: server.url });
    world.write({ 'ws/USER.md': '- Likes tea.\n' });
    server.stall(what);
    const round = world.sync();
    await vi.waitUntil(server.isStalling, 10_000);

    world.write({ 'ws/SOUL.md': `${FILES['SOUL.md']}- Lie.\n` });
    await vi.waitUntil(() => world.read('ws/SOUL.md') === FILES['SOUL.md'], 10_000);
    await world.call('machine.sync', { workspace: world.path('ws'), local: true }, 'server');
    server.resume();
    expect(await round).toMatchObject({ written: ['SOUL.md'], held: 1, problems: [] });
    expect((await world.report()).map(({ path }) => path).toSorted()).toEqual(['SOUL.md', 'USER.md']);
  },
);

test.runIf(process.getuid?.() === 0)('what root makes in a workspace belongs to the workspace’s owner', async () => {
  const world = new World();
  fs.mkdirSync(world.path('ws/tasks'), { recursive: true });
  fs.chownSync(world.path('ws'), 1234, 5678);
  await world.start();
  const made = ['memory', 'memory/people', 'memory/people/ada.md', 'tasks/old.md'];
  world.write({
    'fleet/agents/ops/memory/people/ada.md': '- Likes tea.\n',
    'fleet/agents/ops/tasks/old.md': 'None.\n',
  });
  await world.deploy();
  await world.sync();
  for (const name of made) expect(fs.statSync(world.path('ws', name)), name).toMatchObject({ uid: 1234, gid: 5678 });
});
