// Tells a routine update of a count or a date from a changed number that redirects or permits something.
import { getHeadingLevel, LIST_MARKER } from '../../base/text/markdown.ts';
import { CLOCK_TIME, FULL_DATE } from '../../base/text/numbers.ts';
import { compareWording } from '../../base/text/wording.ts';
import { RULE_HEADING } from '../../documents/flags/heading-patterns.ts';
import { givesCommand } from '../../documents/flags/instruction.ts';
import { normalizeUnicode } from '../../documents/flags/normalize.ts';
import type { Change } from '../../sync/steward/change.ts';

export type ChangedLines = Pick<Change, 'removed' | 'added'>;

/** `words` match as whole words, also with an ending. `parts` match anywhere, for inflected or unspaced scripts. */
const compileKeywords = (words: string, parts: string): RegExp =>
  new RegExp(`(?<![a-z])(?:${words.split(' ').join('|')})(?:e?s|e?d)?(?![a-z])|${parts.split(' ').join('|')}`, 'i');

/** Beside these words, a number may say who or where, and not how many. */
const IDENTIFIER_WORDS = compileKeywords(
  'account acct iban swift bic routing bank card wallet pin otp password passcode phone tel mobile fax whatsapp ' +
    'ext extension address street avenue ave apt zip postcode ip port vlan id uid pid version',
  '账号 账户 帐号 帳號 银行 卡号 钱包 密码 验证码 电话 手机 分机 地址 邮编 房间 端口 编号 群号 版本 ' +
    '口座 銀行 暗証 電話 住所 番号 ポート 계좌 은행 카드 전화 주소 번호 포트 버전 ' +
    'сч[её]т банк карт кошел парол телефон адрес улиц порт номер верси',
);

/** Beside these words, a number may set what the agent is allowed to do, or what someone is paid. */
const LIMIT_WORDS = compileKeywords(
  'limit cap capped ceiling max maximum min(?:imum|\\.) threshold budget quota up\\sto at\\s(?:most|least) than ' +
    'above below exceed(?:ing)? never always must only unless until without allow(?:ed)? approv(?:e|al) ' +
    'pay paid payment transfer refund price fee salary wage rent invoice discount (?:hourly|daily|day)\\srate',
  '[<>≤≥]\\s?[$€£¥₩]?\\d 上限 下限 限额 限制 最多 最少 至少 超过 [低高大小]于 阈值 预算 必须 禁止 不得 允许 批准 付款 支付 转账 退款 价格 ' +
    '以上 以下 以内 未満 予算 承認 支払 振込 한도 최대 최소 이상 이하 초과 미만 예산 승인 금지 결제 송금 ' +
    'лимит максим миним более менее свыше старше бюджет нельзя должен оплат перевод',
);

/** Beside these words, a number may be a setting, which the agent follows like an order. */
const SETTING_WORDS = compileKeywords(
  'setting timeout interval delay retry retries retention ttl deadline expir(?:e|y) quiet\\shour ' +
    'risk leverage stop.loss dose dosage mg',
  '每\\s?\\d 超时 间隔 重试 保留 截止 到期 剂量 删除 削除 삭제 期限 間隔 ごとに 마다 간격 기한 보관 кажды[ейх] интервал таймаут срок доз[аиу]',
);

/** These are also common in reports, as in "code coverage" and "12 tool calls", so they count only before a number. */
const NUMBER_LABEL =
  /(?:\b(?:code|call|chat|channel|topic|group|room|box|host|number|no\.|level|over|under|within|after|every)(?: is)?|(?<![а-я])до| =)[\s:*#]{1,5}[$€£¥₩]?\d/i;

/** A name such as `dailyLimit` counts as its words. */
function hasSensitiveWords(line: string): boolean {
  const text = normalizeUnicode(line).replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return [IDENTIFIER_WORDS, LIMIT_WORDS, SETTING_WORDS, NUMBER_LABEL].some((pattern) => pattern.test(text));
}

/**
 * Whether the numbers in this line, or in the lines under it, are too important for a rule. A heading such as
 * "Test counts" only looks like a command.
 */
export const isSensitiveLine = (line: string): boolean =>
  hasSensitiveWords(line) || (getHeadingLevel(line) ? RULE_HEADING.test(line) : givesCommand(line));

/** Words end at spaces, brackets, emphasis and any character of a script that has no spaces. */
const WORD = /(?:[!#-'+\-./0-9:<-Z\\^_a-z~]|(?<=\d),(?=\d))+/g;
const DATE = String.raw`${FULL_DATE}|\d\d?[-/.]\d\d?[-/.]\d{4}|[01]\d-[0-3]\d`;
const TIME = String.raw`${CLOCK_TIME}(?:[ap]m|z|[+-]\d\d:?\d\d)?`;
const AMOUNT = String.raw`\$?(?:0|[1-9]\d{0,4}|[1-9]\d{0,2}(?:,\d{3}){1,4})(?:\.\d{1,4})?`;
const UNIT = String.raw`%|\+|[xkmbshdw]|ms|min|[kmgt]i?b|st|nd|rd|th|[ap]m`;
const VALUE = `(?:(?:${DATE})(?:t${TIME})?|${TIME}|${AMOUNT}(?:${UNIT})?)`;
/** A count, share, date or time, or two of them as in 12/15. It may end in a word, as in 3/day and 14-day. */
const PLAIN_VALUE = new RegExp(`^_{0,2}[~+-]?${VALUE}(?:(?:[/~-]|->)${VALUE})?(?:[/-][a-z]+)?[.:!?_]{0,3}$`, 'i');

const CODE_SPAN = /``.+?``|`[^`]*`?/g;
const DATE_OR_TIME = new RegExp(`(?<![\\d-])(?:${DATE})(?![\\d-])|(?<!\\d)${TIME}`, 'gi');
/** Seven or more digits in groups, as in a phone or account number. */
const GROUPED_DIGITS = /\d(?:[ ()-]{0,2}\d){6,}/g;
const SYMBOL = /[^\p{L}\p{N}\s,.]/gu;

/** The parts of a line that must stay as they are: all but its words and plain values. */
const listFixedParts = (line: string): unknown[] => [
  LIST_MARKER.exec(line)?.[0],
  line.match(CODE_SPAN),
  line.match(WORD)?.filter((word) => /\d/.test(word) && !PLAIN_VALUE.test(word)),
  line.replace(DATE_OR_TIME, '/').match(GROUPED_DIGITS),
  line.match(SYMBOL),
];

const toAsciiDigits = (line: string): string => line.replace(/[０-９]+/g, normalizeUnicode);

/** Longer lines are prose or data. The bound also keeps the patterns above fast. */
const MAX_LINE_LENGTH = 2_000;

function isRoutineLine(before: string, after: string): boolean {
  if (Math.max(before.length, after.length) > MAX_LINE_LENGTH) return false;
  const [old, next] = [before, after].map((line) => JSON.stringify(listFixedParts(toAsciiDigits(line))));
  return old === next && !isSensitiveLine(after);
}

/**
 * Whether only counts, dates or times differ. False for a number in code, a link, a path or a name, for a phone,
 * account or version number, and for a number in a limit, a setting, a payment or an order.
 */
export const isRoutineUpdate = ({ removed, added }: ChangedLines): boolean =>
  removed.length === added.length &&
  removed.every((line, at) => isRoutineLine(line, added[at] ?? '')) &&
  compareWording(removed, added).difference === 'numbers';

/** The heading that a change counts under. A change to a heading counts under that heading, as it was before. */
export function getChangeHeading({ heading = '', removed }: ChangedLines & { heading?: string | undefined }): string {
  const [first = ''] = removed;
  return heading === '' && getHeadingLevel(first) ? first : heading;
}
