import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { withTwoComputers } from '../../../support/two-computers.ts';
import { FILES, World } from '../../../support/world.ts';

const MEMORY = `# Memory

## Tests

- Parser suite: 100 green
- Importer checks: 20 skipped

## Focus (2026-04-25)

- Readers this week: 7

## Facts

- Payroll runs on the 25th.
`;
const files = { ...FILES, 'MEMORY.md': MEMORY };
const RULE = { agent: 'ops', kind: 'number-updates', file: 'MEMORY.md', heading: 'Tests' };

const replace = (world, from, to, file = 'ws/MEMORY.md') => world.edit(file, (text) => text.replace(from, to));
const setCount = (world, count) => replace(world, /suite: \d+/, `suite: ${count}`);
const addedLines = (changes) => changes.flatMap(({ added }) => added);
const listOffers = async (world) => (await world.fleet('rules.offers')).offers;

async function decideAll(world, action = 'accept') {
  await world.fleet(`review.${action}`, { ids: (await world.report()).map(({ id }) => id) });
}

async function acceptCounts(world, ...counts) {
  for (const count of counts) {
    setCount(world, count);
    await decideAll(world);
  }
}

async function startWithRule(extra = {}, rule = {}) {
  const world = await new World().start({ files: { ...files, ...extra } });
  await world.fleet('rules.add', { rule: { ...RULE, ...rule } });
  return world;
}

async function syncAndPull(world) {
  await world.sync();
  return (await world.pull()).taken;
}

describe('offers', () => {
  test('the third occasion brings an offer, although the decisions were deployed', async () => {
    const world = await new World().start({ files });
    await acceptCounts(world, 101, 102);
    await world.deploy();
    expect(await listOffers(world)).toEqual([]);
    await acceptCounts(world, 103);
    const offers = await listOffers(world);
    const example = { text: 'Parser suite: 103 green', values: [{ from: '102', to: '103' }] };
    expect(offers).toMatchObject([{ ...RULE, occasions: 3, sections: 1, example }]);

    world.write({ 'fleet/.git/steward/section-events.json': '{ damaged' });
    expect(await listOffers(world)).toEqual(offers);
    await world.fleet('rules.add', { rule: offers[0].id });
    expect(await world.fleet('rules.list')).toMatchObject({ rules: [{ ...RULE, taken: 0 }], offers: [] });
  });

  test('several accepts from one version of the file are one occasion', async () => {
    const world = await new World().start({ files });
    await acceptCounts(world, 101);
    setCount(world, 102);
    replace(world, '20 skipped', '21 skipped');
    for (const [at, { id }] of (await world.report()).entries()) {
      world.write({ 'ws/memory/log.md': `- Entry ${at}\n` });
      await world.report();
      await world.fleet('review.accept', { ids: [id] });
    }
    expect(await listOffers(world)).toEqual([]);
  });

  test.each(['reject', 'edit', 'undo'])('a %s under the heading starts the count again', async (action) => {
    const world = await new World().start({ files });
    await acceptCounts(world, 101, 102, 103);
    replace(world, '20 skipped\n', '20 skipped\n- The van is red.\n');
    const [{ id }] = await world.report();
    expect(await listOffers(world)).toHaveLength(1);
    if (action === 'edit') await world.fleet('review.edit', { id, text: '- The van is blue.' });
    else await world.fleet(action === 'undo' ? 'review.accept' : 'review.reject', { ids: [id] });
    if (action === 'undo') await world.fleet('fleet.undo');
    expect(await listOffers(world)).toEqual([]);
    await acceptCounts(world, 104, 105, 106);
    expect(await listOffers(world)).toMatchObject([{ occasions: 3 }]);
  });

  test('a declined offer stays away, until its rule is added', async () => {
    const world = await new World().start({ files });
    await acceptCounts(world, 101, 102, 103);
    const [{ id }] = await listOffers(world);
    await world.fleet('rules.revoke', { id });
    await acceptCounts(world, 104);
    expect(await world.fleet('rules.list')).toMatchObject({ rules: [], offers: [], declined: [{ id }] });
    await world.fleet('rules.add', { rule: id });
    expect(await world.fleet('rules.list')).toMatchObject({ rules: [{ id }], declined: [] });
  });

  test.each([
    ['code', MEMORY.replace('- Parser suite: 100 green', '```\nParser suite: 100 green\n```'), undefined],
    ['a pinned line', MEMORY, { file: 'MEMORY.md', text: 'Parser suite' }],
  ])('updates to %s bring no offer', async (_, text, pin) => {
    const world = await new World().start({ files: { ...files, 'MEMORY.md': text } });
    if (pin) await world.fleet('pins.add', { agent: 'ops', pin });
    await acceptCounts(world, 101, 102, 103);
    expect(await listOffers(world)).toEqual([]);
  });
});

describe('a pull', () => {
  test('accepts only the number updates under the heading, and names the rule', async () => {
    const world = await startWithRule();
    setCount(world, 120);
    replace(world, '20 skipped', '21 broken');
    replace(world, 'week: 7', 'week: 8');
    const written = world.read('ws/MEMORY.md');
    const taken = await syncAndPull(world);
    expect(taken).toMatchObject([{ ...RULE, updates: [{ values: [{ from: '100', to: '120' }] }] }]);
    expect(world.read('fleet/agents/ops/MEMORY.md')).toBe(MEMORY.replace('100', '120'));
    expect(addedLines(await world.changes())).toEqual(['- Importer checks: 21 broken', '- Readers this week: 8']);

    const folder = 'fleet/.steward/agents/ops/decisions';
    const record = JSON.parse(world.read(`${folder}/${fs.readdirSync(world.path(folder)).at(-1)}`));
    expect(record).toMatchObject({ how: 'rule', rule: { heading: 'Tests' }, changes: [{ how: 'rule' }] });
    expect((await world.fleet('rules.list')).rules).toMatchObject([
      { taken: 1, recent: [{ action: taken[0].action }] },
    ]);
    await world.deploy();
    await world.sync();
    expect(world.read('ws/MEMORY.md')).toBe(written);
  });

  test('follows a heading whose date changes, in a file with CRLF and a BOM', async () => {
    const text = `\ufeff${MEMORY.replaceAll('\n', '\r\n')}`;
    const world = await startWithRule({ 'MEMORY.md': text }, { file: 'memory.md', heading: 'focus (2026-04-25)' });
    expect(world.read('fleet/steward.yaml')).toContain(
      '- { kind: number-updates, file: MEMORY.md, heading: Focus (DATE) }',
    );
    replace(world, '04-25', '04-26');
    replace(world, 'week: 7', 'week: 8');
    expect(await world.report()).toEqual([]);
    expect(world.read('fleet/agents/ops/MEMORY.md')).toBe(world.read('ws/MEMORY.md'));
  });

  const pin = (pinned) => (world) => world.fleet('pins.add', { agent: 'ops', pin: { file: 'MEMORY.md', ...pinned } });
  test.each([
    ['is pinned', pin({ text: 'Parser suite' })],
    ['is in a pinned section', pin({ section: 'Tests' })],
    [
      'is in a file that is locked, even before that is deployed',
      (world) => world.fleet('review.setPolicy', { agents: ['ops'], path: 'MEMORY.md', policy: 'locked' }),
    ],
    ['conflicts with the steward’s edit', (world) => replace(world, '100', '90', 'fleet/agents/ops/MEMORY.md')],
    ['is now under another heading', (world) => replace(world, '## Tests', '## Quotas')],
    ['is now under a new subheading', (world) => replace(world, '## Tests\n', '## Tests\n\n### Old\n')],
    [
      'was rejected before',
      async (world) => {
        replace(world, '7\n', '7\n- Parser suite: 120 green\n');
        await decideAll(world, 'reject');
        await world.deploy();
        await world.sync();
      },
    ],
    [
      'has lost its rule',
      async (world) => world.fleet('rules.revoke', { id: (await world.fleet('rules.list')).rules[0].id }),
    ],
  ])('leaves an update that %s', async (_, prepare) => {
    const world = await startWithRule();
    await prepare(world);
    setCount(world, 120);
    expect(await syncAndPull(world)).toEqual([]);
    expect(addedLines(await world.changes())).toContain('- Parser suite: 120 green');
  });

  test.each([
    ['in a subsection', '### Old\n\n- Count: 100'],
    ['in a fenced block', '```\nCount: 100\n```'],
    ['under an item about an account', '- Bank account\n  - Ends in 100'],
    ['in a list of limits', 'Daily limits:\n\n- Letters: 7\n- Mail: 100'],
    ['in a wrapped sentence about a payment', 'The usual refund for a late parcel is\n100 euros.'],
    ['in a table of limits', '| Name | Limit |\n| --- | --- |\n| Mail | 100 |'],
  ])('leaves a number %s', async (_, block) => {
    const world = await startWithRule({ 'MEMORY.md': `# Memory\n\n## Tests\n\n- Suites: 4\n\n${block}\n` });
    replace(world, '100', '900');
    expect(await world.report()).toHaveLength(1);
  });

  test.each(['## Spending limits\n\n### Tests', '## Bank accounts\n\n### Tests', '## Rules\n\n### Tests'])(
    'leaves a number once it is under %j',
    async (headings) => {
      const world = await startWithRule();
      replace(world, '## Tests', headings, 'fleet/agents/ops/MEMORY.md');
      await world.deploy();
      await world.sync();
      setCount(world, 120);
      expect(await world.report()).toHaveLength(1);
    },
  );

  test('ignores a rule for a shared file that was written by hand, and `check` says so', async () => {
    const world = await new World().start({ files });
    world.write({ 'fleet/shared/memory/shared.md': '# Tests\n\n- Suites: 4\n' });
    const rule = '{ kind: number-updates, file: memory/shared.md, heading: Tests }';
    replace(world, '  ops:\n', `  ops:\n    standingRules: [${rule}]\n`, 'fleet/steward.yaml');
    await world.deploy();
    await world.sync();
    replace(world, '4', '5', 'ws/memory/shared.md');
    expect(await world.report()).toHaveLength(1);
    expect((await world.fleet('fleet.check')).warnings).toEqual([
      expect.stringContaining('is shared with other agents'),
    ]);
  });
});

describe('undo', () => {
  test('an update that was undone keeps asking, after deployments too, until the steward decides', async () => {
    const world = await startWithRule();
    setCount(world, 120);
    const [{ action }] = await syncAndPull(world);
    await world.deploy();
    await world.fleet('fleet.undo', { id: action });
    for (const count of [120, 120, 130]) {
      setCount(world, count);
      expect(addedLines(await world.report())).toEqual([`- Parser suite: ${count} green`]);
      await world.deploy();
    }
    expect((await world.fleet('rules.list')).rules).toMatchObject([{ taken: 0, recent: [{ undone: true }] }]);
    await decideAll(world);
    setCount(world, 140);
    expect(await world.report()).toEqual([]);
  });

  test('without an id, it undoes the steward’s own last action', async () => {
    const world = await startWithRule();
    setCount(world, 120);
    await syncAndPull(world);
    expect((await world.fleet('fleet.undo')).undone).toMatch(/^Add the standing rule/);
  });

  test.each([
    ['first', true],
    ['second', false],
  ])('it also holds against the other computer’s rule, if it is deployed %s', async (_, isUndoFirst) => {
    const { world, second } = await withTwoComputers({ files });
    await world.fleet('rules.add', { rule: RULE });
    await world.deploy();
    setCount(world, 120);
    const [{ action }] = await syncAndPull(world);
    expect((await second('sync.pull')).taken).toHaveLength(1);
    await world.fleet('fleet.undo', { id: action });
    if (isUndoFirst) await world.deploy();
    await second('sync.deploy');
    await world.deploy();
    const inbox = await world.report();
    await second('sync.pull');
    for (const changes of [inbox, (await second('review.list')).changes])
      expect(addedLines(changes)).toEqual(['- Parser suite: 120 green']);
    for (const fleet of ['fleet', 'second']) expect(world.read(`${fleet}/agents/ops/MEMORY.md`)).toBe(MEMORY);
  });

  test('a rejection on one computer overrules the other’s rule, also if the file has another name there', async () => {
    const { world, second } = await withTwoComputers({ files: { ...FILES, 'TOOLS.md': MEMORY } });
    await world.fleet('rules.add', { rule: { ...RULE, file: 'TOOLS.md' } });
    await second('files.rename', { path: 'agents/ops/TOOLS.md', to: 'agents/ops/USER.md' });
    replace(world, 'suite: 100', 'suite: 120', 'ws/TOOLS.md');
    expect(await syncAndPull(world)).toHaveLength(1);
    await second('sync.pull');
    await second('review.reject', { ids: (await second('review.list')).changes.map(({ id }) => id) });
    await world.deploy();
    await second('sync.deploy');
    await world.sync();
    expect(world.read('ws/USER.md')).toBe(MEMORY);
  });
});

describe('steward.yaml', () => {
  test.each([
    [{ heading: 'Missing' }, 'MEMORY.md has no heading “Missing”'],
    [{ heading: 'Memory' }, 'has no plain count or date'],
    [{ file: 'NONE.md' }, 'ops has no approved file called NONE.md'],
    [{ file: 'SOUL.md', heading: 'Soul' }, 'SOUL.md is locked'],
    [{ file: 'memory/log.md' }, 'memory/log.md is a note'],
    [{ agent: 'nobody' }, 'no agent called "nobody"'],
  ])('%j is refused', async (rule, message) => {
    await expect(startWithRule({ 'memory/log.md': MEMORY }, rule)).rejects.toThrow(message);
  });

  test('comments are kept, a second add changes nothing, and a lost heading is reported', async () => {
    const world = await startWithRule();
    replace(world, 'heading: Tests }', 'heading: Tests } # They only go up.', 'fleet/steward.yaml');
    const config = world.read('fleet/steward.yaml');
    await world.fleet('rules.add', { rule: { ...RULE, heading: 'TESTS' } });
    expect(world.read('fleet/steward.yaml')).toBe(config);
    const { rules } = await world.fleet('rules.possible', { agent: 'ops' });
    expect(rules.map(({ heading }) => heading)).toEqual(['Focus (DATE)', 'Facts']);

    replace(world, '## Tests', '## Checks', 'fleet/agents/ops/MEMORY.md');
    const problem = 'MEMORY.md has no heading “Tests”.';
    expect((await world.fleet('rules.list')).rules).toMatchObject([{ problem }]);
    expect(await world.fleet('fleet.check')).toMatchObject({
      problems: [],
      warnings: [expect.stringContaining(problem)],
    });
  });

  test('a rule follows the steward’s rename, the agent’s once it is accepted, and an undo', async () => {
    const world = await startWithRule({ 'USER.md': MEMORY.replace('Memory', 'User') }, { file: 'USER.md' });
    const getFile = async () => (await world.fleet('rules.list')).rules[0].file;
    await world.fleet('files.rename', { path: 'agents/ops/USER.md', to: 'agents/ops/TOOLS.md' });
    expect(await getFile()).toBe('TOOLS.md');
    await world.deploy();
    await world.sync();
    fs.renameSync(world.path('ws/TOOLS.md'), world.path('ws/HEARTBEAT.md'));
    await decideAll(world);
    expect(await getFile()).toBe('HEARTBEAT.md');
    await world.fleet('fleet.undo');
    expect(await getFile()).toBe('TOOLS.md');
  });
});
