import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withTimesInOrder } from '../../../../shared/documents/ledger/order.ts';
import { MEMORY, World } from '../../../support/world.ts';

const task = 'Move the orders';

test.each([8, -8])('with a clock %i hours off for one entry, entries keep the ledger’s order', async (hours) => {
  const world = await new World().start();
  for (const [at, step] of ['one', 'two', 'three'].entries()) {
    world.hoursAhead = at === (hours > 0 ? 1 : 2) ? hours : 0;
    await world.tools()('checkpoint', { task, state: `Step ${step}` });
    await world.tools()('record_decision', { task, decision: step, reasoning: 'So.' });
  }
  world.hoursAhead = 0;
  await world.report();
  expect(await world.tools()('briefing', { task, budget: 2_000 })).toContain('Step three');
  expect((await world.fleet('memory.briefing', { agent: 'ops', task, budget: 2_000 })).text).toContain('Step three');
  const replay = (at) => world.fleet('ledger.replay', { agent: 'ops', at });
  const [listed, now] = [await world.fleet('memory.decisions'), await replay('now')];
  for (const { decisions } of [listed, now])
    expect(decisions.map(({ decision }) => decision)).toEqual(['three', 'two', 'one']);
  expect((await replay(now.decisions[1].time)).decisions).toEqual(now.decisions.slice(1));
});

test('times never contradict the order of entries', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(50)), (times) => {
      const events = times.map((ms, number) => ({
        time: new Date(1e12 + ms).toISOString(),
        event: { kind: 'deployment' as const, number },
      }));
      const ordered = withTimesInOrder(events);
      expect(ordered.map(({ event }) => event)).toEqual(events.map(({ event }) => event));
      expect(ordered.map(({ time }) => time)).toEqual(ordered.map(({ time }) => time).toSorted());
    }),
    { seed: 1 },
  );
});

test('a replay of the moment at which a deployment was applied has that deployment’s files and rules', async () => {
  const world = await new World().start();
  for (const day of ['26th', '27th']) {
    world.write({
      'fleet/agents/ops/MEMORY.md': MEMORY.replace('25th', day),
      'fleet/shared/constraints.md': `## Pay on the ${day}\n- command: pay\n`,
    });
    await world.deploy();
    await world.report();
  }
  const replay = (at) => world.fleet('ledger.replay', { agent: 'ops', at });
  const [, second, first] = (await replay('now')).events.filter(({ event }) => event.kind === 'deployment');
  expect(await replay(second.time)).toMatchObject({
    deployment: 2,
    constraints: [{ title: 'Pay on the 26th' }],
    boot: { prompt: expect.stringMatching(/Pay on the 26th.*runs on the 26th/s) },
  });
  expect((await replay(first.time)).deployment).toBe(1);
  expect((await replay(new Date(Date.parse(second.time) - 1).toISOString())).deployment).toBe(1);
});
