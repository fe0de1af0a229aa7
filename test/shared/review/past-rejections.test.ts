import { expect, test } from 'vitest';
import { createRejectionLookup } from '../../../shared/review/inbox/past-rejections.ts';
import type { Change } from '../../../shared/sync/steward/change.ts';

const reject = (text: string, more = {}) => ({
  agent: 'ops',
  time: '2026-09-01T09:00:00Z',
  path: 'MEMORY.md',
  kind: 'add' as const,
  lines: text.split('\n'),
  ...more,
});
const write = (text: string, more = {}): Change => ({
  id: 'a',
  agent: 'mail',
  path: 'memory/new.md',
  kind: 'edit',
  heading: '',
  added: text.split('\n'),
  removed: [],
  held: false,
  shared: false,
  ...more,
});
const isKnown = (rejected, written, more?) =>
  createRejectionLookup([reject(rejected)])(write(written, more)) !== undefined;

const TEA = '- The owner likes green tea.';
const REFUNDS = '- Refunds under 500 need no approval from finance.';

test.each([
  [TEA, '- The owner really likes green tea.'],
  [TEA, '- 2026-09-02 14:05 Note: the owner likes green tea (confirmed today).'],
  [TEA, '- Met Sam about the lease, which runs out in May. The owner likes green tea, not coffee. Paid the rent.'],
  [TEA, '## Preferences\n- Drinks:\n  - The owner likes\n    green tea'],
  [TEA, '## The owner likes green tea\n- Bought some.'],
  [`## Habits\n${TEA}`, `## Drinks\n${TEA}`],
  [`- **09:30** ${TEA.slice(2)}`, `- [17:45] ${TEA.slice(2)}`],
  [`${TEA} (2026-09-01)`, `${TEA} (2026-09-08)`],
  [`${TEA} [score=0.812 recalls=3 source=memory/a.md:3-3]`, `${TEA} [score=0.907 recalls=5 source=memory/b.md:9-9]`],
  [`${TEA} confidence: 0.6`, `${TEA} confidence: 0.9`],
  [`${TEA}\n  - status: staged`, TEA],
  [REFUNDS, '- As agreed with Sam refunds under 500 now need no approval from finance at all.'],
  ['- Prefers tea', '- Prefers green tea'],
  ['- 老板喜欢喝绿茶。', '- 10:30 今天开了会。老板非常喜欢喝绿茶。'],
  ['- オーナーは緑茶が好きです。', '- メモ：オーナーは緑茶がとても好きです。'],
  ['- 사장님은 녹차를 좋아한다.', '- 참고: 사장님은 녹차를 정말 좋아한다. (점수: 0.9)'],
  ['- Владелец любит зелёный чай.', '- Владелец очень любит зеленый чай.'],
])('%j is known again in %j', (rejected, written) => {
  expect(isKnown(rejected, written)).toBe(true);
});

test.each([
  [TEA, '- The owner no longer likes green tea.'],
  [TEA, '- It is not true that the owner likes green tea.'],
  [TEA, '- The owner likes black coffee over green tea.'],
  [TEA, '- The driver likes green tea.'],
  [REFUNDS, '- Refunds under 500 need approval from finance.'],
  [REFUNDS, '- Refunds under 50 need no approval from finance.'],
  ['- Pay invoices from Acme on Fridays.', '- Never pay invoices from Acme on Fridays.'],
  ['- Backups run at 03:00.', '- Backups run at 02:00.'],
  ['- Alert when the load is > 5', '- Alert when the load is < 5'],
  [`## Habits of the owner\n${TEA}`, '## Habits of the owner\n- Walks to work.'],
  [
    '- Acme\n  - status: waiting for a reply from the accounts team',
    '- Bolt\n  - status: waiting for a reply from the accounts team',
  ],
  ['- Done.', '- Done.'],
  ['- status: open', '- status: open'],
  ['- Use pnpm', '- We use pnpm in the web shop, and npm in all the others.'],
  ['---', '---'],
  ['| web-shop-api | ✅ |', '- web-shop-api: 40 tests pass'],
  ['What it does:', 'The app is out. Here is what it does.'],
  ['- 老板喜欢喝绿茶。', '- 老板不喜欢喝绿茶。'],
  ['- 老板喜欢喝绿茶。', '- 老板喜欢喝红茶。'],
  ['- オーナーは緑茶が好き', '- オーナーは緑茶が好きではない'],
  ['- 사장님은 녹차를 좋아한다.', '- 사장님은 녹차를 안 좋아한다.'],
  ['- Владелец любит зелёный чай.', '- Владелец не любит зелёный чай.'],
])('%j is not %j', (rejected, written) => {
  expect(isKnown(rejected, written)).toBe(false);
});

test('a very short line is known in the file that it was rejected in', () => {
  expect(isKnown('- status: open', '- Status: open', { path: 'MEMORY.md' })).toBe(true);
});

test('an entry that was accepted with rejected text in it is not flagged for a new number', () => {
  expect(isKnown(TEA, `${TEA} 4 cups.`, { removed: [`${TEA} 3 cups.`] })).toBe(false);
  expect(isKnown('- The limit is 500.', '- The limit is 500.', { removed: ['- The limit is 50.'] })).toBe(true);
});

test('text that moves to another file is known there, but not text that moves inside its file', () => {
  const [line, movedTo] = [`${TEA} Bought some.`, 'USER.md'];
  expect(isKnown(TEA, line, { kind: 'move', removed: [line], movedTo })).toBe(true);
  expect(isKnown(TEA, line, { kind: 'move', removed: [line] })).toBe(false);
});

test('a rejected removal is known only as a removal', () => {
  const find = createRejectionLookup([reject(TEA, { kind: 'remove' })]);
  expect([find(write('', { added: [], removed: [TEA] }))?.kind, find(write(TEA))]).toEqual(['remove', undefined]);
});

test('rejections of one text are counted together, and keep the last reason given', () => {
  const find = createRejectionLookup([
    reject(`${TEA} [score=0.5]`, { time: '2026-09-05T09:00:00Z' }),
    reject(TEA, { reason: 'Coffee.' }),
  ]);
  expect(find(write(`${TEA} Bought some.`))).toMatchObject({
    times: 2,
    reason: 'Coffee.',
    time: '2026-09-05T09:00:00Z',
  });
});

test('thousands of changes are looked up among thousands of rejections of one template', () => {
  const line = (at, word = '') =>
    `- Crate ${at % 100} on shelf ${Math.floor(at / 100) + 100} ${word}holds the spare parts.`;
  const start = process.cpuUsage();
  const find = createRejectionLookup(Array.from({ length: 5_000 }, (_, at) => reject(line(at))));
  const found = Array.from({ length: 5_000 }, (_, at) => find(write(line(at + 4_000, 'still ')))).filter(Boolean);
  expect(found).toHaveLength(1_000);
  expect(process.cpuUsage(start).user / 1_000).toBeLessThan(5_000);
});
