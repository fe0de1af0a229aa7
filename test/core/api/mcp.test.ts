import { expect, test } from 'vitest';
import { HookedWorld } from '../../support/hooked.ts';
import { mcpClient } from '../../support/mcp.ts';
import { World } from '../../support/world.ts';

const task = 'Schedule the nightly export';

test('the official client calls every tool, and bad arguments leave the server alive', async () => {
  const world = await new HookedWorld().begin('openclaw@2026.3.22');
  const { client, ask, errors } = await mcpClient(world);
  const calls = {
    briefing: [{ task: 'Drop the live orders', budget: 2_000 }, /^## Constraints\n.*Keep the live orders/],
    search: [
      { query: 'payrol' },
      /^- Payroll runs on the 25th\. \[\w{8}, approved, MEMORY.md › Facts, \d{4}-\d\d-\d\d\]$/,
    ],
    preflight: [{ command: 'sudo dropdb -h orders-live' }, /^Verdict: block.*Orders live there/s],
    remember: [{ text: 'The office closes at six.' }, /^Noted/],
    record_decision: [{ task, decision: 'At four', reasoning: 'It is quiet' }, /^Recorded as decision \w{8}/],
    record_attempt: [{ task, strategy: 'At noon', result: 'failed' }, /^Recorded/],
    checkpoint: [{ task, state: 'Half done' }, /^Saved/],
    tasks: [{}, /^You have no open task/],
    update_task: [{ task, state: 'doing', isNew: true }, /is now doing/],
    report_status: [{ workingOn: task }, /^Reported/],
    fleet_status: [{}, /no other agent/i],
  };
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(Object.keys(calls));
  for (const name of Object.keys(calls)) expect(client.getInstructions()).toContain(name);

  for (const [name, input, cause] of [
    ['search', {}, /query/],
    ['search', { query: 'x'.repeat(2_000_000) }, /at most 500 characters/],
    ['briefing', { task, budget: 'lots' }, /budget/],
    ['briefing', { task, budget: 5 }, /200/],
    ['preflight', {}, /Give "command", "path" or "action"/],
    ['record_attempt', { task, strategy: 'x', result: 'meh' }, /"failed"\|"succeeded"/],
    ['record_decision', { task, decision: 'x', reasoning: 'y', supersedes: 'nope' }, /No decision has the id "nope"/],
  ] as const) {
    const answer = await ask(name, input);
    expect(answer).toMatch(/^ERROR /);
    expect(answer).toMatch(cause);
    expect(answer.length).toBeLessThan(500);
  }
  for (const [name, [input, answer]] of Object.entries(calls)) expect(await ask(name, input)).toMatch(answer);
  expect(errors).toEqual([]);
});

test('several servers and a sync write at once, and keep one chain and every note', async () => {
  const world = await new World().start();
  const servers = await Promise.all([1, 2, 3].map(() => mcpClient(world)));
  await Promise.all([
    world.run(['agent', 'sync'], { computer: 'server', cwd: 'ws' }),
    ...servers.flatMap(({ ask }, at) => [
      ask('remember', { text: 'All three learn that the lift is broken.' }),
      ask('remember', { text: ['Apples come from Kent.', 'The van is blue.', 'Invoices go by post.'][at] }),
      ...Array.from({ length: 40 }, (_, n) =>
        ask('record_attempt', { task, strategy: `${at}.${n}`, result: 'failed' }),
      ),
    ]),
  ]);
  expect(await world.report()).toHaveLength(4);
  const { chains } = await world.json(['ledger', 'verify'], { cwd: 'fleet' });
  // The extra entry is the deployment's.
  expect(chains).toMatchObject([{ agent: 'ops', verdict: 'intact', head: { count: 121 } }]);
});

test('an agent fails twice, a new process resumes, a fact is corrected, and replay shows what depended on it', async () => {
  const world = await new World().start();
  const first = await mcpClient(world);
  await first.ask('record_attempt', { task, strategy: 'Export at noon', result: 'failed', detail: 'The shop slowed' });
  expect(await first.ask('record_attempt', { task, strategy: 'Export from the primary', result: 'failed' })).toMatch(
    /1 earlier attempt.*Export at noon\. The shop slowed/s,
  );
  await first.ask('checkpoint', { task, state: 'No slot yet', next: ['Try after the backup'] });
  await first.client.close();

  const { ask } = await mcpClient(world);
  expect(await ask('briefing', { task: 'scheduling nightly exports', budget: 1_000 })).toMatch(
    /No slot yet\n- Next: Try after the backup\n\n## Already tried\n.*from the primary\n.*at noon/,
  );
  const [, id] = /\[(\w{8}),/.exec(await ask('search', { query: 'when is the backup' }));
  await ask('record_decision', { task, decision: 'Export at 03:00', reasoning: 'The backup is over', evidence: [id] });
  await world.report();
  const steward = (...args) => world.json(args, { cwd: 'fleet' });
  expect((await steward('decisions', '--shaken')).decisions).toEqual([]);
  const then = new Date().toISOString();

  world.edit('fleet/agents/ops/MEMORY.md', (text) => text.replace('02:00', '03:00'));
  await world.deploy();
  await world.report();
  expect(await ask('search', { query: 'when do backups run', limit: 1 })).toMatch(/^- Backups run at 03:00/);

  const shaken = { decision: 'Export at 03:00', restsOn: [{ text: 'Backups run at 02:00.', since: 'changed' }] };
  expect((await steward('decisions', '--shaken')).decisions).toMatchObject([shaken]);
  const replay = await steward('replay', 'ops', '--at', then);
  expect(replay).toMatchObject({ deployment: 1, decisions: [shaken], since: { [id]: 'changed' } });
  expect(replay.boot.prompt).toContain('Backups run at 02:00');
  expect((await steward('replay', 'ops')).boot.prompt).toContain('Backups run at 03:00');
  expect((await world.run(['replay', 'ops', '--at', 'teatime'], { cwd: 'fleet' })).stderr).toMatch(/not a valid time/);
});
