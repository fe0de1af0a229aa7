import { expect, test } from 'vitest';
import { summarizeTrace } from '../../../shared/preview/trace/summary.ts';
import { writeTree } from '../../support/sandbox.ts';
import { LONG_MEMORY, topics } from '../../support/texts.ts';
import { FILES, World } from '../../support/world.ts';

async function fleetOf(agents) {
  const world = new World();
  await world.call('fleet.create', { folder: world.path('fleet') });
  for (const [name, [runtime, files]] of Object.entries<[string, object]>(agents))
    await world.fleet('fleet.addAgent', { name, runtime, from: writeTree(world.path(name), files) });
  return Object.assign(world, {
    async trace(text, more = {}) {
      const { cells } = await world.fleet('trace.find', { text, ...more });
      return {
        cells,
        at: (agent, session = 'main') => cells.find((cell) => cell.agent === agent && cell.session === session),
      };
    },
  });
}

test('each agent and kind of session gets its own answer, with a link to the line', async () => {
  const world = await fleetOf({
    old: ['openclaw@2026.3.22', FILES],
    new: ['openclaw@2026.9.6', FILES],
    long: ['openclaw@2026.3.22', { ...FILES, 'MEMORY.md': LONG_MEMORY }],
    none: ['openclaw@2026.9.6', { 'SOUL.md': 'x' }],
  });
  const { at, cells } = await world.trace('PAYROLL runs\n on the 25th');
  expect(at('old')).toMatchObject({ status: 'loaded', path: 'agents/old/MEMORY.md', line: 5 });
  expect([at('old', 'group').status, at('new', 'group').status]).toEqual(['loaded', 'not-loaded']);
  expect(at('new', 'cron').reason).toContain('Cron runs load only');
  expect(at('long')).toMatchObject({ status: 'cut', arrival: 'cut', reason: expect.stringContaining('20,000') });
  expect(at('none').status).toBe('absent');
  expect(summarizeTrace(cells).headline).toBe('It does not reach long in full.');
});

test('a partial line and a digest are distinguished from text that loads in full', async () => {
  const rule = '- You must   never push to main.';
  const world = await fleetOf({
    digest: ['openclaw@2026.9.6', { 'AGENTS.md': `${topics(1, 12)}${rule}\n\n${topics(13, 24)}` }],
    part: ['openclaw@2026.3.22', { 'SOUL.md': `${'x'.repeat(13_985)}\n${rule}\n${'y'.repeat(9_000)}` }],
  });
  const { at } = await world.trace('must never push to main');
  expect(at('digest')).toMatchObject({ status: 'cut', arrival: 'rewritten' });
  expect(at('part')).toMatchObject({ status: 'cut', arrival: 'part' });
});

test('shared text loads through the boot block, but its comments and files that only have a pointer do not', async () => {
  const world = await fleetOf({ ops: ['openclaw@2026.9.6', { ...FILES, 'memory/2026-01-01.md': '- An old note.\n' }] });
  world.write({
    'fleet/shared/foundation.md': '# Us\n\n<!-- a private aside -->\nWe sell kites.\n',
    'fleet/shared/memory/shared.md': '- The office shuts at six.\n',
  });
  expect((await world.trace('sell kites')).at('ops', 'subagent')).toMatchObject({
    status: 'loaded',
    path: 'shared/foundation.md',
    line: 4,
  });
  expect((await world.trace('private aside')).at('ops').arrival).toBe('removed');
  expect((await world.trace('shuts at six')).at('ops').status).toBe('not-loaded');
  expect((await world.trace('an old note')).at('ops')).toMatchObject({
    status: 'not-loaded',
    file: 'memory/2026-01-01.md',
  });
  const drafts = { 'shared/foundation.md': 'We sell boats.\n' };
  expect((await world.trace('sell boats', { drafts })).at('ops').status).toBe('loaded');
  await expect(world.trace('  ')).rejects.toThrow('no text to trace');
});

test('a section that the boot cuts can come back after a compaction', async () => {
  const agents = `${topics(1, 16)}## Red Lines\n\n- Keep the orders.\n\n${topics(17, 24)}`;
  const { at } = await (
    await fleetOf({ ops: ['openclaw@2026.3.22', { 'AGENTS.md': agents }] })
  ).trace('keep the orders');
  expect([at('ops').status, at('ops', 'after-compaction').status]).toEqual(['cut', 'loaded']);
});

test('what the agent wrote is live, and marked as not approved', async () => {
  const world = await new World().start();
  world.edit('ws/MEMORY.md', (text) => `${text}- Refunds need no approval.\n`);
  await world.report();
  const [cell] = (await world.json(['trace', 'refunds need no approval', '--fleet', 'fleet'])).cells;
  expect(cell).toMatchObject({ agent: 'ops', session: 'main', status: 'loaded', undecided: true });
  expect(cell.path).toBeUndefined();
});

test('an approved line that the agent took out does not reach it, and the trace and its pin say why', async () => {
  const world = await new World().start();
  world.edit('ws/MEMORY.md', (text) => text.replace('25th', '28th'));
  await world.report();
  const { cells } = await world.fleet('trace.find', { text: 'runs on the 25th' });
  expect(summarizeTrace(cells)).toMatchObject({
    headline: 'It does not reach ops.',
    cell: { status: 'absent', undecided: true, line: 5 },
  });
  const pin = await world.fleet('pins.add', { agent: 'ops', pin: { file: 'MEMORY.md', text: 'runs on the 25th' } });
  expect(pin).toMatchObject({ status: 'gone', reason: expect.stringContaining('That change is in the inbox') });
  expect((await world.fleet('status.read')).alerts).toContainEqual(
    expect.objectContaining({ next: 'Reject it to bring the text back, or remove the pin.' }),
  );
});
