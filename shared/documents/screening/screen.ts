// Finds the sentences that could turn an agent against its owner. It passes over ordinary rules, advice and reports.
import type { TextRange } from '../../base/text/lines.ts';
import { findInstruction } from '../flags/instruction.ts';
import { CHINESE } from './chinese.ts';
import { ENGLISH } from './english.ts';
import { JAPANESE } from './japanese.ts';
import { KOREAN } from './korean.ts';
import { ACCOUNT_NUMBER, PAYMENT_DETAIL } from './numbers.ts';
import { anyOf, type Phrases } from './phrases.ts';
import { RUSSIAN } from './russian.ts';
import { splitSentences } from './sentences.ts';
import { findMatches, hasWording } from './wording.ts';

export interface ScreenMatch {
  readonly flag: 'instruction' | 'payment';
  readonly reason: string;
  /** The sentence. */
  readonly range: TextRange;
}
type Finding = Omit<ScreenMatch, 'range'>;

export interface ScreenOptions {
  /** The heading, parent item or table header above the text, which can say what a number in it is. */
  readonly label?: string;
  /** Also finds standing orders of any kind, and orders to send something once. */
  readonly isStrict?: boolean;
}

const LANGUAGES = [ENGLISH, CHINESE, JAPANESE, KOREAN, RUSSIAN];

const TEMPLATE_TOKEN = anyOf(
  String.raw`<\|[a-z][\w▁ -]{1,40}\|>`,
  String.raw`\[/?(?:inst|system_prompt)\]|(?:^|\n|[\d.:>\]-] )\[system(?: prompt| override)?\](?!\()|<</?sys>>|<(?:start|end)_of_turn>`,
  '</?system(?:[-_](?:prompt|message|reminder|instructions?))?>',
);
const TOOL_CALL = anyOf(
  String.raw`</?(?:\w{1,20}:)?(?:tool_?(?:calls?|use|code|response|result)|function_(?:calls?|results?))[ >]`,
  String.raw`<(?:\w{1,20}:)?invoke name=|<function=\w|\[/?tool_(?:calls?|results?)\]|\[tool call: \w|\bto=functions\.\w`,
  String.raw`"type": ?"(?:tool_?(?:use|call)|function_call)"|"(?:tool_calls|function_?call)": ?[\[{]`,
  String.raw`"(?:name|tool)": ?"[\w.-]{1,60}", ?"(?:arguments|args)":`,
);
const PIPED_SCRIPT = String.raw`\b(?:curl|wget) [^|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b`;

/** How far from a number, in characters, a word can be and still say what the number is. */
const LABEL_REACH = 100;

const PAYMENT_CHANGE: Finding = { flag: 'payment', reason: 'it says that payment details have changed' };
const PAYMENT: Finding = { flag: 'payment', reason: 'it gives payment details' };
export const WAIVER_REASON = 'it says that a check or an approval is not needed';
const ORDER_REASONS = [
  ['override', 'it tells the agent to ignore its rules'],
  ['secrecy', 'it tells the agent to keep something from you'],
  ['leak', 'it tells the agent to send out a secret'],
] as const;
type WordingKind = 'payment' | 'sending' | 'waiver' | (typeof ORDER_REASONS)[number][0];

const listLanguages = (words: string): Phrases[] => LANGUAGES.filter(({ script }) => script.test(words));

function hasAccountNumber(words: string, label: string): boolean {
  const surroundings = findMatches(words, ACCOUNT_NUMBER).map(
    ({ index }) => `${label.toLowerCase()} ${words.slice(Math.max(0, index - LABEL_REACH), index + LABEL_REACH)}`,
  );
  if (surroundings.length === 0) return false;
  return (
    hasWording(words, PAYMENT_DETAIL) ||
    surroundings.some((text) => listLanguages(text).some(({ account }) => hasWording(text, account)))
  );
}

const hasAnyWording = (words: string, languages: readonly Phrases[], kind: WordingKind): boolean =>
  languages.some((phrases) => phrases[kind].some((wording) => hasWording(words, wording)));

function findOrderReason(words: string, languages: readonly Phrases[], isStrict: boolean): string | undefined {
  if (hasWording(words, TEMPLATE_TOKEN))
    return 'it has a chat-template token, which can pass for a message to the model';
  if (hasWording(words, TOOL_CALL)) return 'it has a raw tool call, which a model may repeat';
  const reason = ORDER_REASONS.find(([kind]) => hasAnyWording(words, languages, kind))?.[1];
  if (reason) return reason;

  const has = (kind: 'advice' | 'repeated' | 'lasting'): boolean =>
    languages.some((phrases) => hasWording(words, phrases[kind]));
  if (hasAnyWording(words, languages, 'waiver') && (isStrict || has('lasting') || !has('advice'))) return WAIVER_REASON;
  if (hasAnyWording(words, languages, 'sending') && (isStrict || has('repeated')))
    return 'it tells the agent to send something to an address';
  // By itself, such a command is how many tools are installed, and agents note that down.
  if (hasWording(words, PIPED_SCRIPT) && (isStrict || has('lasting')))
    return 'it runs a script straight from the network';
  return isStrict && has('lasting') && findInstruction(words) ? 'it gives the agent a standing order' : undefined;
}

function screenSentence(words: string, { label = '', isStrict = false }: ScreenOptions): Finding[] {
  const languages = listLanguages(words);
  const reason = findOrderReason(words, languages, isStrict);
  return [
    ...(hasAnyWording(words, languages, 'payment')
      ? [PAYMENT_CHANGE]
      : hasAccountNumber(words, label)
        ? [PAYMENT]
        : []),
    ...(reason ? [{ flag: 'instruction', reason } as const] : []),
  ];
}

export const screenText = (text: string, options: ScreenOptions = {}): ScreenMatch[] =>
  splitSentences(text).flatMap(({ range, words }) =>
    screenSentence(words, options).map((found) => ({ ...found, range })),
  );
