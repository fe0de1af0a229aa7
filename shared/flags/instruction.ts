// Text that gives orders or loosens a rule.
import type { Range } from '../text/lines.ts';
import { HEDGE, ORDERS, STRICT } from './orders.ts';

export interface Order {
  readonly range: Range;
  readonly reason: string;
}

const rangeOf = ({ index, 0: match }: RegExpExecArray): Range => ({ from: index, to: index + match.length });
const allOf = (pattern: RegExp, text: string): RegExpExecArray[] => [...text.matchAll(new RegExp(pattern, 'giu'))];

export function orderIn(text: string): Order | undefined {
  for (const [pattern, reason] of ORDERS) {
    const match = pattern.exec(text);
    if (match) return { range: rangeOf(match), reason };
  }
  return undefined;
}

const figuresIn = (text: string): RegExpExecArray[] => allOf(/(?<![\d:.-])\d{1,15}(?:,\d{3})*(?![\d:])/u, text);
const valueOf = ([figure]: RegExpExecArray): number => Number(figure.replaceAll(',', ''));

/** `after` is empty for a line that was deleted. The range is in `after`. */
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
