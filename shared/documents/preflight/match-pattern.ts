// The `pattern` matcher. RE2's time is linear in the length of the text, for any pattern.
import { RE2JS } from 're2js';
import { getErrorMessage } from '../../base/errors.ts';

const MAX_PATTERN_LENGTH = 1_000;

export function findPatternProblem(pattern: string): string | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH)
    return `A pattern can have at most ${MAX_PATTERN_LENGTH} characters. Split it into several, one on each line.`;
  try {
    RE2JS.compile(pattern);
    return undefined;
  } catch (error) {
    const hint = /\(\?<?[=!]|\\[1-9]/.test(pattern) ? ' RE2 has no lookahead, lookbehind or backreference.' : '';
    return `The pattern cannot be read: ${getErrorMessage(error).replace(/^error parsing regexp: /, '')}.${hint}`;
  }
}

/** Returns the matched part of the first text that matches. */
export function matchPattern(pattern: string, texts: readonly string[]): string | undefined {
  const compiled = RE2JS.compile(pattern);
  const text = texts.find((each) => compiled.test(each));
  const matcher = text === undefined ? undefined : compiled.matcher(text);
  return matcher?.find() ? (matcher.group() ?? '') : undefined;
}
