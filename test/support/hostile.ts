// What the fuzz tests share.
import vm from 'node:vm';
import fc from 'fast-check';
import { StewardError } from '../../shared/base/errors.ts';
import { SEEDED } from './arbitraries.ts';

export const runs = (numRuns) => ({
  ...SEEDED,
  numRuns: Number(process.env.STEWARD_SEEDS ?? numRuns),
  endOnFailure: true,
});

/** Mostly pieces that have a meaning in the format, because random characters never get far into a parser. */
export const textOf = (pieces, maxLength = 30) =>
  fc
    .array(
      fc.oneof(
        { weight: 16, arbitrary: fc.constantFrom(...pieces) },
        { weight: 2, arbitrary: fc.constantFrom('\r', '\r\n', '\t', '\ufeff', '\u00a0', '\u2028', '\udce9', '😀') },
        { weight: 1, arbitrary: fc.string({ maxLength: 4 }) },
      ),
      { maxLength, size: 'max' },
    )
    .map((each) => each.join(''));

/** The result, or the refusal. Any other error is a bug, and is rethrown to fail the test. */
export function outcomeOf(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof StewardError) return error;
    throw error;
  }
}

/** Vitest cannot end work that never yields. On the long inputs, quadratic work would take minutes or hours. */
export const withTimeLimit = (work) => vm.runInNewContext('work()', { work }, { timeout: 20_000 });

export const lineCountOf = (text) => text.split(/\r\n?|\n/).length;

export const numbered = (length, each) => Array.from({ length }, (_, at) => each(at)).join('');
