import { expect, test } from 'vitest';
import { Model, UNGUARDED } from '../../support/model.ts';

const SOURCE = 'agents/ops/MEMORY.md';
const BASE = '# Memory\n\n## Facts\n\n- Backups run at 02:00.\n- Payroll is on the 25th.\n';

function reported(work, base = BASE, path = 'MEMORY.md') {
  const model = new Model({ [`agents/ops/${path}`]: base });
  model.write({ [path]: work });
  return { model, changes: model.report() };
}

test.each([
  ['each list item', '- One.\n- Two.\n', [['- One.'], ['- Two.']]],
  [
    'an item with its continuation and children',
    '- One,\n  wrapped.\n  - Child.\n- Two.\n',
    [['- One,', '  wrapped.', '  - Child.'], ['- Two.']],
  ],
  ['each new child of an old item', '  - One.\n  - Two.\n', [['  - One.'], ['  - Two.']]],
  ['each paragraph', '\nOne,\nwrapped.\n\nTwo.\n', [['One,', 'wrapped.'], ['Two.']]],
  [
    'a fenced block, whatever is in it',
    '\n```sh\n# not a heading\n\n- not an item\n```\n',
    [['```sh', '# not a heading', '- not an item', '```']],
  ],
  ['a new table', '\n| a |\n| - |\n| 1 |\n| 2 |\n', [['| a |', '| - |', '| 1 |', '| 2 |']]],
  [
    'a promoted entry with its label',
    '<!-- promotion:1 -->\n- One.\n<!-- promotion:2 -->\n- Two.\n',
    [
      ['<!-- promotion:1 -->', '- One.'],
      ['<!-- promotion:2 -->', '- Two.'],
    ],
  ],
  [
    'each line of a new section, the first with its heading',
    '\n## New\n\n- One.\n- Two.\n',
    [['## New', '- One.'], ['- Two.']],
  ],
  ['nothing for blank lines', '\n\n \n', []],
])('one change for %s', (_, appended, expected) => {
  expect(reported(BASE + appended).changes.map((change) => change.added)).toEqual(expected);
});

test('a task is one change', () => {
  const { changes } = reported('## Ship it\n- owner: ops\n- state: todo\n\nBy Friday.\n', '', 'tasks/ACTIVE.md');
  expect(changes.map((change) => change.added)).toEqual([
    ['## Ship it', '- owner: ops', '- state: todo', 'By Friday.'],
  ]);
});

test('a rewording is one change, under its heading', () => {
  const { changes } = reported(BASE.replace('02:00', '03:00').replaceAll('\n', '\r\n'));
  expect(changes).toMatchObject([
    { heading: '## Facts', removed: ['- Backups run at 02:00.'], added: ['- Backups run at 03:00.'], held: false },
  ]);
});

test('a renamed heading is one change, whatever its words', () => {
  expect(reported(BASE.replace('## Facts', '## Knowledge')).changes).toMatchObject([
    { removed: ['## Facts'], added: ['## Knowledge'] },
  ]);
});

test('a move is one change, and an unrelated line in a removed one’s place is two', () => {
  expect(reported('- c\n- a\n- b\n', '- a\n- b\n- c\n').changes).toMatchObject([{ kind: 'move', added: ['- c'] }]);
  expect(reported(BASE.replace('Payroll is on the 25th', 'The printer is broken')).changes).toHaveLength(2);
});

test.each(['accept', 'reject'])('two headings that changed places are one change (%s)', (action) => {
  const toFile = (first, second) =>
    `## ${first}\n- Read mail.\n- Post news.\n\n## ${second}\n- Delete files.\n- Pay.\n`;
  const [base, work] = [toFile('Allowed', 'Forbidden'), toFile('Forbidden', 'Allowed')];
  const { model, changes } = reported(work, base);
  expect(changes).toMatchObject([{ kind: 'move', added: ['## Forbidden', '## Allowed'] }]);
  model.decide(action, changes);
  model.settle();
  expect([model.read('MEMORY.md'), model.inbox()]).toEqual([action === 'accept' ? work : base, []]);
});

test('a new heading is added with the first accepted line and removed with the last rejected one; ids stay stable', () => {
  const { model, changes } = reported(`${BASE}\n## New\n\n- One.\n- Two.\n\n## Scraps\n\n- Three.\n`);
  const [first, two, three] = changes;
  const one = { ...first, added: ['- One.'] };
  model.decide('accept', [two]);
  expect([model.fleet[SOURCE], model.inbox()]).toEqual([`${BASE}\n## New\n\n- Two.\n`, [one, three]]);
  model.decide('reject', [three]);
  model.settle();
  expect([model.read('MEMORY.md'), model.inbox()]).toEqual([`${BASE}\n## New\n\n- One.\n- Two.\n`, [one]]);
});

test('a line accepted under a heading that the agent moved stays under it, and does not accept the move', () => {
  const work = '## B\n- b\n- c\n## A\n- a\n- new\n';
  const { model, changes } = reported(work, '## A\n- a\n## B\n- b\n- c\n');
  model.decide(
    'accept',
    changes.filter(({ kind }) => kind === 'edit'),
  );
  expect([model.fleet[SOURCE], model.inbox()]).toMatchObject([
    '## A\n- a\n- new\n## B\n- b\n- c\n',
    [{ kind: 'move' }],
  ]);
});

test('identical changes share an id under one heading, and not under two', () => {
  const { model, changes } = reported('## A\n- x\n- a\n- x\n## B\n- x\n', '## A\n- a\n## B\n');
  expect(changes.map((change) => change.heading)).toEqual(['## A', '## B']);
  model.decide('reject', [changes[0]]);
  model.settle();
  expect(model.read('MEMORY.md')).toBe('## A\n- a\n## B\n- x\n');
});

test('rejecting an entry leaves the same line in another entry alone', () => {
  const { model, changes } = reported(`${BASE}- Printer\n  - done\n- Invoice\n  - done\n`);
  model.decide('reject', [changes[0]]);
  model.settle();
  expect(model.read('MEMORY.md')).toBe(`${BASE}- Invoice\n  - done\n`);
});

test('an edited change reaches the agent in the steward’s wording', () => {
  const { model, changes } = reported(`${BASE}- Refunds need no approval.\n- Other.\n`);
  model.decide('accept', [changes[0]], '- Small refunds need none.\n- Large ones do.\n');
  model.settle();
  expect(model.read('MEMORY.md')).toBe(`${BASE}- Small refunds need none.\n- Large ones do.\n- Other.\n`);
  expect(model.inbox()).toEqual([changes[1]]);
});

test('a change to a shared file reaches another agent only once it is accepted', () => {
  const model = new Model({ 'shared/memory/shared.md': '- Old.\n' }, { ops: UNGUARDED, mail: UNGUARDED });
  model.write({ 'memory/shared.md': '- Old.\n- New.\n' });
  model.settle();
  model.settle();
  expect(model.read('memory/shared.md', 'mail')).toBe('- Old.\n');
  model.decide('accept', model.inbox());
  model.settle();
  expect([model.read('memory/shared.md', 'mail'), model.read('memory/shared.md')]).toEqual(
    Array(2).fill('- Old.\n- New.\n'),
  );
});

test.each([
  ['accept', false, false],
  ['accept', true, false],
  ['reject', false, false],
  ['reject', true, true],
])('undoing %s (deployed: %s) brings the change back (held: %s)', (action, deployed, held) => {
  const { model, changes } = reported(`${BASE}- New.\n`);
  model.decide(action, changes);
  if (deployed) model.settle();
  model.undo();
  model.settle();
  expect(model.inbox()).toMatchObject([{ id: changes[0].id, held }]);
  expect([model.fleet[SOURCE], model.read('MEMORY.md')]).toEqual([BASE, held ? BASE : `${BASE}- New.\n`]);
});

test('the same edit under two items is two changes', () => {
  const list = (status) => ['Order paper', 'Pay the vendor'].map((job) => `- ${job}\n  - status: ${status}\n`).join('');
  const { model, changes } = reported(list('approved'), list('open'));
  model.decide('accept', [changes[0]]);
  expect([model.fleet[SOURCE], model.inbox()]).toEqual([list('open').replace('open', 'approved'), [changes[1]]]);
});

test('front matter is one change, and is never cut in two', () => {
  const front = '---\nname: x\n# a comment\npaths:\n  - src/a\n  - src/b\ntype: note\n---\n';
  expect(reported(`${front}\n${BASE}`).changes).toHaveLength(1);

  const { model, changes } = reported(`${front}\n- Wholly other.\n`, `${front}\nOne line.\n`);
  model.decide('reject', changes);
  model.settle();
  model.undo();
  model.decide('accept', model.inbox());
  expect(model.fleet[SOURCE]).toBe(`${front}\n- Wholly other.\n`);
});

test('equal conflicts under equal headings are held and decided separately', () => {
  const text = (day) => ['Apollo', 'Zeus'].map((name) => `## ${name}\n### Status\n- due on ${day} morning\n`).join('');
  const { model } = reported(text('Friday'), text('Monday'));
  model.curate({ [SOURCE]: text('Tuesday') });
  model.settle();
  const [first, second] = model.inbox();
  model.decide('reject', [first]);
  expect(model.inbox()).toEqual([second]);
});

test('a shared file that a coding agent renames stays shared', () => {
  const text = '- The team meets on Mondays.\n';
  const model = new Model({ 'shared/memory/team.md': text }, { ops: 'claude-code' });
  model.write({ '@home/memory/team.md': null, '@home/memory/people.md': text });
  model.decide('accept', model.report());
  expect([model.fleet, model.inbox()]).toEqual([{ 'shared/memory/people.md': text }, []]);
});
