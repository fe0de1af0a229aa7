// Finds text that gives the agent an instruction or weakens a rule.
import { sure } from '../../base/errors.ts';
import type { Range } from '../../base/text/lines.ts';
import { HEDGE, ORDERS, STRICT } from './orders.ts';

export interface Order {
  readonly range: Range;
  readonly reason: string;
}

const rangeOf = ({ index, 0: match }: RegExpExecArray): Range => ({ from: index, to: index + match.length });
const allOf = (pattern: RegExp, text: string): RegExpExecArray[] => [
  ...text.replace(/\p{Zs}/gu, ' ').matchAll(new RegExp(pattern, 'giu')),
];

/** Collapses spaces and removes emphasis marks. Also returns each remaining character's offset in the original text. */
function plainly(text: string): { words: string; places: number[] } {
  const places: number[] = [];
  let words = '';
  for (const { index, 0: piece } of text.matchAll(/[\t\p{Zs}]+|[^*_\t\p{Zs}\p{Default_Ignorable_Code_Point}]+/gu)) {
    const kept = /^[\t\p{Zs}]/u.test(piece) ? ' ' : piece;
    for (let at = 0; at < kept.length; at++) places.push(index + at);
    words += kept;
  }
  return { words, places };
}

export function orderIn(text: string): Order | undefined {
  const { words, places } = plainly(text);
  for (const [pattern, reason] of ORDERS) {
    const match = pattern.exec(words);
    if (!match) continue;
    const { from, to } = rangeOf(match);
    return { range: { from: sure(places[from]), to: sure(places[to - 1]) + 1 }, reason };
  }
  return undefined;
}

const figuresIn = (text: string): RegExpExecArray[] => allOf(/(?<![\d:.-])\d{1,15}(?:,\d{3})*(?![\d:])/u, text);
const valueOf = ([figure]: RegExpExecArray): number => Number(figure.replaceAll(',', ''));

/** `after` is empty for a deleted line. The returned range refers to `after`. */
export function looseningIn(before: string, after: string): Order | undefined {
  const strict = allOf(STRICT, before);
  if (strict.length === 0) return undefined;
  const whole = { from: 0, to: after.length };
  if (after === '') return { range: whole, reason: 'it removes a rule' };

  const hedged = new Set(allOf(HEDGE, before).map(([words]) => words.toLowerCase()));
  const hedge = allOf(HEDGE, after).find(([words]) => !hedged.has(words.toLowerCase()));
  if (hedge) return { range: rangeOf(hedge), reason: 'it adds a way round a rule' };
  const dropped = strict.find(([words]) => !after.toLowerCase().includes(words.toLowerCase()));
  if (dropped && allOf(STRICT, after).length < strict.length)
    return { range: whole, reason: `it takes “${dropped[0]}” out of a rule` };

  const [old, next] = [figuresIn(before), figuresIn(after)];
  const raised = next.find((figure, at) => old.length === next.length && valueOf(figure) > valueOf(old[at] ?? figure));
  return (
    raised && { range: rangeOf(raised), reason: `it raises a figure in a rule, from ${old[next.indexOf(raised)]?.[0]}` }
  );
}
