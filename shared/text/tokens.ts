import { memoised } from '../memoised.ts';

/**
 * Characters per token, for each kind of run. Fitted to the o200k tokenizer, whose tables would double the size of the
 * bundled command; models differ from one another by more than this differs from that.
 */
const RUNS: readonly (readonly [pattern: string, perToken: number])[] = [
  ['[A-Za-z]+', 8],
  ['[0-9]+', 3],
  ['[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}]+', 1.35],
  ['[\\p{L}\\p{M}]+', 4.5],
  ['\\n\\s*|[ \\t]{2,}', 16],
  ['[!-/:-@[-`{-~]+', 3],
  ['\\S', 1],
];
const RUN = new RegExp(RUNS.map(([pattern]) => pattern).join('|'), 'gu');
const KINDS = RUNS.map(([pattern, perToken]) => [new RegExp(`^(?:${pattern})`, 'u'), perToken] as const);

/** A run's first character tells its kind. */
const perTokenOf = memoised(
  (first: number) => KINDS.find(([kind]) => kind.test(String.fromCodePoint(first, first)))?.[1] ?? 1,
);

export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const run of text.match(RUN) ?? []) tokens += Math.max(1, run.length / perTokenOf(run.codePointAt(0) ?? 0));
  return Math.round(tokens);
}
