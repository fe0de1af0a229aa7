import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { bash, HookedWorld } from '../../../support/hooked.ts';
import { receiver } from '../../../support/receiver.ts';
import { CLI } from '../../../support/sandbox.ts';
import { SECRETS } from '../../../support/secrets.ts';
import { FILES, MEMORY, World } from '../../../support/world.ts';

const labels = ({ alerts }) => alerts.map(({ label }) => label);
const report = (status) => (world) => world.tools()('report_status', status);
const writing = (files) => (world) => world.write(files);
const LONG = `# Notes\n\n${Array.from({ length: 30 }, (_, n) => `- Note ${n} says a good deal about the shop.\n`).join('')}`;

test.each([
  ['Backlog', report({ inbox: { pending: 3, oldest: '13h' } }), report({ inbox: { pending: 3, oldest: '11h' } })],
  ['High cost', report({ cost24h: 5.01 }), report({ cost24h: 5 })],
  [
    'High cost',
    report({ cost24h: 9 }),
    (world) => world.fleet('alerts.setThresholds', { thresholds: { dailyCost: 'off' } }),
  ],
  [
    'Slow replies',
    report({ latencyMs: 5_100 }),
    (world) => world.fleet('alerts.setThresholds', { thresholds: { latency: '6s' } }),
  ],
  [
    'Cron failed',
    report({ crons: [{ name: 'backup', ok: false }] }),
    report({ crons: [{ name: 'backup', ok: true }] }),
  ],
  ['Wipe', writing({ 'ws/USER.md': '# Notes\n' }), writing({ 'ws/USER.md': LONG })],
  ['Secret', writing({ 'ws/MEMORY.md': `${MEMORY}${SECRETS.GitHub.value}\n` }), writing({ 'ws/MEMORY.md': MEMORY })],
  [
    'Pin missing',
    async (world) => {
      await world.json(['pin', 'ops', 'MEMORY.md', 'Payroll'], { cwd: 'fleet' });
      world.write({ 'ws/MEMORY.md': MEMORY.replace('Payroll', 'Rent') });
    },
    writing({ 'ws/MEMORY.md': MEMORY }),
  ],
  [
    'Review overdue',
    async (world) => {
      world.write({ 'ws/MEMORY.md': `${MEMORY}- New.\n` });
      await world.sync();
      world.hoursAhead = 7 * 24 + 1;
    },
    async (world) => world.fleet('review.accept', { ids: (await world.changes()).map(({ id }) => id) }),
  ],
])('“%s” is raised, and clears itself', async (label, cause, cure) => {
  const world = await new World().start({ files: { ...FILES, 'USER.md': LONG } });
  await cause(world);
  expect(labels(await world.status())).toEqual([label]);
  await cure(world);
  expect(labels(await world.status())).toEqual([]);
});

test('a loop raises an alert for a day', async () => {
  const world = await new HookedWorld().begin('claude-code');
  for (let times = 0; times < 4; times++) world.hook('claude-code', bash('sleep 1'));
  expect(labels(await world.status())).toContain('Loop');
  world.hoursAhead = 25;
  expect(labels(await world.status())).not.toContain('Loop');
});

test('an alert fires once, fires again after a snooze or after clearing, and does not refire because of an outage', async () => {
  const world = await new World().start();
  const fired = async (hours) => {
    world.hoursAhead = hours;
    return labels(await world.fleet('alerts.watch'));
  };
  world.write({ 'fleet/agents/ops/MEMORY.md': 'New.\n' });
  await world.deploy();
  expect([await fired(0.4), await fired(0.6), await fired(1), await fired(3)]).toEqual([
    [],
    ['Not picked up'],
    [],
    ['Silent'],
  ]);

  const [{ id }] = (await world.fleet('status.read')).alerts;
  await world.fleet('alerts.snooze', { id, length: '2h' });
  expect(await world.fleet('status.read')).toMatchObject({ alerts: [{ label: 'Not picked up' }], snoozed: [{ id }] });
  expect([await fired(4), await fired(5.1), await fired(6)]).toEqual([[], ['Silent'], []]);

  await world.sync();
  expect(await fired(6)).toEqual([]);
  fs.renameSync(world.path('remote.git'), world.path('away.git'));
  expect([await fired(9), await fired(10)]).toEqual([['Sync failed'], []]);
  fs.renameSync(world.path('away.git'), world.path('remote.git'));
  expect(await fired(10)).toEqual(['Silent']);

  world.edit('fleet/steward.yaml', (text) => `${text}alerts: { stalled: soon }\n`);
  expect((await world.fleet('alerts.watch')).alerts).toMatchObject([
    { label: 'Watch is failing', message: expect.stringContaining('with its unit') },
  ]);
});

test('an outage hides only the alerts that need fresh data, and snoozes survive it', async () => {
  const world = await new World().start();
  await world.tools()('report_status', { cost24h: 9 });
  await world.fleet('tasks.add', { title: 'Count the stock', owner: 'ops' });
  await world.deploy();
  await world.sync();
  const fired = async (hours) => {
    world.hoursAhead = hours;
    return labels(await world.fleet('alerts.watch'));
  };
  const snooze = async (label, length) => {
    const { id } = (await world.fleet('status.read')).alerts.find((alert) => alert.label === label);
    await world.fleet('alerts.snooze', { id, length });
  };
  expect([await fired(0), await fired(3)]).toEqual([['High cost'], ['Silent', 'Task stalled']]);
  await snooze('Silent', '1d');

  fs.renameSync(world.path('remote.git'), world.path('away.git'));
  expect([await fired(4), labels(await world.fleet('status.read'))]).toEqual([
    ['Sync failed'],
    ['Sync failed', 'High cost'],
  ]);
  await snooze('Sync failed', '1h');
  expect([await fired(4.5), await fired(5.5)]).toEqual([[], ['Sync failed']]);

  fs.renameSync(world.path('away.git'), world.path('remote.git'));
  expect(await fired(6)).toEqual([]);
  expect(await world.fleet('status.read')).toMatchObject({
    alerts: [{ label: 'Task stalled' }, { label: 'High cost' }],
    snoozed: [{ label: 'Silent' }],
  });
});

test('`watch` delivers to a webhook once, across the receiver’s outage and its own restart, and quotes no text', async () => {
  const world = await new World().start();
  await world.tools()('update_task', {
    task: 'Pay Dana',
    state: 'waiting',
    question: 'Is her salary 4,100?',
    isNew: true,
  });
  await world.sync();
  let status = 503;
  const [tried, taken] = [[], []];
  const hook = await receiver((_, path, body) => {
    (status === 200 ? taken : tried).push([path, JSON.parse(body)]);
    return [status];
  });
  function watch() {
    const env = { ...world.env('laptop'), STEWARD_WEBHOOK: `${hook.url}/services/T0P5ECRET` };
    const child = spawn(process.execPath, [CLI, 'watch', '--interval', '1'], { cwd: world.path('fleet'), env });
    let said = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text));
    onTestFinished(() => void child.kill());
    return { said: () => said, stop: () => (child.kill(), once(child, 'exit')) };
  }
  const patiently = { timeout: 60_000 };

  await hook.stop();
  const first = watch();
  await expect.poll(first.said, patiently).toContain('did not answer');
  await hook.start();
  await expect.poll(() => tried.length, patiently).toBeGreaterThan(0);
  expect(await first.stop()).toEqual([0, null]);

  status = 200;
  const second = watch();
  await expect.poll(() => taken.length, patiently).toBe(1);
  await second.stop();
  expect(await world.run(['watch', '--once', '--webhook', hook.url], { cwd: 'fleet' })).toEqual({
    code: 0,
    stdout: '',
    stderr: '',
  });

  const text = 'Steward: fleet needs your attention.\n🟠 ops: Question';
  expect(taken).toEqual([['/services/T0P5ECRET', { text, content: text, allowed_mentions: { parse: [] } }]]);
  expect(first.said() + second.said()).not.toContain('T0P5ECRET');
});
