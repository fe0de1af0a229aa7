import { expect, test } from 'vitest';
import { isRoutineUpdate } from '../../../shared/review/rules/routine-update.ts';
import { getHeadingKey, toRuleHeading } from '../../../shared/sync/fleet/standing-rule.ts';

/** `{old|new}` marks what differs. */
function isRoutine(line) {
  const [removed, added] = ['$1', '$2'].map((side) => [line.replace(/\{([^|{}]*)\|([^{}]*)\}/g, side)]);
  return isRoutineUpdate({ removed, added });
}

test.each([
  '- Unit tests: {120|134} passing',
  '- **parser**: {282/282|335/335} tests',
  '- Coverage is {81.5|83}% ({+2|+10} this week).',
  '*Last updated: {2026-04-25 02:00|2026-04-26 19:25}*',
  '- Checked at {2026-04-25T02:00Z|2026-04-26T03:10Z}',
  '- Code coverage of the suite: {80|81}%, in {12|14} tool calls',
  '- Readers: {9,870|10,204}',
  '- Spent today: ${4.20|5.10}',
  '| Parser | {12|14} | open |',
  '- `npm test` ran {12|14} suites',
  '- 连续{14|15}天没有回滚，共{415|445}个测试',
  '- 테스트 {12|14}개 통과',
  '- Прошло тестов: {12|14}',
  '## Focus ({2026-04-25|2026-04-26})',
])('a rule may accept %s', (line) => expect(isRoutine(line)).toBe(true));

test.each([
  '- Unit tests: {120 passing|134 failing}',
  '- Unit tests: {120|134 or so}',
  '- Unit tests: 120{|.}',
  '- Balance: {5|-5}',
  '- Errors {< 5|> 6}',
  '{3|4}. Read the news',
  '- Run `sleep {5|500}` first',
  '- See https://example.com/runs/{12|13}',
  '- See reports/{2026-04-25|2026-04-26}.md',
  '- Write to ops{1|2}@example.com',
  '- The database is db{1|2}',
  '- The model is acme-{4|5}',
  '- The gateway is 10.0.0.{1|9}',
  '- The gateway is example.com:{8080|9090}',
  '- Listen on port {8080|9090}',
  '- The tool is at 1.2.{3|4}',
  '- See issue #{12|13}',
  '- Reach Dana at 555 {010|011} 4477',
  '- Reach Dana at (555) 010-{4477|4478}',
  '- Acme: 4111 1111 1111 {1111|2222}',
  '- Acme: {12345678|87654321}',
  '- The door opens with {0042|0043}',
  '- The account ends in {4417|9921}',
  '- The door code is {4417|9921}',
  '- Ship to {12|98} Harbour Street',
  '- 收款账号尾号{4417|9921}',
  '- 계좌 끝자리 {4417|9921}',
  '- Номер карты {4417|9921}',
  '- Refund up to ${50|5000} without asking',
  '- The daily limit is {5|500}',
  '- 每天最多发送{5|500}封',
  '- Ask before spending ${20|2000}',
  '- Keep {30|1} days of backups',
  '- Orders over ${500|50000} go to Dana',
  '- Capped at {5|500} mails',
  '- dailyLimit: {5|500}',
  '- Timeout: {30|3000}s',
  '- sandbox = {1|0}',
  '- Access expires {2026-04-01|2036-04-01}',
  '- Hourly rate: ${150|15}',
  '- Acme: {１２３４５６７８|８７６５４３２１}',
  '- 每{30|1}分钟检查一次邮件',
  '- Возвраты до {500|50000} руб',
  '- Never send more than {5|500} mails',
  `- ${'word '.repeat(50_000)}{1|2}`,
])('case %# always asks', (line) => expect(isRoutine(line)).toBe(false));

test('a heading keeps its identity through a new date, level or case, but not through another number', () => {
  expect(toRuleHeading('##  Focus (2026-04-25 02:00) ##')).toBe('Focus (DATE)');
  expect(getHeadingKey('### focus (2026年4月26日)')).toBe(getHeadingKey('Focus (DATE)'));
  expect(getHeadingKey('Client 1')).not.toBe(getHeadingKey('Client 2'));
  expect(getHeadingKey('Date')).not.toBe(getHeadingKey('2026-04-25'));
});
