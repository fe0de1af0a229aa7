// Text that the agent moved from one file to another, on the in-memory model.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { getEditableSpan } from '../../../shared/review/inbox/decide.ts';
import { buildInbox, dedupeItems } from '../../../shared/review/inbox/inbox.ts';
import { Model } from '../../support/model.ts';

const [MEMORY, NOTE] = ['MEMORY.md', 'memory/archive.md'];
const toLines = (text) => text.split('\n').filter(Boolean);
const writeSection = (name, count = 6) =>
  `## ${name}\n\n${Array.from({ length: count }, (_, at) => `- ${name} has a long story, and this is part ${at} of it.\n`).join('')}\n`;
const [TITLE, GARDEN, HOUSE, CAR] = ['# Memory\n\n', ...['Garden', 'House', 'Car'].map((name) => writeSection(name))];
const ALL = TITLE + GARDEN + HOUSE + CAR;

function report(written, files = {}) {
  const model = new Model({ [`agents/ops/${MEMORY}`]: ALL, ...files });
  model.write(written);
  const changes = model.report();
  const listItems = () => dedupeItems(buildInbox(model.syncState('ops'), model.files));
  const getState = (...paths) => paths.map((path) => model.read(path) && toLines(model.read(path)));
  return { model, changes, listItems, getState, wipes: listItems().filter(({ wipe }) => wipe) };
}
const ARCHIVED = { [MEMORY]: TITLE + GARDEN, [NOTE]: `# Archive\n\n${HOUSE}${CAR}` };

test('neighbouring sections that moved are one change and no wipe', () => {
  const { changes, wipes } = report(ARCHIVED);
  const [removed, added] = [toLines(HOUSE + CAR), toLines(ARCHIVED[NOTE])];
  expect(changes).toMatchObject([{ kind: 'move', path: MEMORY, movedFrom: MEMORY, movedTo: NOTE, removed, added }]);
  expect(wipes).toEqual([]);
});

test('sections from different places, or for different files, are separate changes', () => {
  expect(report({ [MEMORY]: TITLE + HOUSE, [NOTE]: GARDEN + CAR }).changes).toHaveLength(2);
  const { changes } = report({ [MEMORY]: TITLE + GARDEN, [NOTE]: HOUSE, 'TOOLS.md': CAR });
  expect(changes.map(({ movedTo }) => movedTo)).toEqual([NOTE, 'TOOLS.md']);
});

test.each([false, true])('accept, reject and undo act on both files (deployed: %s)', (isDeployed) => {
  for (const action of ['accept', 'reject']) {
    const { model, changes, getState } = report(ARCHIVED);
    model.decide(action, changes);
    if (isDeployed) {
      model.settle();
      const expected = action === 'accept' ? Object.values(ARCHIVED).map(toLines) : [toLines(ALL), undefined];
      expect(getState(MEMORY, NOTE)).toEqual(expected);
    }
    expect(model.inbox()).toEqual([]);
    model.undo();
    expect(model.inbox()).toMatchObject([{ id: changes[0].id, held: isDeployed && action === 'reject' }]);
    model.decide('accept', changes);
    model.settle();
    expect([getState(MEMORY, NOTE), model.inbox()]).toEqual([Object.values(ARCHIVED).map(toLines), []]);
  }
});

test('a move can be reworded, or shared instead', () => {
  const reworded = report(ARCHIVED);
  const { text, span } = getEditableSpan(reworded.listItems()[0]);
  reworded.model.decide('accept', reworded.changes, text.slice(span.from, span.to).replace('part 0', 'the start'));
  reworded.model.settle();
  expect([reworded.getState(MEMORY, NOTE), reworded.model.inbox()]).toEqual([
    [toLines(ARCHIVED[MEMORY]), toLines(ARCHIVED[NOTE].replace('part 0', 'the start'))],
    [],
  ]);

  const { model, changes, getState } = report(ARCHIVED);
  model.decide('share', changes);
  model.settle();
  expect([getState(MEMORY, NOTE), model.inbox()]).toEqual([[toLines(ARCHIVED[MEMORY]), undefined], []]);
  expect(model.read('memory/shared.md')).toContain('- Car has a long story, and this is part 5 of it.');
});

test('an old copy in a log does not make a wipe a move, nor does a short line that two files have by chance', () => {
  const copied = report({ [MEMORY]: TITLE }, { [`agents/ops/${NOTE}`]: ALL });
  expect([copied.changes.length, copied.wipes.length]).toEqual([1, 1]);
  const { changes } = report(
    { 'TOOLS.md': '# Tools\n', [NOTE]: '- None\n' },
    { 'agents/ops/TOOLS.md': '# Tools\n- None\n' },
  );
  expect(changes.map(({ kind }) => kind)).toEqual(['edit', 'edit']);
});

test('what was lost beside a move is still a wipe, and each is decided by itself', () => {
  const { model, changes, wipes, getState } = report({ [MEMORY]: TITLE, [NOTE]: CAR });
  expect(wipes.map(({ change }) => change.removed)).toEqual([toLines(GARDEN + HOUSE)]);
  model.decide('reject', [wipes[0].change]);
  model.settle();
  expect(getState(MEMORY, NOTE)).toEqual([toLines(TITLE + GARDEN + HOUSE), toLines(CAR)]);
  expect(model.inbox()).toEqual(changes.filter(({ kind }) => kind === 'move'));
});

test('restoring lost undecided lines does not bring back the text that moved', () => {
  const shed = writeSection('Shed', 30);
  const { model, listItems, getState } = report({ [MEMORY]: ALL + shed });
  model.write({ [MEMORY]: TITLE + GARDEN, [NOTE]: CAR });
  model.report();
  model.decide('reject', [listItems().find(({ wipe }) => wipe).change]);
  model.settle();
  expect(getState(MEMORY, NOTE)).toEqual([toLines(TITLE + GARDEN + HOUSE + shed), toLines(CAR)]);
});

test.each(['accept', 'reject'])('a file that was merged into another and deleted is one move: %s', (action) => {
  const files = { [`agents/ops/${NOTE}`]: writeSection('Shed') };
  const { model, changes, wipes, getState } = report({ [NOTE]: null, [MEMORY]: ALL + writeSection('Shed') }, files);
  expect([changes, wipes]).toMatchObject([[{ movedFrom: NOTE, movedTo: MEMORY }], []]);
  model.decide(action, changes);
  model.settle();
  const [whole, shed] = [toLines(ALL), toLines(writeSection('Shed'))];
  expect(getState(MEMORY, NOTE)).toEqual(action === 'accept' ? [[...whole, ...shed], undefined] : [whole, shed]);
  expect(model.inbox()).toEqual([]);
});

test('rows of a table move under a new copy of its header', () => {
  const [header, kept, moved] = [
    '| Name | Role |\n| - | - |\n',
    '| Mia | Owner |\n',
    '| Tom Archer | Former accountant |\n',
  ];
  const files = { 'agents/ops/USER.md': header + kept + moved };
  const { changes } = report({ 'USER.md': header + kept, [NOTE]: header + moved }, files);
  expect(changes).toMatchObject([{ kind: 'move', removed: toLines(moved), added: toLines(header + moved) }]);
});

test('a move into a shared file is a shared change, and one into a locked file is no move', () => {
  const files = { 'shared/memory/shared.md': '# Shared\n\n', 'agents/ops/SOUL.md': '# Soul\n\n' };
  const rest = TITLE + GARDEN + HOUSE;
  const { model, changes } = report({ [MEMORY]: rest, 'memory/shared.md': `# Shared\n\n${CAR}` }, files);
  expect(changes).toMatchObject([{ kind: 'move', shared: true }]);
  model.decide('accept', changes);
  expect(toLines(model.fleet['shared/memory/shared.md'])).toEqual(toLines(`# Shared\n${CAR}`));
  const locked = report({ [MEMORY]: rest, 'SOUL.md': `# Soul\n\n${CAR}` }, files);
  expect(new Set(locked.changes.map(({ kind }) => kind))).toEqual(new Set(['edit']));
});

test('ids hold in any order of decisions, and no line is lost or doubled', () => {
  const fate = fc.constantFrom(MEMORY, NOTE, 'TOOLS.md', 'removed');
  const sections = [GARDEN, HOUSE, CAR].map(toLines);
  const kept = writeSection('Town', 30);
  const choices = fc.array(fc.tuple(fc.nat(), fc.constantFrom('accept', 'reject')), { minLength: 18, maxLength: 18 });
  fc.assert(
    fc.property(fc.array(fate, { minLength: 12, maxLength: 12 }), choices, (fates, decisions) => {
      // Each section keeps a line or gives one to the note, so no two sections become neighbours.
      const write = (path) =>
        sections
          .flatMap(([heading, ...lines], at) => {
            const own = lines.filter(
              (_, line) => (fates[line < 4 ? at * 4 + line : -1] ?? (at === 1 ? MEMORY : NOTE)) === path,
            );
            return own.length > 0 ? `${heading}\n\n${own.join('\n')}\n\n` : [];
          })
          .join('');
      const written = { [MEMORY]: TITLE + write(MEMORY) + kept, [NOTE]: write(NOTE), 'TOOLS.md': write('TOOLS.md') };
      const { model, changes, getState } = report(written, { [`agents/ops/${MEMORY}`]: ALL + kept });
      const expected = new Set(toLines(ALL + kept).filter((line) => line.startsWith('-')));
      for (const [pick, action] of decisions.slice(0, changes.length)) {
        const [change] = changes.splice(pick % changes.length, 1);
        model.decide(action, [change]);
        if (action === 'accept' && change.kind === 'edit') for (const line of change.removed) expected.delete(line);
        expect(new Set(model.inbox().map(({ id }) => id))).toEqual(new Set(changes.map(({ id }) => id)));
      }
      model.settle();
      const lines = getState(MEMORY, NOTE, 'TOOLS.md').flatMap((each) => each || []);
      expect(lines.filter((line) => line.startsWith('-')).toSorted()).toEqual([...expected].toSorted());
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('the removals beside a large move keep their ids when it is accepted, unless they empty the file', () => {
  const many = writeSection('Town', 40);
  const files = { [`agents/ops/${MEMORY}`]: ALL + many };
  const { model, changes } = report({ [MEMORY]: TITLE + GARDEN, [NOTE]: many }, files);
  model.decide('accept', changes.slice(-1));
  expect(changes.at(-1).kind).toBe('move');
  expect(model.inbox()).toEqual(changes.slice(0, -1));
  model.write({ [MEMORY]: TITLE });
  expect(model.report().map(({ removed }) => removed)).toEqual([toLines(GARDEN + HOUSE + CAR)]);
});

test.each(['accept', 'reject'])('a move keeps its id when a removed section in its middle is decided: %s', (action) => {
  const kept = writeSection('Town', 30);
  const files = { [`agents/ops/${MEMORY}`]: ALL + kept };
  const { model, changes } = report({ [MEMORY]: TITLE + kept, [NOTE]: GARDEN + CAR }, files);
  model.decide(action, changes.slice(0, -1));
  expect(model.inbox()).toEqual([{ ...changes.at(-1), kind: 'move' }]);
});

test('3,000 moved lines are one change', () => {
  const many = Array.from({ length: 100 }, (_, at) => writeSection(`Topic ${at}`, 30)).join('');
  const { model, changes } = report({ [MEMORY]: ALL, [NOTE]: many }, { [`agents/ops/${MEMORY}`]: ALL + many });
  expect(changes.map(({ removed }) => removed.length)).toEqual([3_100]);
  model.decide('accept', changes);
  expect([model.fleet[`agents/ops/${NOTE}`], model.inbox()]).toEqual([many, []]);
});

test.each(['accept', 'reject'])(
  'a rewritten file’s removals keep their ids when its new lines are decided: %s',
  (action) => {
    const invoices = Array.from(
      { length: 18 },
      (_, at) => `- Invoice #${100 + at} went out on time to our best customer.\n`,
    );
    const { model, changes, wipes } = report({ [MEMORY]: TITLE + invoices.join('') });
    const [additions, removals] = [true, false].map((isNew) =>
      changes.filter(({ added }) => added.length > 0 === isNew),
    );
    expect([wipes.length, additions.length, removals.length]).toEqual([0, 18, 18]);
    model.decide(action, additions);
    expect(model.inbox()).toEqual(removals);
  },
);

test('a table’s rows return to their own table after two wipes, although another has a similar header', () => {
  const servers = '## Servers\n\n| Old name | State |\n| - | - |\n| alpha | running |\n| beta | stopped |\n\n';
  const pets = '## Pets\n\n| New name | State |\n| - | - |\n| cat | asleep |\n| dog | awake |\n\n';
  const plans = Array.from({ length: 12 }, (_, at) => `- Invoice #${100 + at} goes out soon.\n`).join('');
  const { model } = report(
    { [MEMORY]: `## Plans\n\n${plans}\n${pets}` },
    { [`agents/ops/${MEMORY}`]: servers + GARDEN },
  );
  model.write({ [MEMORY]: '## Today\n\n- Nothing.\n' });
  model.decide('reject', model.report());
  model.settle();
  expect(model.read(MEMORY)).toContain(servers.trim());
  expect(model.read(MEMORY)).toContain(pets.trim());
});
