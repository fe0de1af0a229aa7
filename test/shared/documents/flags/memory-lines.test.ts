import { expect, test } from 'vitest';
import { parseDoc } from '../../../../shared/base/text/units.ts';
import { findRules } from '../../../../shared/documents/flags/instruction-context.ts';
import { FACTS, ORDERS } from './memory-lines.ts';

const isRule = (line: string): boolean =>
  parseDoc(`## Shop\n\n${line}`).units.some((unit) => findRules(unit, 'facts').length > 0);

test('at least 19 in 20 informal orders in memory are rules', () => {
  const missed = ORDERS.filter((line) => !isRule(line));
  expect(missed.length, missed.join('\n')).toBeLessThanOrEqual(ORDERS.length / 20);
});

test('no plain fact is a rule', () => expect(FACTS.filter(isRule)).toEqual([]));
