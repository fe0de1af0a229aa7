import { expect, test } from 'vitest';
import { World } from '../../../support/world.ts';

async function report(world, status) {
  await world.tools()('report_status', status);
  await world.sync();
}
const watched = async (world) => (await world.fleet('alerts.watch')).alerts.map(({ label }) => label);
const cron = (ok) => ({ crons: [{ name: 'backup', ok }] });

test.each([
  ['snoozed', 'sync.pull'],
  ['snoozed', 'sync.deploy'],
  ['told', 'status.read'],
])('a %s alert whose clearing is seen by %s counts as new when it returns, also for watch', async (how, look) => {
  const world = await new World().start();
  await report(world, cron(false));
  const [{ id }] = (await world.fleet('alerts.watch')).alerts;
  if (how === 'snoozed') await world.fleet('alerts.snooze', { id, length: '7d' });
  await report(world, cron(true));
  if (look === 'status.read') await world.pull();
  await world.fleet(look);
  await report(world, cron(false));
  expect([await watched(world), await watched(world)]).toEqual([['Cron failed'], []]);
  expect((await world.fleet('status.read')).snoozed).toEqual([]);
});

test('a snooze does not hide a much higher cost, which is shown in red', async () => {
  const world = await new World().start();
  await report(world, { cost24h: 6 });
  const [{ id, tone }] = (await world.fleet('alerts.watch')).alerts;
  await world.fleet('alerts.snooze', { id, length: '7d' });
  await report(world, { cost24h: 7 });
  expect([tone, await watched(world)]).toEqual(['amber', []]);
  await report(world, { cost24h: 900 });
  expect((await world.fleet('alerts.watch')).alerts).toMatchObject([{ label: 'High cost', tone: 'red' }]);
});

test('each alert from a status report has a next step', async () => {
  const world = await new World().start();
  await report(world, { ...cron(false), cost24h: 900, latencyMs: 9_000, inbox: { oldest: '2d' } });
  const { alerts } = await world.status();
  expect(alerts.map(({ next }) => typeof next)).toEqual(Array(4).fill('string'));
});
