import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOutCard, mapHeadingRows } from '../../renderer/features/inbox/card-rows.ts';

const line = (mark, text, change?, more = {}) => ({ mark, spans: [{ text, marked: false }], change, ...more });
const change = (id, more = {}) => ({ id, kind: 'edit', flags: [], added: [], removed: [], ...more });
const numbered = (count, mark, id?) => Array.from({ length: count }, (_, at) => line(mark, `Line ${at}`, id));

function layOut(lines, changes, { hidden = [], isOpen = false } = {}) {
  const parts = [{ path: 'TOOLS.md', held: false, lines }];
  return layOutCard(parts, { path: 'TOOLS.md', changes, hidden: new Set(hidden), isOpen: () => isOpen });
}
const outline = (rows) => rows.map(({ kind, lines }) => `${kind} ${lines.length}`);

test('every line of a change is in a row of that change, whatever is folded or cut', () => {
  const run = fc.record({
    mark: fc.constantFrom('same', 'added', 'removed'),
    id: fc.constantFrom('plain', 'other', 'wipe', 'collapsed'),
    length: fc.integer({ min: 1, max: 60 }),
    isCut: fc.boolean(),
  });
  const changes = [change('plain'), change('other'), change('wipe', { flags: ['wipe'] }), change('collapsed')];
  fc.assert(
    fc.property(fc.array(run, { maxLength: 12 }), fc.boolean(), (runs, isOpen) => {
      const lines = runs.flatMap(({ mark, id, length, isCut }, index) =>
        Array.from({ length }, (_, at) => line(mark, `${index} ${at}`, mark === 'same' ? undefined : id, { isCut })),
      );
      const rows = layOut(lines, changes, { hidden: ['collapsed'], isOpen });
      expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
      for (const id of ['plain', 'other', 'wipe']) {
        const own = rows.filter((row) => row.change === id);
        const changed = own.flatMap((row) => row.lines).filter(({ mark }) => mark !== 'same');
        const texts = changed.flatMap(({ text, old }) => (old ? [text, old.text] : text));
        expect(own).not.toEqual([]);
        expect(texts.toSorted()).toEqual(
          lines.flatMap((each) => (each.change === id ? each.spans[0].text : [])).toSorted(),
        );
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('one changed line in a long fenced block is one line to read', () => {
  const block = (mark, command) => [
    line(mark, '```sh', 'a'),
    ...numbered(30, mark, 'a'),
    line(mark, command, 'a'),
    line(mark, '```', 'a'),
  ];
  const rows = layOut([...block('removed', 'npm ci'), ...block('added', 'npm install')], [change('a')]);
  expect(outline(rows)).toEqual(['fold 29', 'context 2', 'entry 1', 'context 1']);
  expect(rows[2].lines).toMatchObject([{ text: 'npm install', old: { text: 'npm ci' } }]);
});

test('a rewording is one line, even with another change between its two wordings', () => {
  const lines = [line('removed', 'Old', 'a'), line('removed', 'Gone', 'b'), line('added', 'New', 'a', { rewords: 0 })];
  expect(layOut(lines, [change('a'), change('b')])).toMatchObject([
    { change: 'b', lines: [{ text: 'Gone' }] },
    { change: 'a', lines: [{ text: 'New', old: { text: 'Old' } }] },
  ]);
});

test('the ends of the cut are drawn inside folded text', () => {
  const lines = numbered(30, 'same').map((each, at) => ({ ...each, isCut: at >= 10 && at < 20 }));
  expect(outline(layOut([...lines, line('added', 'New', 'a')], [change('a')]))).toEqual([
    'fold 10',
    'cut-start 0',
    'fold 10',
    'cut-end 0',
    'fold 8',
    'context 2',
    'entry 1',
  ]);
});

test('a change that the file’s text lacks is shown by its own lines', () => {
  const rows = layOut(numbered(5, 'same'), [change('a', { kind: 'rename', renamedFrom: 'OLD.md' })]);
  expect(rows).toMatchObject([{ change: 'a', lines: [{ text: 'Renamed from OLD.md' }] }, { kind: 'fold' }]);
  const move = change('a', { kind: 'move', removed: ['One', 'Two'], added: ['One', 'Two'] });
  expect(outline(layOut([], [move]))).toEqual(['entry 4']);
});

test('a change under a new heading needs the row of that heading', () => {
  const lines = [
    line('added', '## New', 'a', { level: 2 }),
    line('added', '- First', 'a'),
    line('added', '### Inner', 'b', { level: 3 }),
    line('added', '- Second', 'b'),
    line('added', '- Third', 'c'),
    line('same', '## Old', undefined, { level: 2 }),
    line('added', '- Fourth', 'd'),
  ];
  const ids = ['a', 'b', 'c', 'd'];
  const headingRows = mapHeadingRows(
    layOut(
      lines,
      ids.map((id) => change(id)),
    ),
  );
  expect(ids.map((id) => headingRows.get(id).map((row) => row.change))).toEqual([[], ['a'], ['a', 'b'], []]);
});

test('an entry that is no longer split by the cut does not take the key of its first half', () => {
  const lines = numbered(4, 'added', 'a');
  const [half] = layOut(
    lines.map((each, at) => ({ ...each, isCut: at >= 2 })),
    [change('a')],
  );
  const [whole] = layOut(lines, [change('a')]);
  expect([half.lines.length, whole.lines.length, half.key === whole.key]).toEqual([2, 4, false]);
});
