import fs from 'node:fs';
import { expect, test } from 'vitest';
import { withFault } from '../../support/faults.ts';
import { World } from '../../support/world.ts';

test.each([
  ['remember', { text: 'Never refund an order unless the manager agrees.' }],
  ['checkpoint', { task: 'Refunds', state: 'Never refund an order unless the manager agrees.' }],
])('on a full disk, %s is all or nothing', async (name, input) => {
  const world = await new World().start();
  const ask = world.tools();
  const isWhole = async () =>
    (await world.call('ledger.verifyHere', { workspace: world.path('ws') }, 'server')).chains[0].verdict;
  for (const before of [undefined, '# Remembered\n\n- Old.\n']) {
    const file = world.path('ws/remembered.md');
    if (before) fs.writeFileSync(file, before);
    for (let nth = 1; (await withFault('full', nth, () => ask(name, input))).struck; nth++)
      expect([fs.existsSync(file) ? world.read('ws/remembered.md') : undefined, await isWhole()]).toEqual([
        before,
        'intact',
      ]);
  }
});

test('on a full disk, read-only tools still answer, and their calls are logged once there is space', async () => {
  const world = await new World().start();
  world.write({ 'fleet/shared/constraints.md': '## Keep the orders\n- severity: block\n- command: dropdb\n' });
  await world.fleet('tasks.add', { title: 'Pay', owner: 'ops' });
  await world.deploy();
  await world.sync();
  const ask = world.tools();
  const { result, error } = await withFault('full', 1, async () => [
    await ask('search', { query: 'payroll' }),
    await ask('briefing', { task: 'payroll', budget: 1_000 }),
    await ask('tasks'),
    await ask('preflight', { command: 'dropdb shop' }),
    await ask('preflight', { command: 'ls' }),
    await ask('fleet_status'),
  ]);
  expect(error ?? result).toEqual(
    [/25th/, /25th/, /Pay/, /^Verdict: block.\n- Keep the orders/, /^Verdict: allow.$/, /No other/].map((each) =>
      expect.stringMatching(each),
    ),
  );
  await ask('search', { query: 'backups' });
  await world.report();
  const { events } = await world.fleet('ledger.replay', { agent: 'ops', at: 'now' });
  expect(events.flatMap(({ event }) => event.query ?? [])).toEqual(['backups', 'payroll', 'payroll']);
});
