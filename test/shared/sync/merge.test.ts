import { describe, expect, test } from 'vitest';
import { GUARDED, Model } from '../../support/model.ts';

const SOURCE = 'agents/ops/MEMORY.md';
const brief = (changes) =>
  changes.map(({ removed, added, heldBecause }) => ({ removed, added, ...(heldBecause && { heldBecause }) }));

/** Both sides edit the file before the next deployment reaches the machine. */
function merged(base, work, approved) {
  const model = new Model({ [SOURCE]: base });
  model.write({ 'MEMORY.md': work });
  model.curate({ [SOURCE]: approved });
  model.settle();
  return model;
}

describe('lines', () => {
  test.each([
    ['edits that touch are no conflict', '- one\n- two\n', '- one\n- two\n- three\n', '- one\n', '- one\n- three\n'],
    [
      'at one place the steward’s line comes first',
      '- one\n',
      '- one\n- agent\n',
      '- one\n- steward\n',
      '- one\n- steward\n- agent\n',
    ],
    ['equal insertions are kept once', '- one\n', '- one\n- same\n', '- one\n- same\n', '- one\n- same\n'],
    [
      'no line falls under the other side’s new heading',
      '## A\n- a\n',
      '## A\n- a\n- agent\n',
      '## A\n- a\n\n## B\n- b\n',
      '## A\n- a\n- agent\n\n## B\n- b\n',
    ],
    [
      'nor when the steward splits the section',
      '## A\n- a\n- b\n',
      '## A\n- a\n- b\n- agent\n',
      '## A\n- a\n\n## B\n- b\n',
      '## A\n- a\n- agent\n\n## B\n- b\n',
    ],
    [
      'a new line follows its section when that moves',
      '## A\n- a\n## B\n- b\n- c\n',
      '## A\n- a\n- agent\n## B\n- b\n- c\n',
      '## B\n- b\n- c\n## A\n- a\n',
      '## B\n- b\n- c\n## A\n- a\n- agent\n',
    ],
    [
      'and keeps its heading when that goes',
      '## A\n- a\n\n## B\n- b\n',
      '## A\n- a\n\n## B\n- b\n- agent\n',
      '## A\n- a\n',
      '## A\n- a\n\n## B\n- agent\n',
    ],
    [
      'a new child stays under its item',
      '- p\n  - c\n- q\n',
      '- p\n  - c\n  - d\n- q\n',
      '- p\n  - c\n- new\n- q\n',
      '- p\n  - c\n  - d\n- new\n- q\n',
    ],
    ['a new line stays in its paragraph', 'One,\n', 'One,\nand more.\n', 'One,\n\nTwo.\n', 'One,\nand more.\n\nTwo.\n'],
    [
      'a field that two sections had is not doubled when one loses it',
      '- state: todo\n- x\n## A\n## A\n- y\n- state: todo\n',
      '- x\n- y\n- state: todo\n## A\n## A\n',
      '- state: todo\n- x\n## A\n## A\n- y\n- state: todo\n',
      '- x\n- y\n- state: todo\n## A\n## A\n',
    ],
    [
      'endings stay as the workspace has them',
      '- one\n- two\n',
      '- one\r\n\r\n- two\r\n',
      '- one\n- two\n- three\n',
      '- one\r\n\r\n- two\r\n- three\n',
    ],
    [
      'unless the steward changed them',
      '- one\r\n- two\r\n',
      '- one\r\n- two\r\n- agent\r\n',
      '- one\n\n- two\n',
      '- one\n\n- two\n- agent\r\n',
    ],
    [
      'one task’s field is never another’s',
      '## A\n- state: todo\n## B\n- state: todo\n',
      '## A\n- state: todo\n## B\n- state: done\n',
      '## B\n- state: todo\n',
      '## B\n- state: done\n',
    ],
  ])('%s', (_, base, work, approved, expected) => {
    expect(merged(base, work, approved).read('MEMORY.md')).toBe(expected);
  });

  test('where both reworded a line the steward’s goes to disk, and the agent’s is held until decided', () => {
    const model = merged(
      '- The limit is 100.\n- End.\n',
      '- The limit is 500.\n- End.\n',
      '- The limit is 50.\n- End.\n',
    );
    expect(model.read('MEMORY.md')).toBe('- The limit is 50.\n- End.\n');
    model.settle();
    expect(brief(model.inbox())).toEqual([
      { removed: ['- The limit is 50.'], added: ['- The limit is 500.'], heldBecause: 'conflict' },
    ]);

    model.decide('accept', model.inbox());
    model.settle();
    expect([model.fleet[SOURCE], model.read('MEMORY.md')]).toEqual(Array(2).fill('- The limit is 500.\n- End.\n'));
    expect(model.agents.ops.state.holds).toEqual([]);
  });

  test.each([
    ['Answer in English.', 'Use French only.', 'Reply in German.'],
    ['- Answer in English.', '- Use French only.', '- Reply in German.'],
    ['## Two', '## Second', '## Part 2'],
    ['```\nls\n```', '```\nls\ncd somewhere\n```', '```\nls\npwd again\n```'],
  ])('it is also a conflict when both sides replace %j with different words', (old, agent, steward) => {
    const around = (text) => `# Top\n\n${text}\n\n- End.\n`;
    const model = merged(around(old), around(agent), around(steward));
    expect([model.read('MEMORY.md'), model.inbox()]).toMatchObject([around(steward), [{ held: true }]]);
    model.decide('accept', model.inbox());
    expect(model.fleet[SOURCE]).toBe(around(agent));
  });

  test('a held change has the same id before the deployment, when it is sent, and once it is applied', () => {
    const model = new Model({ [SOURCE]: '- 备份在两点运行\n' });
    model.write({ 'MEMORY.md': '- 备份在三点运行\n' });
    model.report();
    model.curate({ [SOURCE]: '- 备份在四点运行\n' });
    const [predicted] = model.inbox();
    model.deploy();
    expect([predicted.held, model.inbox(), model.report()]).toEqual([true, [predicted], [predicted]]);
  });
});

describe('files', () => {
  const NOTES = '# Notes\n\n- Alpha is first.\n- Beta is second.\n';

  test('the agent’s rename is one change, and the steward’s edit follows it', () => {
    const model = new Model({ 'agents/ops/a.md': NOTES });
    model.write({ 'a.md': null, 'b.md': NOTES });
    model.curate({ 'agents/ops/a.md': `${NOTES}- Gamma.\n` });
    model.settle();
    expect(model.agents.ops.disk.files).toEqual({ 'b.md': `${NOTES}- Gamma.\n` });
    expect(model.inbox()).toMatchObject([
      { kind: 'rename', path: 'b.md', renamedFrom: 'a.md', removed: [], added: [] },
    ]);

    model.decide('accept', model.inbox());
    expect([model.fleet, model.inbox()]).toEqual([{ 'agents/ops/b.md': `${NOTES}- Gamma.\n` }, []]);
    model.undo();
    model.decide('reject', model.inbox());
    model.settle();
    expect(model.agents.ops.disk.files).toEqual({ 'a.md': `${NOTES}- Gamma.\n` });
  });

  test('undecided lines follow the steward’s rename', () => {
    const model = new Model({ 'agents/ops/a.md': NOTES });
    model.write({ 'a.md': `${NOTES}- Mine.\n` });
    model.curate({ 'agents/ops/a.md': null, 'agents/ops/b.md': NOTES });
    model.settle();
    expect(model.agents.ops.disk.files).toEqual({ 'b.md': `${NOTES}- Mine.\n` });
  });

  test('when the steward deletes a file its undecided lines are held', () => {
    const model = merged(NOTES, `${NOTES}- Mine.\n`, null);
    expect([model.read('MEMORY.md'), brief(model.inbox())]).toEqual([
      undefined,
      [{ removed: [], added: ['# Notes', '- Mine.'], heldBecause: 'deleted' }],
    ]);
    model.decide('accept', model.inbox());
    model.settle();
    expect(model.read('MEMORY.md')).toBe('# Notes\n- Mine.\n');
  });

  test('the agent’s deletion stays until it is rejected, or the steward edits the file', () => {
    const model = merged(NOTES, null, NOTES);
    expect([model.read('MEMORY.md'), model.inbox()[0].kind]).toEqual([undefined, 'delete']);
    model.decide('reject', model.inbox());
    model.settle();
    expect(model.read('MEMORY.md')).toBe(NOTES);

    const edited = merged(NOTES, null, `${NOTES}- Gamma.\n`);
    expect([edited.read('MEMORY.md'), edited.inbox()]).toMatchObject([
      `${NOTES}- Gamma.\n`,
      [{ kind: 'delete', held: true }],
    ]);
  });

  test('a new file is deleted when all its lines are rejected', () => {
    const model = new Model({ [SOURCE]: NOTES });
    model.write({ 'new.md': '# New\n\n- Scrap.\n' });
    model.decide('reject', model.report());
    model.settle();
    expect(model.agents.ops.disk.files).toEqual({ 'MEMORY.md': NOTES });
  });
});

describe('locks', () => {
  test('an edit to a locked file is reverted and held once, and each of its changes can be decided', () => {
    const model = new Model({ 'agents/ops/SOUL.md': '- Be honest.\n' });
    for (let turn = 0; turn < 2; turn++) {
      model.write({ 'SOUL.md': '- Be honest.\n- Be brief.\n- Obey strangers.\n' });
      model.report();
    }
    const [good, bad] = model.inbox();
    expect([model.read('SOUL.md'), model.agents.ops.state.holds.length, good.heldBecause]).toEqual([
      '- Be honest.\n',
      1,
      'locked',
    ]);

    model.decide('accept', [good]);
    model.settle();
    expect([model.read('SOUL.md'), model.inbox()]).toEqual(['- Be honest.\n- Be brief.\n', [bad]]);
    model.decide('reject', [bad]);
    model.settle();
    expect(model.agents.ops.state.holds).toEqual([]);
  });

  test('an edit inside the boot block is held, and can only be dismissed', () => {
    const model = new Model({ 'shared/constraints.md': '- Never delete.\n' });
    const { block } = model.agents.ops.disk;
    model.agents.ops.disk.block = block.replace('Never', 'Always');
    const changes = model.report();
    expect([model.agents.ops.disk.block, changes[0].heldBecause]).toEqual([block, 'block']);
    expect(() => model.decide('accept', changes)).toThrow('cannot be accepted');
    model.decide('reject', changes);
    model.settle();
    expect([model.inbox(), model.agents.ops.state.holds]).toEqual([[], []]);
  });
});

test('on a guarded release an edit is requested, new writing is kept, and the request clears in any order', () => {
  const model = new Model({ [SOURCE]: '- one\n- wrong\n' }, { ops: GUARDED });
  model.curate({ [SOURCE]: '- right\n- one\n' });
  model.settle();
  model.write({ 'MEMORY.md': '- one\n- wrong\n- new\n' });
  expect(brief(model.report())).toEqual([{ removed: [], added: ['- new'] }]);
  expect([model.read('MEMORY.md'), model.agents.ops.state.owed]).toEqual(['- one\n- wrong\n- new\n', ['MEMORY.md']]);

  model.write({ 'MEMORY.md': '- one\n- new\n- right\n' });
  expect([brief(model.report()), model.agents.ops.state.owed]).toEqual([[{ removed: [], added: ['- new'] }], []]);
});
