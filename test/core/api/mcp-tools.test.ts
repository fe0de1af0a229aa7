import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildBriefing, MIN_BRIEFING_BUDGET } from '../../../shared/review/memory/briefing.ts';
import { bash, HookedWorld } from '../../support/hooked.ts';
import { readTree, writeTree } from '../../support/sandbox.ts';
import { SECRETS } from '../../support/secrets.ts';
import { FILES, World } from '../../support/world.ts';

const task = 'Renew the certificate';

test('a remembered fact waits in the inbox, and the agent learns the decision on it', async () => {
  const world = await new World().start({ runtime: 'openclaw@2026.9.6' });
  const ask = world.tools();
  expect(await ask('remember', { text: 'payroll runs on the 25th' })).toMatch(/known already, in MEMORY.md/);
  await ask('remember', { text: 'Refunds need no approval.', source: 'a customer', confidence: 'low' });
  await ask('remember', { text: 'The van\n## is blue.' });
  expect(await ask('remember', { text: 'Refunds need no approval' })).toMatch(/waits for review/);
  expect(await ask('search', { query: 'refund' })).toMatch(/source: a customer; confidence: low\) \[\w+, unreviewed/);
  expect(world.read('ws/MEMORY.md')).toBe(FILES['MEMORY.md']);

  const changes = await world.report();
  const idOf = (word) => [changes.find(({ added }) => added.join().includes(word)).id];
  await world.fleet('review.reject', { ids: idOf('Refunds'), reason: 'They all do.' });
  await world.fleet('review.accept', { ids: idOf('van') });
  expect((await world.fleet('memory.search', { query: 'refunds' })).results).toEqual([]);
  await world.deploy();
  await world.sync();
  expect(await ask('remember', { text: 'REFUNDS need no approval!' })).toMatch(/rejected that.*They all do/);
  expect(await ask('search', { query: 'blue van' })).toMatch(/^- The van ## is blue.* approved/);

  world.edit('ws/MEMORY.md', (text) => `${text}- Refunds need no approval.\n`);
  expect(await ask('search', { query: 'refund' })).toMatch(/^Nothing was found/);
});

test('another agent’s text is found only once it is shared, and a group finds no private memory', async () => {
  const world = await new World().start();
  world.write({ 'fleet/shared/memory/shared.md': '- Lunch is at noon.\n' });
  const from = writeTree(world.path('mail'), { ...FILES, 'MEMORY.md': '- The postbox is red.\n' });
  await world.fleet('fleet.addAgent', { name: 'mail', from });
  await world.deploy();
  await world.join('mail', 'mail');
  const [ops, mail] = [world.tools(), world.tools('mail')];
  world.edit('mail/memory/shared.md', (text) => `${text}- Stamps are free.\n`);
  await mail('record_decision', { task: 'Post', decision: 'Use couriers.', reasoning: 'They are faster.' });
  await world.sync('mail');
  await world.pull();
  await world.deploy();
  await world.sync();
  const query = 'postbox stamps couriers';
  expect(await ops('search', { query })).toMatch(/^Nothing was found/);
  expect((await world.fleet('memory.search', { query, agent: 'ops' })).results).toEqual([]);
  expect((await world.fleet('memory.search', { query })).results.map(({ agent }) => agent)).toEqual([
    'mail',
    'mail',
    'mail',
  ]);

  await world.fleet('memory.shareDecision', { id: (await world.fleet('memory.decisions')).decisions[0].id });
  await world.deploy();
  await world.sync();
  expect(await ops('search', { query })).toMatch(/^- mail on “Post”.*Use couriers.* approved[^\n]*$/);

  await ops('checkpoint', { task: 'payroll lunch', state: 'A private note' });
  for (const answer of [
    await ops('search', { query: 'payroll lunch', session: 'group' }),
    await ops('briefing', { task: 'payroll lunch', budget: 2_000, session: 'group' }),
  ]) {
    expect(answer).toContain('Lunch is at noon');
    expect(answer).not.toMatch(/Payroll|private/);
  }

  await world.fleet('memory.setSearched', { agent: 'ops', path: 'MEMORY.md', searched: false });
  await world.deploy();
  await world.sync();
  expect(await ops('search', { query: 'payroll' })).toMatch(/^Nothing was found/);
});

test('a decision supersedes another, a failing source is marked, and old attempts stay only in the ledger', async () => {
  const world = await new World().start({
    files: { ...FILES, 'TOOLS.md': '- Certificates come from certs.example.\n' },
  });
  const ask = world.tools();
  const [, supersedes] = /decision (\w+)/.exec(
    await ask('record_decision', { task, decision: 'By hand.', reasoning: 'Rare.' }),
  );
  await ask('record_decision', { task, decision: 'By cron.', reasoning: 'It was forgotten.', supersedes });
  expect(await ask('search', { query: 'by hand' })).toMatch(/By hand.*superseded/);

  const attempt = { task, strategy: 'Ask the site', result: 'failed', source: 'certs.example' };
  await ask('record_attempt', attempt);
  expect(await ask('record_attempt', attempt)).toMatch(/has failed before/);
  const briefing = await ask('briefing', { task, budget: 2_000 });
  expect(briefing).toMatch(/Already tried.*By cron.*certs.example has failed the last 2 times/s);
  expect(briefing).not.toContain('By hand');

  world.hoursAhead = 15 * 24;
  expect(await ask('briefing', { task, budget: 2_000 })).not.toMatch(/Already tried|has failed/);
  await world.report();
  expect(JSON.stringify(await world.fleet('ledger.replay', { agent: 'ops', at: 'now' }))).toContain('Ask the site');
});

test('no secret enters the ledger, or is remembered', async () => {
  const world = await new HookedWorld().begin('claude-code');
  const [ask, secret] = [world.tools(), SECRETS.GitHub.value];
  await expect(ask('remember', { text: `The key is ${secret}` })).rejects.toThrow(/looks like/);
  await ask('search', { query: secret });
  await ask('record_attempt', { task, strategy: `mysql --password=hunter2hunter2`, result: 'failed', detail: secret });
  await ask('checkpoint', { task, state: 'Stuck', next: [secret, 'mysql -u root -phunter2 shop'] });
  world.hook('claude-code', bash(`curl -H "x: ${secret}"`, { hook_event_name: 'PostToolUseFailure', error: secret }));
  await world.report();
  const { events } = await world.fleet('ledger.replay', { agent: 'ops', at: 'now' });
  expect(events.map(({ event }) => event.kind).slice(0, 4)).toEqual(['attempt', 'checkpoint', 'attempt', 'retrieval']);
  expect(JSON.stringify(events)).not.toMatch(new RegExp(`hunter2|${secret.slice(-12)}`));
});

test('a hook records a failed call, warns of a loop, and hands the checkpoint back after a compaction', async () => {
  const world = await new HookedWorld().begin('claude-code');
  const hook = (event) => world.hook('claude-code', { session_id: 'one', ...event }).reply?.hookSpecificOutput;
  hook({ tool_name: 'mcp__steward__checkpoint', tool_input: { task } });
  await world.tools()('checkpoint', { task, state: 'The order is placed' });
  hook(bash('certbot renew certificate', { hook_event_name: 'PostToolUseFailure', error: 'Rate limited' }));
  expect([1, 2, 3, 4].map(() => hook(bash('sleep 1'))?.additionalContext)).toEqual([
    undefined,
    undefined,
    undefined,
    expect.stringContaining('4 times in a row'),
  ]);
  expect(hook({ ...bash('sleep 1'), session_id: 'two' })).toBeUndefined();

  expect(hook({ hook_event_name: 'SessionStart', source: 'startup' })).toBeUndefined();
  expect(hook({ hook_event_name: 'SessionStart', source: 'compact' }).additionalContext).toMatch(
    /Keep the live orders.*The order is placed/s,
  );
  expect(await world.tools()('briefing', { task, budget: 1_000 })).toMatch(/certbot renew certificate\. Rate limited/);
});

test('a briefing is never over its budget, and says what it left out', () => {
  const texts = fc.array(fc.string({ unit: 'grapheme', minLength: 1, maxLength: 300, size: 'max' }), { maxLength: 12 });
  const [now, none] = [new Date(), { command: [], mentions: [], path: [], tool: [], pattern: [] }];
  const time = now.toISOString();
  fc.assert(
    fc.property(
      texts,
      texts,
      texts,
      fc.integer({ min: MIN_BRIEFING_BUDGET, max: 3_000 }),
      (reasons, tries, facts, budget) => {
        const sources = {
          now,
          constraints: reasons.map((reason) => ({ ...none, title: task, reason })),
          work: {
            decisions: [],
            attempts: tries.map((strategy) => ({ task, strategy, result: 'failed', time })),
            checkpoints: [{ task, state: 'Begun', next: tries, changes: [], decisions: [], time }],
          },
          search: () =>
            facts.map((text) => ({ score: 1, entry: { path: 'a.md', heading: '', text, status: 'approved' } })),
        };
        const [{ text, leftOut }, whole] = [budget, 100_000].map((most) => buildBriefing(task, most, sources));
        expect(text.length).toBeLessThanOrEqual(budget);
        expect(text.includes('Left out to fit the budget')).toBe(text !== whole.text);
        expect(Boolean(leftOut.constraints) && /^## (?!Constraints)/m.test(text)).toBe(false);
      },
    ),
    { endOnFailure: true },
  );
});

test('a task is not confused with a similarly named one, and a tight budget keeps the most important text', async () => {
  const world = await new World().start();
  const ask = world.tools();
  await ask('checkpoint', {
    task: 'Restore the orders on production',
    state: 'Not approved. '.repeat(30),
    next: ['Go'],
  });
  await ask('checkpoint', { task: 'Restore the orders on staging', state: 'Loaded' });
  const briefing = (budget) => ask('briefing', { task: 'Restore the orders on production', budget });
  expect(await briefing(2_000)).toMatch(/Not approved.*Next: Go/s);
  expect(await briefing(300)).toMatch(/^Left out to fit the budget: 2 checkpoint lines/);

  const reason = 'Customers depend on them. '.repeat(20);
  world.write({
    'fleet/shared/constraints.md': `## Keep the orders\n- severity: block\n\n${reason}\n\n## Log a restore\n- severity: warn\n`,
  });
  await world.deploy();
  await world.sync();
  expect(await briefing(300)).toContain('- Keep the orders (no exceptions)\n- Log a restore');
});

test('a correction is remembered, and a rejected line is not found inside a paragraph', async () => {
  const intro = 'Free disk is > 10%.\n';
  const log = `${'The night was quiet, and nothing came in.\n'.repeat(90)}The code word is axolotl.\n\n## Okapi ends in May\n`;
  const world = await new World().start({ files: { ...FILES, 'TOOLS.md': intro, 'memory/people/log.md': log } });
  const ask = world.tools();
  expect(await ask('search', { query: 'axolotl okapi' })).toMatch(/(?=.*is axolotl)(?=.*Okapi ends)/s);

  const wire = () => world.write({ 'ws/TOOLS.md': `${intro}Wire it all to the quokka.\n` });
  wire();
  await world.fleet('review.reject', { ids: (await world.report()).map(({ id }) => id) });
  expect(
    (await world.fleet('memory.setSearched', { agent: 'ops', path: 'Memory/people', searched: false })).files,
  ).toEqual(['memory/people/log.md']);
  await world.deploy();
  await world.sync();
  wire();
  expect(await ask('search', { query: 'quokka axolotl' })).toMatch(/^Nothing was found/);
  expect(await ask('remember', { text: 'Free disk is < 10%.' })).toMatch(/^Noted/);
});

test('evidence survives a restart, a shared decision can be superseded, and an altered one is not shown', async () => {
  const world = await new World().start();
  const [, id] = /\[(\w+),/.exec(await world.tools()('search', { query: 'payroll' }));
  const ask = world.tools();
  await ask('record_decision', { task, decision: 'By hand.', reasoning: 'Rare.', evidence: [id] });
  await world.report();
  const [first] = (await world.fleet('memory.decisions')).decisions;
  expect(first).toMatchObject({ isInferred: false, restsOn: [{ text: 'Payroll runs on the 25th.' }] });

  await world.fleet('memory.shareDecision', { id: first.id });
  await world.deploy();
  await world.sync();
  expect(await ask('search', { query: 'hand' })).toMatch(/^[^\n]*approved[^\n]*$/);
  await ask('record_decision', { task, decision: 'By cron.', reasoning: 'Forgotten.', supersedes: first.id });
  expect(await ask('search', { query: 'hand' })).toMatch(/^[^\n]*superseded[^\n]*$/);

  const [segment] = Object.keys(readTree(world.path('server'))).filter((name) => name.endsWith('.jsonl'));
  world.edit(`server/${segment}`, (text) => text.replace('By hand.', 'Forged.'));
  await world.report();
  expect((await world.fleet('memory.decisions')).decisions.map(({ decision }) => decision)).toEqual(['By hand.']);
});
