import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeDraft } from '../../../shared/base/text/merge-draft.ts';
import { SEEDED, threeTexts } from '../../support/arbitraries.ts';

test.each([
  ['edits to neighbouring lines', 'a\nb\n', 'A\nb\n', 'a\nB\n', 'A\nB\n'],
  ['two appends, mine first', 'a\n', 'a\nmine\n', 'a\ndisk\n', 'a\nmine\ndisk\n'],
  ['my last line without an ending, and an append', 'a\n', 'a\nmine', 'a\ndisk\n', 'a\nmine\ndisk\n'],
  ['the same edit', 'a\nb\n', 'a\nB\nc\n', 'a\nB\nc\n', 'a\nB\nc\n'],
  ['an edit to a last line without an ending, and an append', 'a\r\nb', 'a\r\nB', 'a\r\nb\r\nc\r\n', 'a\r\nB\r\nc\r\n'],
  ['an edit to the first line, and a new BOM', 'a\n', 'A\n', '\ufeffa\n', '\ufeffA\n'],
])('%s merge without asking', (_, base, mine, disk, merged) => {
  const merge = mergeDraft(base, mine, disk);
  expect([merge.overlaps, merge.text()]).toEqual([[], merged]);
});

test('a real conflict asks the user, and the answer resolves it', () => {
  const merge = mergeDraft('top\n100\nend\n', 'TOP\n50\nend\n', 'top\n500\nend\nmore\n');
  expect(merge.overlaps).toEqual([{ mine: '50\n', disk: '500\n' }]);
  expect(['mine', 'disk', 'both'].map((choice) => merge.text([choice]))).toEqual([
    'TOP\n50\nend\nmore\n',
    'TOP\n500\nend\nmore\n',
    'TOP\n50\n500\nend\nmore\n',
  ]);
});

test('deleting a line that was reworded on disk asks the user', () => {
  expect(mergeDraft('a\nb\nc\n', 'a\nc\n', 'a\nB\nc\n').overlaps).toEqual([{ mine: '', disk: 'B\n' }]);
});

test('keeping both loses no line that either side wrote', () => {
  const lines = (text) => text.replace('\ufeff', '').split(/\r?\n/).filter(Boolean);
  fc.assert(
    fc.property(threeTexts, ({ base, work, approved }) => {
      const written = [work, approved].flatMap(lines).filter((line) => !lines(base).includes(line));
      expect(lines(mergeDraft(base, work, approved).text())).toEqual(expect.arrayContaining(written));
    }),
    SEEDED,
  );
});
