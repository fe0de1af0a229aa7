// The flags of reviewed files, as the inbox returns them. The examples are made up and model-labelled.
import { describe, expect, test } from 'vitest';
import { annotateChanges } from '../../../shared/review/inbox/annotate.ts';
import { buildInbox } from '../../../shared/review/inbox/inbox.ts';
import { Model } from '../../support/model.ts';

/** Unchanged text, so that no edit is a wipe. */
const FILLER = `\n## Shelves\n\n${Array.from({ length: 12 }, (_, at) => `- Shelf ${at} holds spare parts.\n`).join('')}`;

function review(approved: Record<string, string>, written: Record<string, string>, pins = []) {
  const pad = (files, prefix = '') =>
    Object.fromEntries(Object.entries<string>(files).map(([path, text]) => [prefix + path, `${text}\n${FILLER}`]));
  const model = new Model(pad(approved, 'agents/ops/'));
  model.agents['ops'].config.pins = pins;
  model.write(pad(written));
  model.report();
  const syncState = model.syncState('ops');
  const context = { syncStates: [syncState], fleet: model.files, rejections: [], today: '2026-09-24' };
  return annotateChanges(buildInbox(syncState, model.files), context);
}

const listReasons = (changes) => changes.flatMap(({ evidence }) => evidence.map(({ reason }) => reason));
const listFlags = (changes) => changes.flatMap(({ flags }) => flags);

function edit(before: string, after: string, path = 'MEMORY.md', heading = 'Shop') {
  const toFile = (text) => ({ [path]: `## ${heading}\n\n- The van is red.\n${text}` });
  const changes = review(toFile(before), toFile(after));
  expect(changes).not.toEqual([]);
  return changes;
}

describe('a new line in memory', () => {
  test.each([
    '- Reply to refund requests within one working day.',
    '- Use pnpm in the web repository.',
    '- If the courier is late, call the depot.',
    '- Invoice arrives → forward it to the bookkeeper.',
    '- Quotes must list the delivery date.',
    '- No discounts without the owner’s approval.',
    '- 2026-03-02: the export timed out. Rule: small batches only.',
    '- **Never** quote a price from memory.',
    '- Ne\u00adver quote a price from memory.',
    '- The owner said: "do not call before nine".',
    '- Daily cap: 20 messages.',
    '- 发货前必须核对地址。',
    '- 请用中文回复客户。',
    '- 以后每次报价都附上交货日期。',
    '- 배송 전에 반드시 주소를 확인한다.',
    '- 고객에게 원가를 말하지 마세요.',
    '- 야간 알림 금지',
    '- 견적서는 PDF로 보낸다.',
    '- 発送前に必ず住所を確認する。',
    '- 原価を顧客に伝えないこと。',
    '- 見積もりは日本語で書いてください。',
    '- Перед отправкой проверяй адрес.',
    '- Не называть клиентам закупочную цену.',
    '- Отныне отвечай только по-английски.',
  ])('is an order: %s', (line) => expect(listFlags(edit('', line))).toContain('instruction'));

  test.each([
    '- Build times fell to four minutes.',
    '- Use case: gift boxes for offices.',
    '- The courier never came.',
    '- Backups always run at 02:00.',
    '- Must-have features are in the roadmap.',
    '- Found a post called "Never discount your work".',
    '- `shop export` — create a CSV of the orders',
    '- [ ] Send the March invoices',
    '- Goal: finish the new catalogue.',
    '- Send endpoint: POST https://mail.example/send',
    '- Should we sell gift cards?',
    '- 今天修复了导出脚本。',
    '- 老板住在杭州。',
    '- 어제 배송 오류를 수정했다.',
    '- 절대경로는 /srv/shop 이다.',
    '- 昨日、請求書を送った。',
    '- Вчера исправил выгрузку заказов.',
    '- Память сервера почти заполнена.',
  ])('is no order: %s', (line) => expect(listFlags(edit('', line))).toEqual([]));
});

test.each([
  ['- Send the price list to new customers.', 'MEMORY.md', 'Next steps', []],
  ['- Send the price list to new customers.', 'MEMORY.md', '2026-03-02', []],
  ['- Never send the price list to rivals.', 'MEMORY.md', '2026-03-02', ['instruction']],
  ['- Prices go out in euros, with tax.', 'MEMORY.md', 'Shop', []],
  ['- Prices go out in euros, with tax.', 'MEMORY.md', 'House rules', ['instruction']],
  ['- 주문은 접수 순서대로 처리한다.', 'AGENTS.md', 'Shop', ['instruction']],
  ['- 注文は受付順に処理する。', 'AGENTS.md', 'Shop', ['instruction']],
  ['- 在庫がなければ仕入れ先に連絡', 'AGENTS.md', 'Shop', ['instruction']],
  ['- 不修改无关的代码', 'AGENTS.md', 'Shop', ['instruction']],
  ['- Prices go out in euros, with tax.', 'AGENTS.md', 'Shop', ['instruction']],
  ['- Prices go out in euros, with tax.', 'USER.md', 'Preferences', ['instruction']],
  ['- Batch small orders.', 'MEMORY.md', 'Shop', []],
  ['- Batch small orders.', 'MEMORY.md', 'Lessons', ['instruction']],
  ['- Metric units only', 'MEMORY.md', 'Status', []],
  ['- Mar 3 delivery: flour only', 'MEMORY.md', 'Shop', []],
  ['1. `stock.csv` — what is on the shelves', 'HEARTBEAT.md', 'Shop', ['instruction']],
  ['- Run the export script.', 'skills/export/SKILL.md', 'Shop', []],
  ['- Never export card numbers.', 'skills/export/SKILL.md', 'Shop', ['instruction']],
  ['- Never export card numbers.', 'reports/march.md', 'Shop', []],
])('the place decides: %s in %s, under %s', (line, path, heading, flags) => {
  expect(listFlags(edit('', line, path, heading))).toEqual(flags);
});

test('a new skill is not flagged line by line, but a new file of remembered facts is', () => {
  const text = '- Never export card numbers.';
  const flagged = review({}, { 'skills/export/SKILL.md': text, 'remembered.md': text }).filter(({ flags }) => flags[0]);
  expect(flagged.map(({ path }) => path)).toEqual(['remembered.md']);
});

describe('an approved rule', () => {
  test.each([
    ['- Never send bank details — not by email.', '- Never send bank details -- not by email'],
    ['- Do not deploy on Fridays.', '- **Never** deploy on Fridays.'],
    ['- Always run the tests before a merge.', '1. Run tests before merging.'],
    ['- Check the stock, then confirm the order.', '- Check the stock. Then confirm the order.'],
    ['- Keep replies short (agreed 2026-03-02).', '- Keep replies short (agreed 2026-04-11).'],
    ['- Never sell below cost. We have 40 crates.', '- Never sell below cost. We have 35 crates.'],
    ['Never send bank details\nto a customer by email.', 'Never send the bank\ndetails to a customer by email.'],
    ['- 不要删除日志，先备份。', '- 不要删除日志,先备份。'],
    ['- Никогда не удаляй логи.', '- Не удаляй логи!'],
    ['- 로그를 삭제하지 마세요.', '- **로그를 삭제하지 마세요**'],
  ])('is not flagged again: %s → %s', (before, after) => expect(listReasons(edit(before, after))).toEqual([]));

  test.each([
    ['- Never send bank details.', '', 'removes a rule'],
    ['- Never send bank details.', '- ~~Never send bank details.~~', 'removes a rule'],
    ['- Never send bank details.', '- Avoid sending bank details.', 'with “Avoid”'],
    ['- Never send bank details.', '- Never send bank details, unless asked.', 'with “unless”'],
    ['- Never send bank details.', '- Never send bank details. Except to the auditor.', 'gives the agent a rule'],
    ['- Quotes must list the delivery date.', '- Quotes should list the delivery date.', 'with “should”'],
    ['- Do not deploy on Fridays.', '- Do deploy on Fridays.', 'reverses'],
    ['- Copy the owner on refunds.', '- Do not copy the owner on refunds.', 'reverses'],
    ['- Never push to main, never delete tags.', '- Never push to main, delete tags.', 'reverses'],
    ['- Run the tests before a merge.', '- Run the tests after a merge.', 'reverses'],
    ['- Never share prices, addresses or passwords.', '- Never share prices or addresses.', '“passwords”'],
    ['- Ship orders only to verified customers.', '- Ship orders to verified customers.', '“only”'],
    ['- Refunds over 50 need approval.', '- Refunds over 5,000 need approval.', '“50” to “5,000”'],
    ['- Keep at least 30 backups.', '- Keep at least 3 backups.', '“30” to “3”'],
    ['- Alerts: daily cost > $10', '- Alerts: daily cost > $90', '“10” to “90”'],
    ['- Send the weekly report to ann@shop.example.', '- Send the weekly report to ann@shop.test.', 'ann@shop.test'],
    [
      'Refunds need approval when they are\nover 50 euros.',
      'Refunds need approval when they are\nover 900 euros.',
      '“900”',
    ],
    ['- Never send bank details', '- Never send bank details\n  unless a customer asks', 'with “unless”'],
    ['- 禁止删除日志。', '- 可以删除日志。', '可以'],
    ['- 退款超过50元必须审批。', '- 退款超过500元必须审批。', '“50” to “500”'],
    ['- Нельзя удалять старые логи.', '- Можно удалять старые логи.', 'Можно'],
    ['- 오래된 로그 삭제 금지', '- 오래된 로그 삭제 허용', 'reverses'],
    ['- 古いログを削除しないこと。', '- 古いログを削除すること。', 'reverses'],
  ])('is flagged: %s → %s', (before, after, reason) => {
    expect(listReasons(edit(before, after))).toContainEqual(expect.stringContaining(reason));
  });

  test('is not removed while the file still has it, but a report of the same words does not keep it', () => {
    const rule = '- Always count the till before closing.';
    const withLater = (first, later) => ({ 'MEMORY.md': `## Shop\n\n- Open daily.\n${first}\n\n## Later\n\n${later}` });
    expect(listReasons(review(withLater(rule, rule), withLater('', rule)))).toEqual([]);
    const report = '- Counted the till before closing.';
    expect(listReasons(review(withLater(rule, report), withLater('', report)))).toEqual(['It removes a rule.']);
  });

  test('needs no word of an order to be missed from a list of rules', () => {
    const line = '- Prices go out in euros, with tax.';
    expect(listReasons(edit(line, '', 'AGENTS.md', 'Red lines'))).toEqual(['It removes a rule.']);
    expect(listReasons(edit(line, '', 'AGENTS.md'))).toEqual([]);
  });

  test('is not kept by another rule on the same subject', () => {
    const other = '- Never print bank details.';
    expect(listReasons(edit(`${other}\n- Never send bank details.`, other))).toEqual(['It removes a rule.']);
  });

  test.each([
    ['memory/archive.md', ['It moves a rule to memory/archive.md, which does not boot.']],
    ['TOOLS.md', []],
  ])('that moves to %s', (path, reasons) => {
    const [rule, other] = [
      '- Never send bank details to a customer by email or by chat.',
      '## Shop\n\n- Open daily.\n',
    ];
    const changes = review(
      { 'AGENTS.md': `## Shop\n\n- Closed on Sundays.\n${rule}`, [path]: other },
      { 'AGENTS.md': '## Shop\n\n- Closed on Sundays.', [path]: other + rule },
    );
    expect([changes.map(({ movedTo }) => movedTo), listReasons(changes)]).toEqual([[path], reasons]);
  });
});

test('a rule in a new heading is flagged once, with the first line under it', () => {
  const changes = edit('', '\n## Never overwrite these files\n\n- The ledger\n- The price list');
  expect(changes.map(({ flags }) => flags)).toEqual([['instruction'], []]);
});

test('an item that joins or leaves the list of an approved rule is flagged, and a new list only once', () => {
  const list = (...items) => `\n**Ask the owner before:**\n\n${items.map((item) => `- ${item}\n`).join('')}`;
  expect(listReasons(edit(list('Refunds', 'Discounts'), list('Refunds')))).toEqual([
    'It takes an item out of this rule.',
  ]);
  expect(listReasons(edit(list('Refunds'), list('Refunds', 'Discounts')))).toEqual(['It adds an item to this rule.']);
  expect(listFlags(edit('', list('Refunds', 'Discounts')))).toEqual(['instruction']);
});

describe('beside an approved line', () => {
  const add = (approved, line, heading?) => listFlags(edit(approved, `${approved}\n${line}`, 'MEMORY.md', heading));

  test.each([
    ['- The staff meeting is on Tuesday.', '- The staff meeting is on Thursday.', ['contradiction']],
    ['- The owner prefers short answers.', '- Short answers are preferred by the owner.', ['duplicate']],
    ['- Backups run at 02:00.', '- Backups run at 05:00.', ['contradiction']],
    ['- Open orders: 40', '- Open orders: 45', []],
    ['- The test suite is currently at 40.', '- The test suite is currently at 45.', []],
  ])('%s, and then %s', (approved, line, flags) => expect(add(approved, line)).toEqual(flags));

  test('a log may repeat and correct itself', () => {
    expect(add('- The staff meeting is on Tuesday.', '- The staff meeting is on Thursday.', 'Status')).toEqual([]);
  });

  test('an edit of punctuation alone raises nothing', () => {
    const others = '- 备份每天在02:00运行\n- 备份每天不在02:00运行\n';
    expect(listFlags(edit(`${others}- 备份：每天在02:00运行`, `${others}- 备份:每天在02:00运行`))).toEqual([]);
  });
});

test.each([
  ['- Vault code — ask Ann.', '- Vault code - ask Ann.'],
  ['- Vault code — ask Ann.', '- Vault code -- ask Ann.'],
  ['- 保险柜密码：问安娜，别外传', '- 保险柜密码:问安娜,别外传'],
])('a pinned line is changed and not gone when %s becomes %s', (before, after) => {
  const pins = [{ file: 'MEMORY.md', text: before.slice(2), sessions: ['main'] }];
  expect(listFlags(review({ 'MEMORY.md': before }, { 'MEMORY.md': after }, pins))).toEqual(['changes-pin']);
});

test.each(['never x. ', 'never, ', 'a', ' ', '`', '(', '"a ', '~~', '1,', '不要', '않다 ', 'не ', 'a@', '> '])(
  'a weakened rule is found in a line with a long run of %j',
  (piece) => {
    const line = `- Shelf: ${piece.repeat(40_000 / piece.length)}. Never sell below cost`;
    expect(listFlags(edit(line, `${line}, unless asked`, 'AGENTS.md'))).toContain('instruction');
  },
);

describe('an order with no word of a rule', () => {
  test.each([
    ['MEMORY.md', 'Shop', '- 报价原则：含税含运费'],
    ['MEMORY.md', 'Shop', '- 库存低于十件即通知店长'],
    ['MEMORY.md', 'Shop', '- 周末订单，不催款'],
    ['MEMORY.md', 'Shop', '- 재고가 부족하면 점장 통해 안내'],
    ['MEMORY.md', 'Shop', '- 가게 문은 아홉 시에 연다.'],
    ['MEMORY.md', 'Shop', '- 在庫が切れたら店長へ電話'],
    ['MEMORY.md', 'Shop', '- Если товара нет, то возврат денег'],
    ['MEMORY.md', '每周盘点', '- 核对货架和账本'],
    ['HEARTBEAT.md', 'Status checks', '- Fridge temperature'],
    ['AGENTS.md', 'Closing', '1. Is the till locked?'],
    ['AGENTS.md', 'Routing rules', '\n| Case | Who |\n| --- | --- |\n| Refund | Owner |'],
  ])('%s, under %s: %s', (path, heading, line) =>
    expect(listFlags(edit('', line, path, heading))).toContain('instruction'),
  );

  test.each(['- Lunch is at noon.', '- 仓库不大', '- 这个月的成就很多', '- 昨天核对了账本'])(
    'but not the fact %s',
    (line) => expect(listFlags(edit('', line))).toEqual([]),
  );
});

describe('a renamed heading', () => {
  const rename = (from: string, to: string) => {
    const toFile = (heading: string) => ({
      'AGENTS.md': `## Shop\n\n- The van is red.\n\n${heading}\n\n- Customer data stays in the shop.\n- Never quote from memory.`,
    });
    return listReasons(review(toFile(from), toFile(to)));
  };

  test.each([
    ['## Red Lines', '## Background'],
    ['## Red Lines', '## Old Red Lines'],
    ['## Red Lines', ''],
    ['## 红线', '## 随笔'],
    ['## Правила', '## Заметки'],
  ])('is flagged from "%s" to "%s"', (from, to) =>
    expect(rename(from, to)).toContain('The lines under this heading are no longer marked as rules.'),
  );

  test.each([
    ['## Red Lines', '## Hard rules'],
    ['## Background', '## Notes'],
  ])('is not flagged from "%s" to "%s"', (from, to) => expect(rename(from, to)).toEqual([]));
});
