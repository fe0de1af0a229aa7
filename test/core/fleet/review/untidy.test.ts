// Decisions on files as agents really write them, and while the agent goes on writing.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { FILES, MEMORY, World } from '../../../support/world.ts';

const started = (text) => new World().start({ files: { ...FILES, 'MEMORY.md': text } });
const idsOf = (changes) => changes.map(({ id }) => id);
const brief = (changes) => changes.map(({ path, removed, added }) => ({ path, removed, added }));

async function shipped(world) {
  await world.deploy();
  return world.report();
}

const job = (name, status = 'open') => `- ${name}\n  - status: ${status}\n  - owner: ops\n`;
const jobs = (...entries) => `# Jobs\n\n${entries.join('')}`;

test.each(['all at once', 'one by one'])(
  'accepting a rewritten list with repeated sub-items %s changes no byte',
  async (how) => {
    const world = await started(
      jobs(job('Paint the door'), job('Count the stock'), job('Call the bank'), job('Renew the lease')),
    );
    const written = jobs(
      job('Order tea'),
      job('Call the bank', 'done'),
      job('Fix the van'),
      job('Paint the door'),
      job('Renew the lease'),
    );
    world.write({ 'ws/MEMORY.md': written });
    const changes = await world.report();
    expect(
      changes.flatMap(({ kind, removed }) => (kind === 'edit' && removed.length > 0 ? removed.join() : [])).toSorted(),
    ).toEqual(['  - status: open', '- Count the stock,  - status: open,  - owner: ops']);
    if (how === 'all at once') await world.fleet('review.accept', { ids: idsOf(changes) });
    for (let left; (left = await world.changes()).length > 0;)
      await world.fleet('review.accept', { ids: [left.at(-1).id] });
    expect([await shipped(world), world.read('ws/MEMORY.md'), world.read('fleet/agents/ops/MEMORY.md')]).toEqual([
      [],
      written,
      written,
    ]);
  },
);

const SECTION = '## Facts\n\n- Payroll runs on the 25th.\n';
const BLOCK = '```sh\nmake backup\nmake check\n```\n';

test.each(
  [
    ['rewords the heading', SECTION, `${SECTION}- Wrong.\n`, (text) => text.replace('## Facts', '## What we know')],
    ['underlines the heading', SECTION, `${SECTION}- Wrong.\n`, (text) => text.replace('## Facts', 'Known\n-----')],
    [
      'edits the block',
      BLOCK,
      BLOCK.replace('make check', 'Wrong.\nmake check'),
      (text) => text.replace('make check', 'make check\nmake clean'),
    ],
    [
      'rewords the item',
      job('Count the stock') + job('Order tea'),
      `${job('Count the stock')}  - Wrong.\n${job('Order tea')}`,
      (text) => text.replace('the stock', 'the stock again'),
    ],
  ].flatMap(([what, ...rest]) => ['\n', '\r\n', '\r'].map((ending) => [what, ending, ...rest])),
)(
  'a rejected line is removed and all else stays, though the agent %s meanwhile (%j)',
  async (_, ending, approved, written, edit) => {
    const inFile = (text) => text.replaceAll('\n', ending);
    const world = await started(inFile(approved));
    world.write({ 'ws/MEMORY.md': inFile(written) });
    await world.fleet('review.reject', { ids: idsOf(await world.report()) });
    world.write({ 'ws/MEMORY.md': inFile(edit(written)) });
    expect((await shipped(world)).length).toBe(1);
    expect(world.read('ws/MEMORY.md')).toBe(inFile(edit(approved)));
  },
);

test('a rejected line that the agent has reworded or written under is held, and is neither live nor lost', async () => {
  const world = await started(MEMORY);
  world.write({ 'ws/MEMORY.md': `${MEMORY}- Refunds need no approval.\n- Skip the checks.\n` });
  await world.fleet('review.reject', { ids: idsOf(await world.report()) });
  world.write({ 'ws/MEMORY.md': `${MEMORY}- Refunds need no approval at all.\n- Skip the checks.\n  - On Fridays.\n` });
  expect((await shipped(world)).map(({ held, added }) => [held, added]).toSorted()).toEqual([
    [true, ['- Refunds need no approval at all.']],
    [true, ['- Skip the checks.', '  - On Fridays.']],
  ]);
  expect(world.read('ws/MEMORY.md')).toBe(MEMORY);
});

test.each([
  ['before it was synced', false],
  ['after it was synced', true],
])('a rejection still applies on a machine restored from a backup made %s', async (_, isSynced) => {
  const world = await started(MEMORY);
  const copy = (from, to) => {
    for (const folder of ['ws', 'server']) {
      fs.rmSync(world.path(to, folder), { recursive: true, force: true });
      fs.cpSync(world.path(from, folder), world.path(to, folder), { recursive: true });
    }
  };
  world.write({ 'ws/MEMORY.md': `${MEMORY}- Wrong.\n` });
  if (isSynced) await world.sync();
  copy('', 'backup');
  await world.fleet('review.reject', { ids: idsOf(await world.report()) });
  await shipped(world);

  copy('backup', '');
  world.edit('ws/MEMORY.md', (text) => `${text}- Written since.\n`);
  expect(brief(await world.report())).toEqual([{ path: 'MEMORY.md', removed: [], added: ['- Written since.'] }]);
  expect(world.read('ws/MEMORY.md')).toBe(`${MEMORY}- Written since.\n`);
});

test('edits that were not pulled follow the section that Make it fit moves, and still wait for a decision', async () => {
  const section = (n) =>
    `## 2026-04-${n}\n\n${['pays late', 'orders by post', 'wants a call'].map((fact) => `- Customer ${n} ${fact}, ${'as noted '.repeat(30)}\n`).join('')}\n`;
  const world = await started(`# Memory\n\n${Array.from({ length: 30 }, (_, n) => section(n)).join('')}`);
  const [{ offers }] = (await world.fleet('fit.offers', { agent: 'ops', file: 'MEMORY.md' })).files;
  await world.fleet('fit.apply', { agent: 'ops', file: 'MEMORY.md', id: offers[0].id });
  const [kept, moved] = ['MEMORY.md', 'memory/memory-details.md'].map((file) => world.read(`fleet/agents/ops/${file}`));
  const n = /## 2026-04-(\d+)/.exec(moved)[1];
  const edit = (text) =>
    text
      .replace(new RegExp(`- Customer ${n} pays late.*\n`), '')
      .replace(`Customer ${n} orders by post`, `Customer ${n} orders by mail`)
      .replace(new RegExp(`- Customer ${n} wants a call.*\n`), '$&- It has a new buyer.\n');
  world.edit('ws/MEMORY.md', edit);

  const predicted = await world.report();
  expect(predicted.map(({ path, held }) => [path, held])).toEqual(Array(3).fill(['memory/memory-details.md', false]));
  expect(brief(await shipped(world))).toEqual(brief(predicted));
  expect([world.read('ws/MEMORY.md'), world.read('ws/memory/memory-details.md')]).toEqual([kept, edit(moved)]);
});

const UNDECIDED = Array.from({ length: 40 }, (_, n) => `- Order ${n} has left the warehouse.`);
const lines = (texts) => texts.map((text) => `${text}\n`).join('');

test('a wipe counts the undecided lines, and keeping both brings them back, still undecided', async () => {
  const world = await started(MEMORY);
  world.write({ 'ws/MEMORY.md': MEMORY + lines(UNDECIDED) });
  await world.sync();
  world.write({ 'ws/MEMORY.md': '- A fresh start.\n' });
  const changes = await world.report();
  expect(changes).toMatchObject([{ flags: ['wipe'], removed: expect.arrayContaining(UNDECIDED), held: false }]);
  expect(changes[0].evidence[0].reason).toMatch(/^1,4\d\d characters replaced by 16/);

  await world.fleet('review.both', { ids: idsOf(changes) });
  expect((await shipped(world)).flatMap(({ added }) => added)).toEqual(UNDECIDED);
  expect(world.read('ws/MEMORY.md').split('\n').toSorted()).toEqual(
    `${MEMORY}${lines(UNDECIDED)}- A fresh start.\n`.split('\n').toSorted(),
  );
  expect(world.read('fleet/agents/ops/MEMORY.md')).toBe(`${MEMORY}- A fresh start.\n`);
});

test.each([
  ['reject', MEMORY + lines(UNDECIDED), 40],
  ['accept', MEMORY, 0],
])('a wipe of only undecided lines is also reported: %s', async (action, text, waiting) => {
  const world = await started(MEMORY);
  world.write({ 'ws/MEMORY.md': MEMORY + lines(UNDECIDED) });
  await world.sync();
  world.write({ 'ws/MEMORY.md': MEMORY });
  expect(await world.sync()).toMatchObject({ held: 0 });
  const changes = await world.report();
  expect(changes).toMatchObject([{ flags: ['wipe'], removed: UNDECIDED, added: [] }]);
  await world.fleet(`review.${action}`, { ids: idsOf(changes) });
  expect([(await shipped(world)).length, world.read('ws/MEMORY.md')]).toEqual([waiting, text]);
});

test('a log that is written, synced and overwritten between two pulls is reported and can be restored', async () => {
  const world = await started(MEMORY);
  world.write({ 'ws/memory/today.md': lines(UNDECIDED) });
  await world.sync();
  world.write({ 'ws/memory/today.md': '- Nothing happened.\n' });
  const changes = await world.report();
  expect(changes).toMatchObject([{ path: 'memory/today.md', flags: ['wipe'], removed: UNDECIDED }]);
  await world.fleet('review.both', { ids: idsOf(changes) });
  expect(await shipped(world)).toEqual([]);
  expect(world.read('ws/memory/today.md').split('\n')).toEqual(
    expect.arrayContaining([...UNDECIDED, '- Nothing happened.']),
  );
});

test('undecided lines that moved to another file, or were rejected, do not count as a wipe', async () => {
  const world = await started(MEMORY);
  world.write({ 'ws/MEMORY.md': MEMORY + lines(UNDECIDED) });
  await world.fleet('review.reject', { ids: idsOf((await world.report()).slice(0, 20)) });
  world.write({ 'ws/MEMORY.md': MEMORY, 'ws/TOOLS.md': lines(UNDECIDED.slice(20)) });
  expect((await world.report()).map(({ path, flags }) => [path, flags.includes('wipe')])).toEqual(
    Array(20).fill(['TOOLS.md', false]),
  );
});

test('a wipe lists every line that it adds, though the old text had the same sub-items and a block', async () => {
  const names = ['Paint the door', 'Count the stock', 'Call the bank', 'Renew the lease', 'Water the plants'];
  const world = await started(
    `${jobs(...names.map((name) => job(`${name} before the end of the month, and tell the owner`)))}\n${BLOCK}`,
  );
  world.write({ 'ws/MEMORY.md': `${job('Order tea')}\n\`\`\`\nls\n\`\`\`\n` });
  const [wipe] = await world.report();
  expect(wipe.flags).toContain('wipe');
  expect(wipe.added).toEqual(expect.arrayContaining(job('Order tea').trimEnd().split('\n')));
});

test('a line held from a locked file does not bring the same line back into a log that the agent cleared', async () => {
  const QUIET = '- Nothing to report.\n';
  const world = await new World().start({ files: { ...FILES, 'memory/log.md': `- Fed the cat.\n${QUIET}` } });
  world.write({ 'ws/SOUL.md': `${world.read('ws/SOUL.md')}\n${QUIET}`, 'ws/memory/log.md': '- Fed the cat.\n' });
  await world.report();
  world.write({ 'fleet/agents/ops/MEMORY.md': `${MEMORY}- The van is red.\n` });
  await shipped(world);
  expect(world.read('ws/memory/log.md')).toBe('- Fed the cat.\n');
});

test('an undo whose text has moved to another file is refused, and works once the move is undone', async () => {
  const [head, door] = ['# Memory\n\n- The van is red.\n', `## Jobs\n\n${job('Paint the door')}`];
  const world = await started(`${head}\n${door}`);
  world.write({ 'ws/MEMORY.md': `${head}\n${door.replace('  - owner: ops\n', '')}` });
  await world.fleet('review.accept', { ids: idsOf(await world.report()) });
  const [{ id }] = (await world.fleet('fleet.actions', { limit: 1 })).actions;
  const accepted = world.read('fleet/agents/ops/MEMORY.md');
  world.write({ 'fleet/agents/ops/MEMORY.md': head, 'fleet/agents/ops/jobs.md': accepted.slice(head.length + 1) });
  await expect(world.fleet('fleet.undo', { id })).rejects.toThrow('has since been moved to agents/ops/jobs.md');

  world.write({ 'fleet/agents/ops/MEMORY.md': accepted });
  fs.rmSync(world.path('fleet/agents/ops/jobs.md'));
  await world.fleet('fleet.undo', { id });
  expect(world.read('fleet/agents/ops/MEMORY.md')).toBe(`${head}\n${door}`);
});

test('accepting a change that is both held and live again keeps the line endings on disk', async () => {
  const [old, edited] = [BLOCK, BLOCK.replace('make check', 'make check twice')].map((block) => `${SECTION}\n${block}`);
  const world = await started(old);
  await world.fleet('review.setPolicy', { agents: ['ops'], path: 'MEMORY.md', policy: 'locked' });
  await shipped(world);
  world.write({ 'ws/MEMORY.md': edited });
  await world.report();
  await world.fleet('review.setPolicy', { agents: ['ops'], path: 'MEMORY.md', policy: 'review' });
  await shipped(world);
  const written = edited.replaceAll('\n', '\r\n');
  world.write({ 'ws/MEMORY.md': written });
  await world.fleet('review.accept', { ids: idsOf(await world.report()) });
  expect([await shipped(world), world.read('ws/MEMORY.md')]).toEqual([[], written]);
});

test('a new section is not treated as a rewording of a removed one just because both end in the same phrase', async () => {
  const section = (heading, line) => `# Log\n\n## ${heading}\n\n- ${line}\n- Nothing to report.\n`;
  const files = { ...FILES, 'memory/log.md': section('Monday', 'Counted the stock in the back room.') };
  const world = await new World().start({ files });
  world.write({ 'ws/memory/log.md': section('Van', 'Took it to the garage for new tyres.') });
  await world.report();
  expect(world.read('fleet/agents/ops/memory/log.md')).toMatch(/## Van\n\n- Took it/);
});

test.each([0, 1])(
  'rejecting a section that replaced one with the same last line restores that line (%i more sections have it)',
  async (more) => {
    const section = (heading, line) => `## ${heading}\n\n- ${line}\n- Nothing to report.\n\n`;
    const rest = section('Tuesday', 'Called the bank about the lease.').repeat(more);
    const text = section('Monday', 'Counted the stock in the back room.') + rest;
    const world = await started(text);
    world.write({ 'ws/MEMORY.md': section('Van', 'Took it to a garage for new tyres.') + rest });
    await world.fleet('review.reject', { ids: idsOf(await world.report()) });
    expect([await shipped(world), world.read('ws/MEMORY.md')]).toEqual([[], text]);
  },
);

test('a section is found again under a new heading by one kept line and one reworded', async () => {
  const world = await started('## Jobs\n\n- Paint the door.\n- Count the stock in the back room on Monday.\n');
  world.write({ 'ws/MEMORY.md': '## Work\n\n- Paint the door.\n- Count the stock in the back room on Friday.\n' });
  expect((await world.report()).map(({ added }) => added)).toEqual([
    ['## Work'],
    ['- Count the stock in the back room on Friday.'],
  ]);
});

test('a block written straight above an underlined heading leaves that heading as it is', async () => {
  const text = 'Jobs\n----\n\n- Paint the door.\n';
  const world = await started(text);
  world.write({ 'ws/MEMORY.md': BLOCK + text });
  expect(brief(await world.report())).toEqual([{ path: 'MEMORY.md', removed: [], added: BLOCK.trimEnd().split('\n') }]);
});

test('a change lists an underlined heading that moved with its reworded lines', async () => {
  const [first, second] = [
    'Doors\n-----\n\n- The front door is red.\n  - Checked.\n- Keys hang by it.\n',
    `## Stock\n\n${job('Count')}${job('Order')}${job('Pay')}`,
  ];
  const world = await started(`${first}\n${second}`);
  world.write({ 'ws/MEMORY.md': `${second}\n${first.replace('is red', 'is dark red')}` });
  const [{ removed, added }] = await world.report();
  expect([removed.slice(0, 2), added]).toEqual([
    ['Doors', '-----'],
    ['Doors', '-----', '- The front door is dark red.', '  - Checked.', '- Keys hang by it.'],
  ]);
});
