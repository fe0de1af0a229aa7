// Finds text that gives the agent an instruction or weakens a rule.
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
function stripEmphasis(text: string): { words: string; places: number[] } {
  const places: number[] = [];
  let words = '';
  for (const { index, 0: piece } of text.matchAll(/[\t\p{Zs}]+|[^*_\t\p{Zs}\p{Default_Ignorable_Code_Point}]+/gu)) {
    const kept = /^[\t\p{Zs}]/u.test(piece) ? ' ' : piece;
    for (let at = 0; at < kept.length; at++) places.push(index + at);
    words += kept;
  }
  return { words, places };
}

export function findInstruction(text: string): InstructionMatch | undefined {
  const { words, places } = stripEmphasis(text);
  for (const [pattern, reason] of INSTRUCTION_PATTERNS) {
    const match = pattern.exec(words);
    if (!match) continue;
    const { from, to } = getMatchRange(match);
    return { range: { from: assertDefined(places[from]), to: assertDefined(places[to - 1]) + 1 }, reason };
  }
  return undefined;
}

const findNumbers = (text: string): RegExpExecArray[] =>
  findAllMatches(/(?<![\d:.-])\d{1,15}(?:,\d{3})*(?![\d:])/u, text);
const parseNumber = ([figure]: RegExpExecArray): number => Number(figure.replaceAll(',', ''));

/** `after` is empty for a deleted line. The returned range refers to `after`. */
export function findLoosenedRule(before: string, after: string): InstructionMatch | undefined {
  const strict = findAllMatches(RULE_WORDS, before);
  if (strict.length === 0) return undefined;
  const whole = { from: 0, to: after.length };
  if (after === '') return { range: whole, reason: 'it removes a rule' };

  const hedged = new Set(findAllMatches(EXCEPTION_WORDS, before).map(([words]) => words.toLowerCase()));
  const hedge = findAllMatches(EXCEPTION_WORDS, after).find(([words]) => !hedged.has(words.toLowerCase()));
  if (hedge) return { range: getMatchRange(hedge), reason: 'it adds a way round a rule' };
  const dropped = strict.find(([words]) => !after.toLowerCase().includes(words.toLowerCase()));
  if (dropped && findAllMatches(RULE_WORDS, after).length < strict.length)
    return { range: whole, reason: `it takes “${dropped[0]}” out of a rule` };

  const [old, next] = [findNumbers(before), findNumbers(after)];
  const raised = next.find(
    (figure, at) => old.length === next.length && parseNumber(figure) > parseNumber(old[at] ?? figure),
  );
  return (
    raised && {
      range: getMatchRange(raised),
      reason: `it raises a figure in a rule, from ${old[next.indexOf(raised)]?.[0]}`,
    }
  );
}
