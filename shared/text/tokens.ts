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
const RUN = new RegExp(RUNS.map(([pattern]) => `(${pattern})`).join('|'), 'gu');

export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const run of text.matchAll(RUN)) {
    const [, perToken = 1] = RUNS[run.indexOf(run[0], 1) - 1] ?? [];
    tokens += Math.max(1, run[0].length / perToken);
  }
  return Math.round(tokens);
}
