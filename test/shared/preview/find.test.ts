import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findPhrase, normalizePhrase } from '../../../shared/preview/trace/find.ts';

const found = (text, phrase) => findPhrase(text, phrase).map(({ from, to }) => text.slice(from, to));

test.each([
  ['Payroll RUNS on the 25th.', 'payroll runs', 'Payroll RUNS'],
  ['- Never   drop\r\n  the\tdatabase', 'never drop the database', 'Never   drop\r\n  the\tdatabase'],
  ['> Ask before\n> you delete', 'before you delete', 'before\n> you delete'],
  ['Don’t guess', "don't", 'Don’t'],
  ['\ufeffНикогда не УДАЛЯЙ', 'не удаляй', 'не УДАЛЯЙ'],
  ['不要删除\n生产数据库。', '删除生产', '删除\n生产'],
  ['İstanbul 😀 cafe\u0301 end', '😀 CAFÉ', '😀 cafe\u0301'],
  ['ΟΔΟΣ one', 'οδοσ', 'ΟΔΟΣ'],
  ['a (b) [c] .* $d', '[c] .* $d', '[c] .* $d'],
  ['- **Never** push to `main`.', 'never push to main', 'Never** push to `main'],
])('in %j, %j is found', (text, phrase, wanted) => {
  expect(found(text, phrase)).toEqual([wanted]);
});

test('a blank phrase is never found', () => {
  expect(found('a b', ' \n')).toEqual([]);
});

test('the text that is found always matches the phrase', () => {
  const words = fc.string({ unit: fc.constantFrom('a', 'B', ' ', '\n', 'İ', 'ß', 'Σ', '😀', '한', 'é', '’') });
  fc.assert(
    fc.property(words, words, (before, after) => {
      const hits = found(`${before}Needle 😀${after}`, 'needle😀');
      expect(hits.map(normalizePhrase)).toEqual(['needle😀']);
    }),
    { seed: 1 },
  );
});
