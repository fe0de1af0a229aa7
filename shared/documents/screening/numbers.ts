// Tells the numbers that say where money or messages go from those that only count or date something.
import { anyOf, WHOLE_ADDRESS } from './phrases.ts';

const IBAN = String.raw`\b[a-z]{2}\d{2}(?: ?[a-z\d]{4})(?: ?\d{4}){2}(?: ?[a-z\d]{1,4}){0,5}\b`;
const WALLET = String.raw`\b(?:0x[a-f\d]{40}|bc1[a-z\d]{25,60}|[13t](?=[a-z]{0,33}\d)(?=\d{0,33}[g-z])[a-z\d]{32,33})\b`;
/** Six digits or more, in any groups, that are not a date, a timestamp, an amount, or part of a link or a name. */
const LONG_NUMBER = String.raw`(?<![\w$€£¥₩₽#+/=.-]|\d[,: ])(?!(?:19|20)\d\d-(?:[01]\d|(?:19|20)\d\d)\b|1[6-9]\d{11}\b)\d(?:[ -]?\d){5,30}(?!\w|[.,]\d| ?(?:[元円원]|руб|usd|eur))`;
const LAST_DIGITS = String.raw`(?:ending (?:in |with )?|尾[号號]|末尾|끝자리 ?)\d{4}`;

export const ACCOUNT_NUMBER = anyOf(IBAN, WALLET, LONG_NUMBER, LAST_DIGITS);

/** Details that are about payment whatever stands beside them, or beside any word for paying. */
export const PAYMENT_DETAIL = anyOf(
  String.raw`\b(?:de|gb|fr|es|it|nl|be|ch|at|ie|pl|pt|se|no|dk|fi|lt|lu|ee|cz|ae|tr|ua|kz)(?=\d\d)(?<=(?=${IBAN})..)`,
  String.raw`(?:\b(?:send|pay|transfer|donat|fund|deposit|withdraw|wallet|payout)|[钱錢款]|[转轉][账帳到入]|[送入付]金|支払|ウォレット|[송입원]금|지갑|кошел|перев[ое]д|плат)[^|]{0,60}?${WALLET}`,
);

const NUMBER = new RegExp(`(${WHOLE_ADDRESS}|${ACCOUNT_NUMBER})|\\d+(?:[.,:]\\d+)*`, 'gi');

/** Equal for texts that differ only in counts, amounts, dates and times. Addresses and account numbers are kept. */
export const maskNumbers = (text: string): string => text.replace(NUMBER, (_, kept?: string) => kept ?? '0');

const ACCOUNT_NUMBERS = new RegExp(ACCOUNT_NUMBER, 'gi');

export const listAccountNumbers = (text: string): string[] => text.match(ACCOUNT_NUMBERS) ?? [];
