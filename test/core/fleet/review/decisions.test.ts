// Decisions other than a plain accept or reject, on the in-memory model.
import { expect, test } from 'vitest';
import { detectWipe } from '../../../../shared/sync/merge/detect-wipe.ts';
import { Model, UNGUARDED } from '../../../support/model.ts';

const [SOURCE, SHARED] = ['agents/ops/MEMORY.md', 'shared/memory/shared.md'];
const BASE = '# Memory\n\n## Facts\n\n- Backups run at 02:00.\n- Payroll is on the 25th.\n';
const LONG = `# Memory\n\n${['apples', 'boats', 'clocks', 'doors', 'engines', 'fences', 'gloves', 'hats'].map((thing) => `- The ${thing} are counted by hand.\n`).join('')}`;

function reported(work, base = BASE, path = 'MEMORY.md') {
  const model = new Model({ [`agents/ops/${path}`]: base }, { ops: UNGUARDED, mail: UNGUARDED });
  model.write({ [path]: work });
  return { model, changes: model.report() };
}

const sides = (model, path = 'MEMORY.md') => [model.fleet[`agents/ops/${path}`], model.read(path), model.inbox()];

test.each([
  ['before', false],
  ['after', true],
])('both wordings of one line can be kept, %s the steward’s is deployed', (_, deployed) => {
  const { model } = reported(BASE.replace('02:00', '03:00'));
  model.curate({ [SOURCE]: BASE.replace('02:00', '04:00') });
  if (deployed) model.settle();
  expect(model.inbox()).toMatchObject([
    { held: true, removed: ['- Backups run at 04:00.'], added: ['- Backups run at 03:00.'] },
  ]);
  model.decide('both', model.inbox());
  model.settle();
  const both = BASE.replace('02:00.', '04:00.\n- Backups run at 03:00.');
  expect(sides(model)).toEqual([both, both, []]);
});

test.each([
  ['MEMORY.md', '\n'],
  ['MEMORY.md', '\r\n'],
  ['SOUL.md', '\n'],
])(
  'a wipe of %s is one change, and keeping both restores the old text with the new at its end (%j)',
  (path, ending) => {
    const old = LONG.replaceAll('\n', ending);
    const { model, changes } = reported('- Zebras need a vet.\n', old, path);
    expect(changes).toMatchObject([{ added: ['- Zebras need a vet.'], held: path === 'SOUL.md' }]);
    model.decide('both', changes);
    model.settle();
    const both = `${old}- Zebras need a vet.${ending}`;
    expect(model.fleet[`agents/ops/${path}`]).toBe(both);
    expect([model.read(path).replaceAll('\r', ''), model.inbox()]).toEqual([both.replaceAll('\r', ''), []]);
  },
);

test('rejecting a wipe restores every byte, and accepting one can be undone', () => {
  const { model, changes } = reported('# Memory\n', LONG);
  model.decide('accept', changes);
  model.settle();
  model.undo();
  model.decide('reject', model.inbox());
  model.settle();
  expect(sides(model)).toEqual([LONG, LONG, []]);
});

test.each([
  [
    'most of it replaced by as much other text',
    LONG,
    `# Memory\n\n${'- Something else entirely, number one.\n'.repeat(8)}`,
    false,
  ],
  ['most of it replaced by a little', LONG, '# Memory\n\n- Something else entirely.\n', true],
  ['a deletion', LONG, undefined, true],
  ['all of a short file', '- One fact.\n- Another.\n- A third.\n', 'ok\n', true],
  ['every line reworded a little', LONG, LONG.replaceAll('by hand', 'by eye'), false],
  ['other endings and order', LONG, LONG.split('\n').toReversed().join('\r\n'), false],
  ['two lines tidied away', LONG, LONG.replace(/- The (apples|hats).*\n/g, ''), false],
  ['the only line of a file replaced', '- One fact.\n', '- Zebras.\n', false],
])('wipe detection: %s', (_, before, after, expected) => {
  expect(detectWipe(before, after) !== undefined).toBe(expected);
});

test('keeping both is refused where there are both an old and a new text', () => {
  const { model, changes } = reported(`${BASE}- New.\n`);
  expect(() => model.decide('both', changes)).toThrow('both an old and a new text');
});

test.each([
  [
    'a new entry',
    `${BASE}\n## Scraps\n\n<!-- promotion:1 -->\n- Shut on Monday,\n  all day.\n`,
    BASE,
    '- Shut on Monday,\n  all day.\n',
  ],
  [
    'a reworded one',
    BASE.replace('02:00', '03:00'),
    BASE.replace('- Backups run at 02:00.\n', ''),
    '- Backups run at 03:00.\n',
  ],
])('sharing %s moves it to every agent, and undo moves it back', (_, work, own, entry) => {
  const { model, changes } = reported(work);
  model.curate({ [SHARED]: '# Shared\n\n- Old.' });
  model.decide('share', changes);
  model.settle();
  expect(sides(model)).toEqual([own, own, []]);
  expect(['ops', 'mail'].map((name) => model.read('memory/shared.md', name))).toEqual(
    Array(2).fill(`# Shared\n\n- Old.\n${entry}`),
  );

  model.undo();
  model.settle();
  expect([model.fleet[SOURCE], model.read('memory/shared.md', 'mail')]).toEqual([BASE, '# Shared\n\n- Old.']);
  expect(model.inbox().flatMap(({ added }) => added)).toEqual(expect.arrayContaining(entry.trimEnd().split('\n')));
});

test('an entry already in shared memory is not duplicated, and an agent that would not receive it cannot share', () => {
  const { model, changes } = reported(`${BASE}- One.\n- Two.\n`);
  model.curate({ [SHARED]: '- One.\n' });
  model.decide('share', [changes[0]]);
  expect(model.fleet[SHARED]).toBe('- One.\n');
  model.curate({ 'agents/ops/memory/shared.md': '- Mine.\n' });
  expect(() => model.decide('share', [changes[1]])).toThrow('would lose this entry');
});

test('a rejection that is not yet applied finds its line, wherever the agent has moved it', () => {
  const base = '## A\n- a\n## B\n- b\n';
  const { model, changes } = reported('## A\n- a\n- new\n## B\n- b\n', base);
  model.write({ 'MEMORY.md': `${base}- new\n` });
  model.sync();
  model.decide('reject', changes);
  model.deploy();
  model.pull();
  expect(model.inbox()).toEqual([]);
  model.settle();
  expect(sides(model)).toEqual([base, base, []]);
});

test.each([
  ['accept', '- Backups run at 04:00.'],
  ['both', undefined],
  ['share', undefined],
])('undoing a deployed %s (%s) puts the approved line back on the disk, and holds the agent’s', (action, edited) => {
  const { model, changes } = reported(BASE.replace('02:00', '03:00'));
  model.decide(action, changes, edited);
  model.settle();
  model.undo();
  model.settle();
  expect(sides(model)).toMatchObject([BASE, BASE, [{ held: true, added: ['- Backups run at 03:00.'] }]]);
});

test('an undo made before a deployment is known still restores the text', () => {
  const { model, changes } = reported(`${BASE}- New.\n`);
  model.decide('reject', changes);
  const [rejection] = model.agents.ops.decisions;
  model.settle();
  model.agents.ops.decisions.push(rejection);
  model.undo();
  model.agents.ops.decisions.shift();
  model.settle();
  expect(model.inbox()).toMatchObject([{ held: true, added: ['- New.'] }]);
});
