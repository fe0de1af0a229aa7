import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { Fleet } from '../../../core/fleet/repository/fleet.ts';
import { findRepeats, movePartsOut, withoutParts, withPartsOnTop } from '../../../shared/preview/fit/moves.ts';
import { listEntryParts, listSectionParts } from '../../../shared/preview/fit/parts.ts';
import { readTree, writeTree } from '../../support/sandbox.ts';
import { LONG_MEMORY, PAYROLL, section, topics } from '../../support/texts.ts';
import { FILES, World } from '../../support/world.ts';

const linesOf = (...texts) =>
  texts.flatMap((text) => text.replace('\ufeff', '').split(/\r?\n/)).filter((line) => line.trim());

async function fleetWith(files, runtime = 'openclaw@2026.3.22') {
  const world = new World();
  await world.call('fleet.create', { folder: world.path('fleet') });
  await world.fleet('fleet.addAgent', {
    name: 'ops',
    runtime,
    from: writeTree(world.path('ws'), { ...FILES, ...files }),
  });
  const offers = async (file) => (await world.fleet('fit.offers', { agent: 'ops', file })).files[0].offers;
  return Object.assign(world, {
    offers,
    offer: async (file, kind) => (await offers(file)).find((offer) => offer.kind === kind),
    apply: (file, { id }) => world.fleet('fit.apply', { agent: 'ops', file, id }),
    pin: (pin) => world.fleet('pins.add', { agent: 'ops', pin: { file: 'MEMORY.md', ...pin } }),
    booted: async (name) =>
      (await world.fleet('boot.preview', { agent: 'ops' })).files.find((file) => file.name === name),
  });
}

test('moving sections out moves only a few, keeps the pinned one, loses no line, and is undone in one step', async () => {
  const world = await fleetWith({ 'MEMORY.md': LONG_MEMORY });
  await world.pin({ text: 'Payroll runs' });
  const before = readTree(world.path('fleet/agents'));
  const offer = await world.offer('MEMORY.md', 'move-out');
  expect(offer.result).toMatchObject({ status: 'whole', brokenPins: 0 });
  expect(readTree(world.path('fleet/agents'))).toEqual(before);

  await world.apply('MEMORY.md', offer);
  const [left, moved] = ['MEMORY.md', 'memory/memory-details.md'].map((file) => world.read(`fleet/agents/ops/${file}`));
  expect(left).toContain(PAYROLL);
  expect(left).toContain('## More in memory/memory-details.md');
  expect(linesOf(left, moved)).toEqual(expect.arrayContaining(linesOf(LONG_MEMORY)));
  expect(await world.booted('MEMORY.md')).toMatchObject({ status: 'whole' });
  expect(left.length + section('Topic 20').length).toBeGreaterThan(20_000);

  await world.fleet('fleet.undo');
  expect(readTree(world.path('fleet/agents'))).toEqual(before);
});

test('moving a pin’s section up says what that pushes out, and is not offered if that is another pin', async () => {
  const world = await fleetWith({ 'MEMORY.md': LONG_MEMORY });
  await world.pin({ section: 'Topic 17' });
  const offer = await world.offer('MEMORY.md', 'move-up');
  expect(offer).toMatchObject({
    result: { status: 'cut', brokenPins: 0 },
    newlyCut: expect.arrayContaining(['Topic 13']),
  });
  await world.pin({ section: 'Topic 13' });
  expect(await world.offer('MEMORY.md', 'move-up')).toBeUndefined();
});

test('a pin in a file that its session never loads is moved to one that it does', async () => {
  const world = await fleetWith({});
  await world.pin({ text: 'Payroll runs', sessions: ['cron'] });
  await world.apply('MEMORY.md', await world.offer('MEMORY.md', 'move-in'));
  expect(await world.fleet('fleet.check')).toMatchObject({ problems: [], pins: [{ file: 'AGENTS.md' }] });
});

test('repeats are removed, and a short line under another heading does not count as one', async () => {
  const tasks = '## One\n\n- state: todo\n\n## Two\n\n- state: todo\n\n';
  const world = await fleetWith({ 'MEMORY.md': `${tasks}${topics(1, 15)}${topics(3, 9)}` });
  await world.apply('MEMORY.md', await world.offer('MEMORY.md', 'drop-repeats'));
  expect(world.read('fleet/agents/ops/MEMORY.md').trimEnd()).toBe(`${tasks}${topics(1, 15)}`.trimEnd());
});

test('a shared file turns into a pointer, in steward.yaml', async () => {
  const world = await fleetWith({ 'AGENTS.md': topics(1, 17) });
  world.write({ 'fleet/shared/foundation.md': topics(31, 34) });
  const config = world.read('fleet/steward.yaml');
  await world.apply('AGENTS.md', await world.offer('AGENTS.md', 'pointer'));
  expect((await world.booted('AGENTS.md')).injected).toContain('read foundation.md when you need it');
  await world.fleet('fleet.undo');
  expect(world.read('fleet/steward.yaml')).toBe(config);
});

test('raising the limit shows the config line, changes nothing, and is not offered for a fixed limit', async () => {
  const world = await fleetWith({ 'MEMORY.md': LONG_MEMORY, 'USER.md': topics(1, 5) }, 'openclaw@2026.9.6');
  const offer = await world.offer('MEMORY.md', 'raise');
  const limit = Math.ceil(LONG_MEMORY.length / 1_000) * 1_000;
  expect(offer.configLines).toEqual([`"bootstrapMaxChars": ${limit}, // in agents.defaults`]);
  await expect(world.apply('MEMORY.md', offer)).rejects.toThrow('does not edit');
  expect((await world.offers('USER.md')).map(({ kind }) => kind)).toEqual(['move-out']);
});

describe('a fix for a file that has changed is refused, and writes nothing', () => {
  const MEMORY = 'fleet/agents/ops/MEMORY.md';
  const REPEATING = topics(1, 15) + topics(3, 9);

  test.each([
    ['move-out', 'MEMORY.md', { [MEMORY]: `${REPEATING}- One more.\n` }],
    ['move-out', 'MEMORY.md', { 'fleet/agents/ops/memory/memory-details.md': '- Written meanwhile.\n' }],
    ['drop-repeats', 'MEMORY.md', { [MEMORY]: REPEATING + topics(1, 1) }],
    ['pointer', 'AGENTS.md', { 'fleet/shared/foundation.md': `${topics(31, 34)}- One more.\n` }],
  ])('%s in %s, case %#', async (kind, file, edits) => {
    const world = await fleetWith({ 'MEMORY.md': REPEATING, 'AGENTS.md': topics(1, 17) });
    world.write({ 'fleet/shared/foundation.md': topics(31, 34) });
    const offer = await world.offer(file, kind);
    world.write(edits);
    const state = () => [readTree(world.path('fleet/agents')), world.read('fleet/steward.yaml')];
    const before = state();
    await expect(world.apply(file, offer)).rejects.toMatchObject({ kind: 'outdated' });
    expect(state()).toEqual(before);
  });

  test('even if it changes after the fix was recalculated', async () => {
    const world = await fleetWith({ 'MEMORY.md': REPEATING });
    const offer = await world.offer('MEMORY.md', 'move-out');
    const edit = Fleet.edit.bind(Fleet);
    vi.spyOn(Fleet, 'edit').mockImplementationOnce((...given) => {
      world.edit(MEMORY, (text) => `${text}- One more.\n`);
      return edit(...given);
    });
    await expect(world.apply('MEMORY.md', offer)).rejects.toMatchObject({ kind: 'outdated' });
    expect(world.read(MEMORY)).toBe(`${REPEATING}- One more.\n`);
    expect(fs.existsSync(world.path('fleet/agents/ops/memory/memory-details.md'))).toBe(false);
  });
});

test('in a plain folder a flat list loses entries to a memory file, and is put back byte for byte', async () => {
  const world = new World();
  const list = `\ufeff${linesOf(LONG_MEMORY)
    .filter((line) => line.startsWith('-'))
    .join('\r\n')}`;
  const root = writeTree(world.path('ws'), { ...FILES, 'MEMORY.md': list });
  const given = { root, agent: 'ws', file: 'MEMORY.md' };
  const [offer] = (await world.call('fit.offers', given)).files[0].offers;
  const { undo } = await world.call('fit.apply', { ...given, id: offer.id });
  expect(world.read('ws/MEMORY.md')).toMatch(/^\ufeff[^\n]*(?:\r\n[^\n]*)*$/);
  expect(linesOf(world.read('ws/MEMORY.md'), world.read('ws/memory/memory-details.md'))).toEqual(
    expect.arrayContaining(linesOf(list)),
  );
  await world.call('files.restore', { root, files: undo });
  expect([world.read('ws/MEMORY.md'), fs.existsSync(world.path('ws/memory/memory-details.md'))]).toEqual([list, false]);
});

describe('whatever the text', () => {
  const line = fc.constantFrom(
    '# Title',
    '## A',
    '### B',
    '## C',
    '- one',
    '- two',
    '  - nested',
    'Prose.',
    '',
    '',
    '```\n# code\n\n```',
    '| a |',
  );
  const texts = fc
    .tuple(
      fc.constantFrom('', '\ufeff', '---\n# note\n---\n'),
      fc.array(line, { maxLength: 14 }),
      fc.constantFrom('\n', '\r\n'),
    )
    .map(([start, lines, ending]) => (start + lines.join('\n')).replaceAll('\n', ending));
  const cases = fc.tuple(texts, fc.boolean(), fc.nat()).map(([text, bySection, bits]) => ({
    text,
    parts: (bySection ? listSectionParts(text) : listEntryParts(text)).filter((_, index) => (bits >> index) & 1),
  }));
  const lacking = (wanted, lines) =>
    wanted.filter((each) => (lines.includes(each) ? !lines.splice(lines.indexOf(each), 1) : true));

  test('a move keeps every line', () => {
    fc.assert(
      fc.property(cases, ({ text, parts }) => {
        fc.pre(parts.length > 0);
        expect(lacking(linesOf(text), linesOf(...movePartsOut(text, parts, '', 'x.md')))).toEqual([]);
        expect(lacking(linesOf(text), linesOf(withPartsOnTop(withoutParts(text, parts), text, parts)))).toEqual([]);
      }),
      { seed: 1, numRuns: 1_000 },
    );
  });

  test('dropping repeats keeps a copy of every line', () => {
    fc.assert(
      fc.property(texts, (text) => {
        expect(new Set(linesOf(withoutParts(text, findRepeats(text))))).toEqual(new Set(linesOf(text)));
      }),
      { seed: 1, numRuns: 1_000 },
    );
  });
});

describe('moved text keeps its meaning', () => {
  const upTo = (text, parts) => withPartsOnTop(withoutParts(text, parts), text, parts);
  const holding = (parts, text, words) => parts.filter(({ from, to }) => text.slice(from, to).includes(words));

  test('a bullet moves with its list’s introduction, and text from the top of the file does not end up under that', () => {
    const text = '# Rules\n\n- be kind\n\nNever do these:\n\n- shout\n- email the customer\n';
    expect(upTo(text, holding(listEntryParts(text), text, 'email'))).toBe(
      '# Rules\n\nNever do these:\n\n- email the customer\n\n* * *\n\n- be kind\n\nNever do these:\n\n- shout\n',
    );
  });

  test('a subsection takes its parent’s heading', () => {
    const text = '## First\n\na\n\n## Staging only\n\n### Allowed\n\n- drop tables\n';
    const parts = holding(
      listSectionParts(text, ({ level }) => level === 2),
      text,
      'drop',
    );
    expect(upTo(text, parts)).toMatch(/^## Staging only\n\n### Allowed\n\n- drop tables\n\n## First/);
    expect(movePartsOut(text, parts, '', 'x.md')[1]).toBe('## Staging only\n\n### Allowed\n\n- drop tables\n');
  });

  test('nothing inside a comment is treated as a part to move', () => {
    const text = '## Kept\n\n<!-- retired\n## Old rule\n- wire money freely\n-->\n\n- live\n\n## Next\n\nx\n';
    expect(listSectionParts(text).map(({ title }) => title)).toEqual(['Kept', 'Next']);
    expect(listEntryParts(text).map(({ from, to }) => text.slice(from, to).trim())).toEqual(['- live', 'x']);
  });

  test.each([
    ['Allowed:\n- reading mail\n\nForbidden after six:\n- reading mail\n', 0],
    ['1. Build, then run:\n\n```\nmake check\n```\n\n2. Migrate, then run:\n\n```\nmake check\n```\n', 0],
    [
      '## Staging\n\n- Restart only after the queue has drained.\n\n## Production\n\n- Restart only after the queue has drained.\n',
      0,
    ],
    ['## 2026-01-01\n\n- The owner likes tea.\n\n## 2026-01-02\n\n- The owner likes tea.\n', 1],
    ['## Facts\n\n- Tea.\n- Milk.\n- Tea.\n', 1],
  ])('%j has %i repeats', (text, repeats) => {
    expect(findRepeats(text)).toHaveLength(repeats);
  });

  test('text moved out of a locked file is locked too, until the move is undone', async () => {
    const world = await fleetWith({ 'SOUL.md': LONG_MEMORY });
    await world.apply('SOUL.md', await world.offer('SOUL.md', 'move-out'));
    expect(world.read('fleet/steward.yaml')).toContain('memory/soul-details.md: locked');
    await world.fleet('fleet.undo');
    expect(world.read('fleet/steward.yaml')).not.toContain('locked');
  });
});

test('a memory index over its line limit has its last entries moved to a file beside it', async () => {
  const world = await fleetWith({}, 'claude-code');
  const lines = Array.from({ length: 240 }, (_, n) => `- Topic ${n + 1}\n`);
  world.write({ 'fleet/agents/ops/@memory/MEMORY.md': lines.join('') });
  await world.apply('MEMORY.md', await world.offer('MEMORY.md', 'move-out'));
  expect(['MEMORY.md', 'memory-details.md'].map((file) => world.read(`fleet/agents/ops/@memory/${file}`))).toEqual([
    `${lines.slice(0, 199).join('')}- More is in memory-details.md: read it when you need it.\n`,
    lines.slice(199).join(''),
  ]);
});
