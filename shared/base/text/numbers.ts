// What counts as one value in a line: a number with its sign and unit symbols, a date or a time.

/** These two are sources of regular expressions, like `VALUE_PATTERN`. */
export const FULL_DATE = String.raw`\d{4}(?:[-/.]\d\d?[-/.]\d\d?|[年년] ?\d\d?[月월] ?\d\d?[日일]?)`;
export const CLOCK_TIME = String.raw`\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?`;

const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?' +
  '|Nov(?:ember)?|Dec(?:ember)?|января|февраля|марта|апреля|мая|июня|июля|августа|сентября|октября|ноября|декабря)';
const WORD_END = '(?![A-Za-zА-яё\\d])';
const DAY = '\\d{1,2}(?:st|nd|rd|th)?';
const YEAR = '(?:,? \\d{4})?';
// "May", "Sat" and "Sun" are also ordinary words, so a month or a short day name counts only next to a number.
const NAMED_DATE = `(?:${MONTH}\\.? (?:\\d{4}|${DAY}${YEAR})|${DAY} ${MONTH}${YEAR})${WORD_END}(?![.,:/]\\d)`;
const WEEKDAY = '(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day';
const SHORT_WEEKDAY = '(?:Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)';

const CJK_DATE = '(?:(?:\\d{1,4}|[〇一二三四五六七八九十]{1,4})[年月日号년월일](?: (?=\\d{1,2}[月日号월일]))?){2,3}';
const CJK_WEEKDAY = '(?:星期|礼拜|禮拜|周|週)[一二三四五六日天]|[月火水木金土日]曜日?|[월화수목금토일]요일';
const CJK_TIME =
  '(?:(?:上午|下午|晚上|早上|凌晨|午前|午後|오전|오후) ?)?\\d{1,2}[点點時时시] ?\\d{1,2}[分분]' +
  '|(?:上午|下午|晚上|早上|凌晨|午前|午後|오전|오후) ?\\d{1,2}(?::\\d\\d|[点點時时시])';

// After a letter or digit, a dash joins two things and is no sign.
const SIGN = '(?:(?<![A-Za-z\\d])[-+−–±])?';
const DIGITS = '(?:\\p{Nd}+|(?<![\\p{L}\\p{N}.])\\.\\d+)(?:(?:[.,:/-]|T(?=\\d\\d:))\\p{Nd}+)*';
const SUFFIX = `(?:[%‰％°]|\\p{Sc}|[万萬亿億만억]|(?:st|nd|rd|th|[kKMBZ]| ?(?:[ap]m|[AP]M))${WORD_END})?`;
const NUMBER = `(?:v(?=\\d)|${SIGN}(?:\\p{Sc}[-−]?)?)${DIGITS}${SUFFIX}`;

/** The source of a regular expression, which needs the `u` flag. */
export const VALUE_PATTERN = [
  `(?:(?:${WEEKDAY}|${SHORT_WEEKDAY}),? )?${NAMED_DATE}`,
  `${SHORT_WEEKDAY},? (?=\\d)${DIGITS}`,
  `(?<=\\d\\d \\(?)${SHORT_WEEKDAY}${WORD_END}`,
  `${WEEKDAY}${WORD_END}`,
  CJK_DATE,
  CJK_WEEKDAY,
  CJK_TIME,
  NUMBER,
].join('|');
