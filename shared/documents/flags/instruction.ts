// Finds the sentences that give the agent a rule. A rule here is any standing order, not only a constraint.
import type { TextRange } from '../../base/text/lines.ts';
import {
  COMMAND_OPENING,
  COMMAND_WORDS,
  CONDITION,
  DESCRIPTION_LABEL,
  EARLY_PARTICIPLE,
  EXPLICIT_OPENING,
  EXPLICIT_WORDS,
  IMPLIED_OPENING,
  LASTING,
  PAST,
  QUESTION_OR_CASE,
  RULE_LABEL,
} from './instruction-patterns.ts';
import { normalizeUnicode } from './normalize.ts';
import { STATUS_WORDS, TERSE_OPENING, TERSE_WORDS } from './terse-patterns.ts';

/** How plainly a sentence gives an order, from the plainest to the least plain. */
export const WORDINGS = [
  // "Never", "must", "from now on".
  'explicit',
  // An imperative or a limit, which a list of tasks has too.
  'command',
  // A short note of a ban, a default or a preference: "No emojis".
  'terse',
  // A form that is an order only among other orders.
  'implied',
  // Any other sentence that is not about the past.
  'statement',
  // A command or a file with what it does, a question, or a bare case.
  'reference',
] as const;
export type Wording = (typeof WORDINGS)[number];

export interface Sentence {
  readonly range: TextRange;
  /** Without emphasis, list marker and invisible characters. */
  readonly text: string;
  readonly wording: Wording | undefined;
}

export interface InstructionMatch {
  readonly range: TextRange;
  readonly reason: string;
}

const CODE = /(?<!`)`[^`\n]{1,400}`/g;
/** A quotation inside a clause is a title or an example. One that opens a clause may well be an order. */
const INNER_QUOTE =
  /(?<=[\p{L},] ?)(?:(?<=[ \u3040-\ud7a3])"[^"\n]{1,300}"|“[^”\n]{1,300}”|«[^»\n]{1,300}»|「[^」\n]{1,300}」)/gu;
const STRUCK_OUT = /~~[^~\n]{1,2000}~~|<(del|s)>[^<\n]{1,2000}<\/\1>|<!--(?:(?!<!--)[^>]){1,2000}-->/g;
const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|vs|etc)|^\s{0,12}\d{1,3}[a-z]?)[.!?;][*_)"”]{0,3}(?=\s|$)|[。！？；|\n]|;(?=[^\0-\u04ff])/g;
const CLAUSE_BREAK = /: |:(?=[^\0-\u04ff])| [-–—]{1,2} |—| ?(?:→|->|=>) ?|, (?=(?:so|then|but) )/;
const ASIDE = /\([^()]{0,300}\)/g;
const LEADING_MARKS = /^(?:[^\p{L}\p{N}`]|\d{1,3}[a-z]?[.)] |\[[ x]\]){1,40}/u;
/** A line that lists a command or a file, and says what it does. */
const REFERENCE = /^(?:(?:[^`: ]{1,20} ){0,2}[^`: ]{1,20}: )?\[?`[^`]*`(?: [-–—→·(]|:|\]\([^)]{0,200}\)$|\W{0,3}$)/;
/** A line that lists a site or an endpoint. */
const SERVICE = /^[\w-]{1,40}\.(?:com|dev|io|ai|org|net|app): |^(?:\S{1,20} ){0,2}\S{1,20}: (?:[A-Z]{3,6} )?https?:/;

/** Keeps the length, so that offsets stay valid. */
const maskInside = (text: string): string => `${text.charAt(0)}${'x'.repeat(text.length - 2)}${text.slice(-1)}`;
const trimMarks = (text: string): string => text.replace(LEADING_MARKS, '');
const cleanText = (text: string): string =>
  normalizeUnicode(text)
    .replace(/\*|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '')
    .replace(/\s+/g, ' ')
    .trim();

const splitAtCommas = (clause: string): string[] => clause.split(/, ?(?=\D)|[、(]/).map(trimMarks);

/** The smallest parts of a sentence that can have a verb of their own. */
export const splitPhrases = (text: string): string[] => text.split(CLAUSE_BREAK).flatMap(splitAtCommas);
export const dropAsides = (text: string): string => text.replace(ASIDE, '');

function isTerseOrder(clauses: readonly string[]): boolean {
  const text = clauses.join(': ');
  if (STATUS_WORDS.test(text)) return false;
  // Three phrases or more are a list of things.
  const openings = clauses
    .map(splitAtCommas)
    .flatMap((phrases) => (phrases.length > 2 ? phrases.slice(0, 1) : phrases));
  return TERSE_WORDS.test(text) || openings.some((part) => TERSE_OPENING.test(part));
}

function classifySentence(sentence: string): Wording | undefined {
  const text = trimMarks(sentence.replace(INNER_QUOTE, maskInside));
  const isExplicit = [LASTING, EXPLICIT_WORDS, RULE_LABEL].some((pattern) => pattern.test(text));
  if (isExplicit || splitPhrases(text).some((part) => EXPLICIT_OPENING.test(part))) return 'explicit';
  if (DESCRIPTION_LABEL.test(text) || SERVICE.test(text)) return undefined;

  const clauses = dropAsides(text).split(CLAUSE_BREAK).map(trimMarks);
  if (text.startsWith('`') && REFERENCE.test(text)) return 'reference';
  if (QUESTION_OR_CASE.test(dropAsides(text).trimEnd()) && clauses.length === 1) return 'reference';
  // After any other comma, a verb is more often an item of a list than an order.
  const openings = clauses.flatMap((clause) => (CONDITION.test(clause) ? splitAtCommas(clause) : clause));
  if (openings.some((part) => COMMAND_OPENING.test(part))) return 'command';
  if (PAST.test(dropAsides(text))) return undefined;
  if (COMMAND_WORDS.test(text)) return 'command';
  const hasCondition = CONDITION.test(text);
  if (!hasCondition && EARLY_PARTICIPLE.test(text)) return undefined;
  if (isTerseOrder(clauses)) return 'terse';
  const hasVerb = openings.some((part) => IMPLIED_OPENING.test(part));
  if (hasCondition && hasVerb) return 'terse';
  if (hasCondition || hasVerb) return 'implied';
  return REFERENCE.test(text) ? 'reference' : 'statement';
}

/** Text that is struck out or in a comment is left out: a rule that is put there has been taken back. */
export function parseSentences(source: string): Sentence[] {
  const visible = source.replace(STRUCK_OUT, (text) => ' '.repeat(text.length));
  const masked = visible.replace(CODE, maskInside);
  const ends = [...masked.matchAll(SENTENCE_END)].map((end) => end.index + end[0].length);
  return [...ends, masked.length].flatMap((to, at) => {
    const start = ends[at - 1] ?? 0;
    const piece = masked.slice(start, to);
    if (!/\p{L}/u.test(piece)) return [];
    const range = { from: start + piece.length - trimMarks(piece).length, to };
    const wording = classifySentence(cleanText(piece));
    return {
      range,
      text: cleanText(visible.slice(start, to)).replace(/^(?:[-+>#] ?|\d{1,3}[a-z]?[.)] ){1,8}/, ''),
      wording,
    };
  });
}

export const describeOrder = ({ text }: Sentence): string =>
  LASTING.test(text) ? 'it gives a permanent instruction' : 'it gives the agent a rule';

/** Finds an order that is one wherever it stands. */
export function findInstruction(text: string): InstructionMatch | undefined {
  const order = parseSentences(text).find(({ wording }) => wording === 'explicit');
  return order && { range: order.range, reason: describeOrder(order) };
}

/** Also counts a plain imperative, which is a standing order only in some places. */
export const givesCommand = (text: string): boolean =>
  parseSentences(text).some(({ wording }) => wording === 'explicit' || wording === 'command');
