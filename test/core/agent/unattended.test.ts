import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runSyncLoop } from '../../../cli/commands/agent/sync-loop.ts';
import { CLI } from '../../support/sandbox.ts';
import { MEMORY, World } from '../../support/world.ts';

const [MINUTE, HOUR] = [60_000, 3_600_000];

test('while the remote is down, retries back off, sync rounds continue, and the log has no repeats', async () => {
  const [stopping, tries, told] = [new AbortController(), [], []];
  let minute = 0;
  await runSyncLoop({
    intervalMs: MINUTE,
    stop: stopping.signal,
    async round(isLocal) {
      if (!isLocal) tries.push(minute);
      return {
        written: [],
        problems: !isLocal && minute >= 2 && minute < 200 ? [{ kind: 'remote', message: 'Down.' }] : [],
      };
    },
    sleep: async () => ++minute === 240 && stopping.abort(),
    log: (_, problems) => told.push(problems.length),
  });
  const gaps = tries.slice(1).map((at, index) => at - tries[index]);
  expect([gaps.slice(0, 3), gaps.at(-1), told]).toEqual([[1, 1, 2], 1, [0, 1, 0]]);
  expect([Math.max(...gaps) > 22, Math.max(...gaps) <= 30]).toEqual([true, true]);
});

test('the real watch process applies a deployment automatically, and exits cleanly when stopped', async () => {
  const world = await new World().start();
  const child = spawn(process.execPath, [CLI, 'agent', 'sync', '--watch', '--interval', '1', '--json'], {
    cwd: world.path('ws'),
    env: world.env('server'),
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  expect(JSON.parse((await once(child.stdout, 'data'))[0])).toMatchObject({ deployment: 1, problems: [] });
  world.write({ 'fleet/agents/ops/MEMORY.md': 'New.\n' });
  await world.deploy();
  await expect.poll(() => world.read('ws/MEMORY.md'), { timeout: 60_000 }).toBe('New.\n');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('an idle machine commits once an hour, and one that stops is noticed', async () => {
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['Date'] });
  const world = await new World().start();
  const pushes = [];
  for (const step of [20, 20, 21, 20, -200]) {
    vi.setSystemTime(Date.now() + step * MINUTE);
    pushes.push((await world.sync()).pushed);
  }
  expect(pushes).toEqual([false, false, true, false, true]);
  const faults = async () =>
    (await world.call('doctor.examine', { folder: world.path('fleet') })).findings.filter(
      ({ verdict }) => verdict === 'fault',
    );
  vi.setSystemTime(Date.now() + 3 * HOUR);
  expect(await faults()).toMatchObject([{ agent: 'ops', check: 'Last sync' }]);
  await world.sync();
  expect(await faults()).toEqual([]);
  await world.fleet('alerts.setThresholds', { thresholds: { silent: '10m' } });
  vi.setSystemTime(Date.now() + 20 * MINUTE);
  expect(await faults()).toMatchObject([{ check: 'Last sync' }]);
});

test('doctor names each problem on a machine, and its suggested fix works', async () => {
  const world = await new World().start();
  const move = (from, to) => fs.renameSync(world.path(from), world.path(to));
  async function cures(message, next, cure, folder = 'ws', computer = 'server') {
    const faults = async () =>
      (await world.call('doctor.examine', { folder: world.path(folder) }, computer)).findings.filter(
        ({ verdict }) => verdict === 'fault',
      );
    expect(await faults()).toMatchObject([
      { message: expect.stringContaining(message), next: expect.stringContaining(next) },
    ]);
    await cure();
    expect(await faults()).toEqual([]);
  }
  world.edit('ws/MEMORY.md', (text) => `${text}- Undecided.\n`);
  await world.sync();

  move('ws', 'away');
  await expect(world.sync()).rejects.toThrow('no folder at');
  await world.pull();
  expect([await world.delivery(), await world.changes()]).toMatchObject([
    { state: 'failed', reasons: [expect.stringContaining('no folder at')] },
    [{ kind: 'edit' }],
  ]);
  await cures('no folder at', 'disk is connected', () => move('away', 'ws'));

  move('ws', 'away');
  fs.mkdirSync(world.path('ws'));
  await cures('Every synced file is missing', 'agent join', () => world.join());

  move('remote.git', 'away.git');
  await cures('does not exist', 'disk is connected', () => move('away.git', 'remote.git'));

  fs.cpSync(world.path('server'), world.path('backup'), { recursive: true });
  world.edit('ws/MEMORY.md', (text) => `${text}- Later.\n`);
  await world.sync();
  fs.rmSync(world.path('server'), { recursive: true });
  move('backup', 'server');
  await cures('restored from a backup', 'steward agent sync', () => world.sync());

  const [state] = fs
    .readdirSync(world.path('server/state/workspaces'))
    .map((name) => `server/state/workspaces/${name}`);
  const blob = world.git(`${state}/sync.git`, 'rev-parse', 'agent/ops:files/SOUL.md');
  fs.truncateSync(world.path(state, 'sync.git/objects', blob.slice(0, 2), blob.slice(2)), 5);
  await cures('is damaged', `Delete ${world.path(state)}`, async () => {
    fs.rmSync(world.path(state), { recursive: true });
    await cures('Steward’s own folder was lost', 'steward invite', () => world.join());
  });

  await world.pull();
  await cures(
    'unknown machine has joined',
    'steward trust ops',
    () => world.fleet('sync.trust', { agent: 'ops' }),
    'fleet',
    'laptop',
  );
  const key = world.path('laptop/state/keys', fs.readdirSync(world.path('laptop/state/keys'))[0]);
  fs.chmodSync(key, 0o644);
  await cures('Other users can read', 'chmod 600', () => fs.chmodSync(key, 0o600), 'fleet', 'laptop');
  expect([world.read('ws/MEMORY.md'), (await world.report()).map(({ added }) => added)]).toEqual([
    `${MEMORY}- Undecided.\n- Later.\n`,
    [['- Undecided.'], ['- Later.']],
  ]);
});

const has = (program) => !spawnSync(program, ['--version']).error;

test('the service is installed, replaced and removed, and an unusual path is escaped in it', async () => {
  const world = await new World().start();
  const odd = 'w "s" 100% $HOME & <x>';
  fs.mkdirSync(world.path(odd));
  await world.join('ops', odd, 'spare');
  // Fakes that record how they were called, so that no real service manager is touched.
  fs.mkdirSync(world.path('bin'));
  for (const name of ['systemctl', 'launchctl'])
    fs.writeFileSync(world.path('bin', name), `#!/bin/sh\necho "$@" >> ${world.path('calls')}\n`, { mode: 0o755 });
  world.environment = { PATH: world.path('bin') };
  world.remoteToken = 'made-up-password';
  const call = (name, input = {}) => world.call(name, { workspace: world.path(odd), ...input }, 'spare');
  const install = (manager, system = false) =>
    call('service.install', { program: [process.execPath, CLI], seconds: 30, manager, system });

  const unit = await install('systemd');
  expect([fs.readFileSync(unit.file, 'utf8'), unit.text]).toEqual([
    unit.text,
    expect.stringContaining(`/w \\"s\\" 100%% $$HOME & <x>"\n`),
  ]);
  expect(unit.text).not.toContain('made-up-password');
  if (has('systemd-analyze'))
    expect(spawnSync('systemd-analyze', ['verify', unit.file], { encoding: 'utf8' })).toMatchObject({
      status: 0,
      stderr: '',
    });

  await expect(install('launchd', true)).rejects.toThrow('only a per-user service');
  const plist = await install('launchd');
  const read = 'import plistlib, sys; print(plistlib.load(open(sys.argv[1], "rb"))["ProgramArguments"][-1])';
  if (has('python3'))
    expect(execFileSync('python3', ['-c', read, plist.file], { encoding: 'utf8' }).trim()).toBe(world.path(odd));
  expect([await call('service.uninstall'), [unit.file, plist.file].some((file) => fs.existsSync(file))]).toEqual([
    { removed: plist.file },
    false,
  ]);
  expect(world.read('calls').match(/^(?:--user )?\S+/gm)).toEqual([
    '--user daemon-reload',
    '--user enable',
    '--user disable',
    'bootstrap',
    'bootout',
  ]);

  world.environment = { PATH: world.path('nowhere') };
  await expect(install('systemd')).rejects.toMatchObject({ next: expect.stringContaining('cron') });
  expect(fs.existsSync(unit.file)).toBe(false);
});
