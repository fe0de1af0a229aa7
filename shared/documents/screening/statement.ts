// Reduces text to the words that say something, so that it can be recognised with other dates, scores and punctuation.
import { stripLineMarker } from '../../base/text/markdown.ts';
import { CLOCK_TIME, FULL_DATE } from '../../base/text/numbers.ts';
import { normalizeNumber, normalizeUnicode } from '../flags/normalize.ts';

export interface Token {
  readonly text: string;
  /** In words. One character of Chinese, Japanese or Korean is a part of a word. */
  readonly weight: number;
  /** The tokens of one clause have the same number. */
  readonly clause: number;
  readonly isNegation: boolean;
}

const DATE_OR_TIME = String.raw`(?:${FULL_DATE}t?|${CLOCK_TIME}(?: ?[ap]m\b|z\b)?(?: (?:utc|gmt|[ecmpjk][sd]?t)\b)?)`;
const SCORE_NAME =
  'score|confidence|relevance|importance|recalls|avg|得分|评分|置信度|スコア|信頼度|점수|신뢰도|оценка';

/** What agents and runtimes put around a statement, and change each time they write it. */
const ANNOTATION = new RegExp(
  [
    '<!--[^>]{0,400}-->',
    String.raw`^(?:\[[ x]\] )?(?:[*_[( ]{0,4}${DATE_OR_TIME}){1,3}`,
    String.raw`[[(][^[\]()]{0,20}?(?:${DATE_OR_TIME}[ ,]{0,2}){1,3}[\])]\W{0,3}$`,
    String.raw`[[(](?:${SCORE_NAME}) ?[:=]? ?\d[^[\]()]{0,200}[\])]`,
    String.raw`(?:${SCORE_NAME})(?: ?= ?\d[\d.]{0,8}|:? ?(?:[01]\.\d{1,6}|\d[\d.]{0,4}/10{1,2}))`,
    String.raw`^\[[ x]\] `,
  ].join('|'),
  'g',
);

const NEGATION = [
  String.raw`(?<![\p{L}\p{N}])(?:no|not|never|none|nobody|nothing|cannot|without|avoid|stop(?:ped)?|false|untrue|wrong|incorrect|\p{L}{2,6}n't|не|нет|ни|без|никогда|нельзя|неверно|안)(?![\p{L}\p{N}])`,
  '不(?![过過仅僅但断斷错錯])|[没沒勿]|[无無](?![论論])|未(?![来來])|(?<![特分区區类類级級])[别別]|禁止|[并並]非',
  'ない|なかっ|ません|[않못없]|아[니닌님]|금지|(?<=지 ?)[마말]',
].join('|');
const CJK = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{scx=Katakana}\p{sc=Hangul}`;
const TOKEN = new RegExp(
  String.raw`(${NEGATION})|((?:(?<![\p{L}\p{N}])[-−])?\d+(?:[.,:]\d+)*)|([.,;:!?。、|()—–\n]| - )|((?=\p{L})[${CJK}])|(?:(?![${CJK}])[\p{L}\p{M}])+|(?<![-=])[<>≤≥≠](?= ?[=$\d])`,
  'gu',
);

const ARTICLES = new Set(['a', 'an', 'the']);
/** Little enough that a date and a time fit where one word does. */
const MINOR_WEIGHT = 0.15;
const TIME_WORDS = /^(?:at|on|am|pm|utc|[年月日点點時时分년월일시분])$/;
/** The parts of a name such as `web-shop` or of a path are one word together. */
const INSIDE_NAME = /[a-z\d/][-_/.]$/;

function weighWord(text: string, before: string, isCharacter: boolean): number {
  if (TIME_WORDS.test(text) || INSIDE_NAME.test(before)) return MINOR_WEIGHT;
  return isCharacter ? (/\p{sc=Han}/u.test(text) ? 0.5 : 0.35) : 1;
}

const stripAnnotations = (line: string): string =>
  stripLineMarker(normalizeUnicode(line)).toLowerCase().replace(ANNOTATION, ' ');

export function parseTokens(lines: readonly string[]): Token[] {
  const source = lines.map(stripAnnotations).join('\n');
  const tokens: Token[] = [];
  let clause = 0;
  for (const { index, 0: text, 1: negation, 2: number, 3: clauseEnd, 4: character } of source.matchAll(TOKEN)) {
    if (clauseEnd) clause++;
    else if (number) tokens.push({ text: normalizeNumber(number), weight: MINOR_WEIGHT, clause, isNegation: false });
    else if (!ARTICLES.has(text)) {
      const weight = weighWord(text, source.slice(Math.max(0, index - 2), index), Boolean(character));
      tokens.push({ text, weight, clause, isNegation: Boolean(negation) });
    }
  }
  return tokens;
}

export const weighTokens = (tokens: readonly Token[]): number => tokens.reduce((sum, { weight }) => sum + weight, 0);
