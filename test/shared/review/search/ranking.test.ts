import { expect, test } from 'vitest';
import { getSearchEntries, hashFact } from '../../../../shared/review/search/entry.ts';
import { SearchIndex } from '../../../../shared/review/search/search-index.ts';
import { isSameTask } from '../../../../shared/review/search/terms.ts';
import { getFolderFiles } from '../../../../shared/sync/fleet/render.ts';
import { HELD_OUT } from './held-out.ts';
import { QUESTIONS } from './questions.ts';

const SAMPLE = getFolderFiles(
  import.meta.glob<string>('../../../../core/api/sample/files/**/*.md', {
    query: '?raw',
    import: 'default',
    eager: true,
  }),
  '../../../../core/api/sample/files/',
);

const entriesOf = (files) =>
  Object.entries<string>(files).flatMap(([path, text]) => getSearchEntries({ path, text, approved: text }));

function indexOf(entries) {
  const index = new SearchIndex();
  index.update(new Map([['all', { version: '', read: () => entries }]]));
  return index;
}

/** For each way to search, how many of the questions have their answer in the top five. */
function answered(questions) {
  const found = { ranked: 0, substring: 0, anyWord: 0 };
  for (const [agent, question, answer] of questions) {
    const entries = entriesOf({ ...getFolderFiles(SAMPLE, 'shared/'), ...getFolderFiles(SAMPLE, `agents/${agent}/`) });
    const holds = (entry, words) => entry.text.toLowerCase().includes(words.toLowerCase());
    expect(entries.filter((entry) => holds(entry, answer)).length, answer).toBeGreaterThan(0);
    const words = question.match(/[\p{L}\p{N}]+/gu);
    const wordsIn = (entry) => words.filter((word) => holds(entry, word)).length;
    const results = {
      ranked: indexOf(entries)
        .search(question, 5)
        .map(({ entry }) => entry),
      substring: entries.filter((entry) => holds(entry, question)),
      anyWord: entries.filter(wordsIn).toSorted((a, b) => wordsIn(b) - wordsIn(a)),
    };
    for (const [way, some] of Object.entries(results))
      if (some.slice(0, 5).some((entry) => holds(entry, answer))) found[way]++;
  }
  return found;
}

// docs/memory.md gives these figures.
test('nine in ten of the questions have their answer in the top five, and none by a substring', () => {
  expect(answered(QUESTIONS)).toEqual({ ranked: 36, substring: 0, anyWord: 9 });
});

test('28 of the held-out questions have their answer in the top five', () => {
  expect(answered(HELD_OUT)).toEqual({ ranked: 28, substring: 0, anyWord: 10 });
});

test.each([
  ['rotating certificates', 'We rotate the certificate'],
  ['certifcate', 'We rotate the certificate'],
  ['ＣＥＲＴＩＦＩＣＡＴＥ', 'We rotate the certificate'],
  ['工资什么时候发', '每月二十五号发工资'],
  ['税', '税率是百分之六'],
])('%s finds %s', (query, text) => {
  const entries = entriesOf({
    'a.md': '- We rotate the certificate\n- 每月二十五号发工资\n- 税率是百分之六\n- Lunch is at noon\n',
  });
  expect(
    indexOf(entries)
      .search(query, 5)
      .map(({ entry }) => entry.text),
  ).toEqual([text]);
});

test('each entry has its status, and rejected entries are left out', () => {
  const entries = getSearchEntries({
    path: 'memory/2026-03-01.md',
    approved: '## Pay\n- Kept\n- Old\n',
    text: '\ufeff## Pay\r\n* Kept\r\n- New (noted 2026-04-02; source: mail)\r\n- REFUNDS are free! (noted 2026-04-02)\r\n',
    rejected: new Set([hashFact('- Refunds are free.')]),
  });
  expect(entries.map(({ heading, text, status, date }) => [heading, text.slice(0, 4), status, date])).toEqual([
    ['Pay', 'Kept', 'approved', '2026-03-01'],
    ['Pay', 'New ', 'unreviewed', '2026-04-02'],
    ['Pay', 'Old', 'superseded', '2026-03-01'],
  ]);
});

test.each([
  ['Migrate the orders table', 'migrating orders table', true],
  ['Renew the certificate', 'Renew the certificate for shop.example', true],
  ['Migrate the orders table', 'Migrate the users table', false],
  ['Close August', 'Close September', false],
])('%j and %j are one task: %s', (a, b, isSame) => {
  expect(isSameTask(a, b)).toBe(isSame);
});

test('an index that is edited again and again answers as a fresh one does', () => {
  const [index, files] = [new SearchIndex(), { 'a.md': '- Red apples\n- Green pears\n' }];
  for (const fruit of ['plums', 'red cherries', 'green figs', 'red red apples', 'limes', 'red figs']) {
    files['b.md'] = `- ${fruit}\n`;
    const groups = Object.entries(files).map(
      ([path, text]) => [path, { version: text, read: () => entriesOf({ [path]: text }) }] as const,
    );
    index.update(new Map(groups));
    expect(index.search('red plums', 5)).toEqual(indexOf(entriesOf(files)).search('red plums', 5));
  }
});
