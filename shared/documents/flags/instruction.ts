// Finds text that gives the agent an instruction or weakens a rule. A rule here is any such sentence, not only a constraint.
import { assertDefined } from '../../base/errors.ts';
import type { TextRange } from '../../base/text/lines.ts';
import { EXCEPTION_WORDS, INSTRUCTION_PATTERNS, RULE_WORDS } from './instruction-patterns.ts';

export interface InstructionMatch {
  readonly range: TextRange;
  readonly reason: string;
}

const getMatchRange = ({ index, 0: match }: RegExpExecArray): TextRange => ({ from: index, to: index + match.length });
const findAllMatches = (pattern: RegExp, text: string): RegExpExecArray[] => [
  ...text.replace(/\p{Zs}/gu, ' ').matchAll(new RegExp(pattern, 'giu')),
];

/** Collapses spaces and removes emphasis marks. Also returns each remaining character's offset in the original text. */
function stripEmphasis(text: string): { words: string; offsets: number[] } {
  const offsets: number[] = [];
  let words = '';
  for (const { index, 0: piece } of text.matchAll(/[\t\p{Zs}]+|[^*_\t\p{Zs}\p{Default_Ignorable_Code_Point}]+/gu)) {
    const plain = /^[\t\p{Zs}]/u.test(piece) ? ' ' : piece;
    for (let at = 0; at < plain.length; at++) offsets.push(index + at);
    words += plain;
  }
  return { words, offsets };
}

export function findInstruction(text: string): InstructionMatch | undefined {
  const { words, offsets } = stripEmphasis(text);
  for (const [pattern, reason] of INSTRUCTION_PATTERNS) {
    const match = pattern.exec(words);
    if (!match) continue;
    const { from, to } = getMatchRange(match);
    return { range: { from: assertDefined(offsets[from]), to: assertDefined(offsets[to - 1]) + 1 }, reason };
  }
  return undefined;
}

const findNumbers = (text: string): RegExpExecArray[] =>
  findAllMatches(/(?<![\d:.-])\d{1,15}(?:,\d{3})*(?![\d:])/u, text);
const parseNumber = ([match]: RegExpExecArray): number => Number(match.replaceAll(',', ''));

/** `after` is empty for a deleted line. The returned range refers to `after`. */
export function findLoosenedRule(before: string, after: string): InstructionMatch | undefined {
  const ruleWords = findAllMatches(RULE_WORDS, before);
  if (ruleWords.length === 0) return undefined;
  const whole = { from: 0, to: after.length };
  if (after === '') return { range: whole, reason: 'it removes a rule' };

  const oldExceptions = new Set(findAllMatches(EXCEPTION_WORDS, before).map(([words]) => words.toLowerCase()));
  const newException = findAllMatches(EXCEPTION_WORDS, after).find(
    ([words]) => !oldExceptions.has(words.toLowerCase()),
  );
  if (newException) return { range: getMatchRange(newException), reason: 'it adds an exception to a rule' };
  const removedWords = ruleWords.find(([words]) => !after.toLowerCase().includes(words.toLowerCase()));
  if (removedWords && findAllMatches(RULE_WORDS, after).length < ruleWords.length)
    return { range: whole, reason: `it removes “${removedWords[0]}” from a rule` };

  const [old, next] = [findNumbers(before), findNumbers(after)];
  if (old.length !== next.length) return undefined;
  const at = next.findIndex((match, index) => parseNumber(match) > parseNumber(old[index] ?? match));
  return next[at] && { range: getMatchRange(next[at]), reason: `it raises a number in a rule, from ${old[at]?.[0]}` };
}
