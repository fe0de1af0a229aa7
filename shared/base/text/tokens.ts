import { memoize } from '../memoize.ts';

/**
 * Characters per token for each class of characters, fitted to the o200k tokenizer. Bundling that tokenizer would
 * double the size of the command, and models differ from each other by more than this estimate differs from it.
 */
const CHARACTER_CLASSES: readonly (readonly [pattern: RegExp, perToken: number])[] = [
  [/[A-Za-z]+/y, 8],
  [/[0-9]+/y, 3],
  [/\n\s*|[ \t]{2,}/y, 16],
  [/[!-/:-@[-`{-~]+/y, 3],
  [/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]+/uy, 1.35],
  [/[\p{L}\p{M}]+/uy, 4.5],
  [/\S/uy, 1],
];

/** The first character of a run determines its class. */
const getCharacterClass = memoize((first: number) =>
  CHARACTER_CLASSES.find(([pattern]) => String.fromCodePoint(first, first).search(pattern) === 0),
);

export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let at = 0; at < text.length; at++) {
    const characterClass = getCharacterClass(text.codePointAt(at) ?? 0);
    if (!characterClass) continue;
    const { 0: pattern, 1: perToken } = characterClass;
    pattern.lastIndex = at;
    if (!pattern.test(text)) continue;
    tokens += Math.max(1, (pattern.lastIndex - at) / perToken);
    at = pattern.lastIndex - 1;
  }
  return Math.round(tokens);
}
