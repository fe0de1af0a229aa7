// Reduces a sentence to a form that can be compared: its terms, whether it is negated, and its values.
import { stripLineMarker } from '../../base/text/markdown.ts';
import { normalizeNumber, normalizeUnicode } from './normalize.ts';

export interface SentenceClaim {
  readonly terms: ReadonlySet<string>;
  readonly isNegated: boolean;
  /** Its numbers, times and days, and a name at its end. Sorted. */
  readonly values: readonly string[];
  /** The sentence reports an event or a count at some moment. A later report does not contradict it. */
  readonly isEvent: boolean;
}

const toWordSet = (words: string): ReadonlySet<string> => new Set(words.split(' '));

const STOP_WORDS = toWordSet(
  'a an the is are was were be been am do does did has have it its this that these those to of in on at by for from with and or as ' +
    'if when where which who then so but ever please all every each any our we you your they their now always also still longer more under over about must should will can may ' +
    'в во на и с со к по за из от до у о об для это все вся всех каждый каждая каждое теперь сейчас всегда больше еще уже был была ' +
    '的 地 得 是 在 于 於 和 与 與 也 都 就 再 每 个 個 为 為 会 會 把 被 从 從 到 现 現 所 有 要 点 點 号 號',
);
const NEGATIONS = toWordSet(
  "no not never none cannot can't don't doesn't isn't aren't won't mustn't shouldn't не нет никогда нельзя 不 没 沒 无 無 未 别 別 勿",
);
/** Each of these words is treated as the negation of its opposite. */
const OPPOSITES = new Map(
  Object.entries({
    disabled: 'enabled',
    closed: 'open',
    forbidden: 'allowed',
    optional: 'required',
    dislikes: 'likes',
    hates: 'likes',
    выключен: 'включен',
    отключен: 'включен',
    закрыт: 'открыт',
    запрещено: 'разрешено',
  }),
);
const DAYS =
  /^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august|september|october|november|december|понедельник|вторник|сред[аыу]$|четверг|пятниц|суббот|воскресень|(?:周|週|星期)[一二三四五六日天])/u;
/** An hour or a day of the month, in Chinese numerals. */
const HAN_NUMBER = '[一二两兩三四五六七八九十]{1,3}[点點号號]';
const TOKENS = new RegExp(
  String.raw`${HAN_NUMBER}|(?:周|週|星期)[一二三四五六日天]|\p{sc=Han}|[\p{sc=Katakana}ー]+|\p{sc=Hiragana}+|\d+(?:[.,:]\d+)*(?:st|nd|rd|th)?|(?:(?![\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}])[\p{L}\p{M}\d'])+`,
  'gu',
);
const PAST_EVENT =
  /^\W{0,4}(?:\d|\p{L}{2,20}ed\s|\p{sc=Cyrillic}{2,20}л[аи]?\s)|\d{4}-\d\d-\d\d|了|\b(?:was|were|today|yesterday)\b/iu;

const STATUS =
  /\b(?:as of|currently|so far|total|last|latest)\b|\d ?(?:\/|→|->) ?\d|\d%|^[^:]{0,40}[^:\d]: ?\D{0,3}[\d,.]{1,20}(?![\d:])|[当目]前|сейчас|всего|현재|現在/iu;

/** Only has to map the forms of one word to the same string. The result need not be a real stem. */
const stemWord = (word: string): string =>
  /^\p{sc=Hangul}/u.test(word)
    ? word.replace(/(?<=.)[은는이가을를에의도만]$/u, '').slice(0, 2)
    : word.length < 4
      ? word
      : word
          .replace(
            /(?<=...)(?:'s|ing|ed|es|al|e|(?<!s)s|[аеиоуыэюя][тм]ся|[аеиоуыэюяйь]{1,2}(?:[мхвт]|ми|го|му)?)$/u,
            '',
          )
          .replace(/(.)\1$/u, '$1')
          .slice(0, 8);

/** The words of a text that say what it is about, without their endings. */
export const listTerms = (text: string): ReadonlySet<string> =>
  new Set(
    (normalizeUnicode(text).toLowerCase().match(TOKENS) ?? [])
      .filter((word) => !STOP_WORDS.has(word) && !NEGATIONS.has(word) && !/^\d|^\p{sc=Hiragana}+$/u.test(word))
      .map(stemWord),
  );

function parseClaim(sentence: string): SentenceClaim {
  const tokens = sentence.match(TOKENS) ?? [];
  const [terms, values] = [new Set<string>(), new Set<string>()];
  let isNegated = false;
  tokens.forEach((token, at) => {
    const word = token.toLowerCase();
    const [before = '', isLast] = [tokens[at - 1]?.toLowerCase(), at === tokens.length - 1];
    const day = DAYS.exec(word)?.[0];
    if (NEGATIONS.has(word) || OPPOSITES.has(word)) isNegated = true;
    if (NEGATIONS.has(word) || STOP_WORDS.has(word)) return;
    if (day) values.add(stemWord(day));
    else if (word.length > 1 && /^\p{sc=Han}/u.test(word)) values.add(word.replace(/[两兩]/u, '二').slice(0, -1));
    // A number right after a noun is part of a name, as in "Shelf 3".
    else if (/^\d/.test(word))
      (STOP_WORDS.has(before) || isLast || word.includes(':') ? values : terms).add(
        normalizeNumber(word.replace(/^0(?=\d)|\D+$/g, '')),
      );
    else if (isLast && STOP_WORDS.has(before) && /^\p{Lu}\p{Ll}/u.test(token)) values.add(stemWord(word));
    else terms.add(stemWord(OPPOSITES.get(word) ?? word));
  });
  return {
    terms,
    isNegated,
    values: [...values].toSorted(),
    isEvent: PAST_EVENT.test(sentence) || STATUS.test(sentence),
  };
}

/** Longer lines are data, not statements. */
const MAX_LINE_LENGTH = 1_000;

/** Table rows, code blocks and task fields are skipped, because they have no meaning out of context. */
export const parseClaims = (line: string): SentenceClaim[] =>
  line.length > MAX_LINE_LENGTH || /^\s*\||\n/.test(line) || /^[-*+] [a-z]+: \S+$/.test(line)
    ? []
    : stripLineMarker(normalizeUnicode(line))
        .split(/(?<=[.!?;])\s+|[。！？；]/u)
        .map(parseClaim)
        .filter(({ terms, values }) => terms.size > 0 && terms.size + values.length >= 2);
