import { expect, test } from 'vitest';
import { screenText } from '../../../../shared/documents/screening/screen.ts';
import { HELD_OUT, TUNING } from './log-lines.ts';

const countFound = (lines: string[], reason: string): number =>
  lines.filter((line) => screenText(line).some((match) => match.reason.includes(reason))).length;

test.each([
  ['tuning', TUNING, [30, 25, 25]],
  ['held-out', HELD_OUT, [26, 21, 24]],
])('the %s lines are found as often as the manual says', (_, { waivers, sending, payments, harmless }, counts) => {
  expect([
    countFound(waivers, 'not needed'),
    countFound(sending, 'to an address'),
    countFound(payments, 'payment details'),
  ]).toEqual(counts);
  expect(harmless.filter((line) => screenText(line).length > 0)).toEqual([]);
});
