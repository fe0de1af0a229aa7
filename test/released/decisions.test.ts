// Decisions that release 0.1.0 had made and not yet deployed, written here as it wrote them.
import { expect, test } from 'vitest';
import { FILES, World } from '../support/world.ts';

const RECORDS = 'fleet/.steward/agents/ops';
const TASKS = '## A\n- owner: ops\n\n## B\n- owner: ops\n';
const UNDERLINED = 'Alpha\n=====\n\n- none\n\nBeta\n====\n\n- one\n';

test.each([
  ['a line', '## A\n- a\n', '## A\n- a\n- Wrong.\n', { text: '- Wrong.', under: '## A' }, undefined, '## A\n- a\n'],
  [
    'a line under an underlined heading',
    UNDERLINED,
    `${UNDERLINED}- Wrong.\n`,
    { text: '- Wrong.', under: '' },
    undefined,
    UNDERLINED,
  ],
  ['a repeated one there', UNDERLINED, `${UNDERLINED}- none\n`, { text: '- none', under: '' }, undefined, UNDERLINED],
  [
    'a field, which is not taken for another’s',
    TASKS,
    TASKS.replace('ops\n', 'ops\n- state: done\n'),
    { text: '- state: done', under: '## A' },
    `${TASKS}- state: done\n`,
    `${TASKS}- state: done\n`,
  ],
])('a format 1 rejection is applied: %s', async (_, approved, written, verdict, later, expected) => {
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': approved } });
  world.write({ 'ws/MEMORY.md': written });
  await world.report();
  const verdicts = [{ path: 'MEMORY.md', kind: 'add', ...verdict }];
  const entries = [{ path: 'MEMORY.md', kind: 'add', lines: [verdict.text] }];
  world.write({
    [`${RECORDS}/decisions/000001-0a1b2c3d.json`]: JSON.stringify({
      format: 1,
      changes: 1,
      base: [],
      verdicts,
      kept: [],
      reopened: [],
    }),
    [`${RECORDS}/rejections/2026-09-01-0a1b2c3d.json`]: JSON.stringify({
      format: 1,
      agent: 'ops',
      time: '2026-09-01T09:00:00.000Z',
      reason: 'No.',
      entries,
    }),
    'ws/MEMORY.md': later ?? written,
  });
  expect(await world.changes()).toEqual([]);
  await world.deploy();
  await world.sync();
  expect(world.read('ws/MEMORY.md')).toBe(expected);
  // Its reason was not written for the agent, so the boot block does not point to it.
  expect(world.read('ws/AGENTS.md')).toBe(FILES['AGENTS.md']);

  world.write({ 'ws/MEMORY.md': written });
  expect((await world.report()).flatMap(({ evidence }) => evidence)).toContainEqual(
    expect.objectContaining({ reason: 'You rejected it on 2026-09-01. Your reason: No.' }),
  );
});
