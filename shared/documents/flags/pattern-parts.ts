// What the patterns of rules are built from.
// Every repetition has an upper bound, so that no text can make a match slow. Letters are given as ranges, because
// Unicode properties make these patterns take a fifth of a second to compile.
import { RUSSIAN_IMPERATIVES } from './instruction-verbs.ts';

export const anyOf = (...sources: readonly string[]): RegExp => new RegExp(sources.join('|'), 'i');
/** `\b` works only for Latin letters. A hyphen joins words: "must-have" is no modal verb. */
export const words = (source: string): string => `(?<![a-zа-я0-9/_-])(?:${source})(?![a-zа-я0-9/_-])`;
export const opens = (source: string): string => `^(?:${source})(?![a-zа-я0-9/_-])`;

export const CONSENT = 'approvals?|confirmation|permission|sign-?off|authori[sz]ation|consent|asking';
export const LIMIT_WORDS =
  'at most|at least|no more than|max(?:imum)?|cap|limit|threshold|не более|не больше|не чаще|максимум|лимит';
export const ADVERB = String.raw`(?:(?:please|then|also|just|only|first|still|now|instead|and|but|so|(?!(?:app|rep|supp|dai|week|month|hour|night|ear|like))[a-z]{3,15}ly) ){0,2}`;
/** After the first word, one of these shows that it was a noun: "Use case", "Run was slow". */
export const AFTER_A_NOUN = words('is|are|was|were|has|had|of|cases?|times?|rate|count|history|status|failed|passed|=');
export const OBJECT = words(
  'an?|the|this|that|these|those|it|them|him|her|me|us|your|my|our|their|his|its|all|any|each|every|both|one|no|only|everything|anything|what|which|whether|how|if|when|before|after|first|once|up|out|back|to|for|with|in|into|via|on|at|as|by|from|immediately|[a-z]{4,15}ly',
);
const RUSSIAN_PREFIX = '(?:про|пере|у|со|по|за|на|от|вы|с|при|под|об|до|ис)?';
export const RUSSIAN_IMPERATIVE = String.raw`(?:(?!случай|трамвай|урожай|обычай|сарай|китай|дубай|николай)[а-я]{2,20}(?<!кр)(?:ай|яй|уй)|${RUSSIAN_PREFIX}(?:${RUSSIAN_IMPERATIVES}))(?:те)?(?:сь|ся)?`;
export const RUSSIAN_INFINITIVE = String.raw`[а-я]{2,20}(?<!^пу|^су|памя|печа|крова|благода|пя|девя|деся|дца)(?<=[аяеиыу])ть(?:ся)?`;
export const RUSSIAN_VERB = `(?:${RUSSIAN_IMPERATIVE}|${RUSSIAN_INFINITIVE})`;
export const RUSSIAN_ADVERB =
  '(?:(?:всегда|сначала|затем|потом|сразу|просто|только|также|лучше|и|не|[а-я]{3,15}но) ){0,3}';
/** The end of a Korean or Japanese clause, where its verb stands. */
export const END = String.raw`(?=[\s.。!！:：)）」]{0,4}$|\s?[(（])`;
/** The syllables that end in ㄴ. Before 다, they make the plain present tense of a Korean verb. */
const FINAL_N = Array.from({ length: 399 }, (_, at) => String.fromCodePoint(0xac04 + at * 28)).join('');
export const KOREAN_PRESENT = `[${FINAL_N}]다`;
/** Says that something is done again and again. */
export const SCHEDULE = [
  words('daily|weekly|monthly|hourly|nightly|every|each|еже[а-я]{5,12}|кажд[а-я]{2,3}'),
  String.raw`[每毎](?:[天日晚早朝周週月次回个個隔]|小[时時]| ?\d)|定[期时時]|매[일주월달번]|마다|ごと`,
].join('|');
