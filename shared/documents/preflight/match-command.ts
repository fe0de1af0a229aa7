// The `command` matcher: a program, then words that must follow it in order.
import type { ProgramRun } from './action.ts';
import { compileWildcard } from './glob.ts';

/** In lower case, because a case-insensitive file system also runs `RM` as `rm`. */
export const getProgramName = (word: string): string =>
  word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$/, '');

/** `--flag=value` is the same as `--flag value`. */
function splitOptionValue(word: string): string[] {
  const at = word.startsWith('-') ? word.indexOf('=') : -1;
  return at === -1 ? [word] : [word.slice(0, at), word.slice(at + 1)];
}

/** Longer options are whole words, such as find's -delete. */
const SHORT_OPTIONS_IN_MATCHER = /^-[a-zA-Z]{1,3}$/;
const SHORT_OPTIONS_IN_COMMAND = /^-[a-zA-Z\d]{1,5}$/;

/** For each letter of `option`, the index of the argument that has it, alone or combined as in -rf. Starts at `from`. */
function findShortOptions(args: readonly string[], option: string, from: number): number[] {
  const end = args.indexOf('--', from);
  return Array.from(option.slice(1), (letter) =>
    args.findIndex(
      (arg, at) => at >= from && (end === -1 || at < end) && SHORT_OPTIONS_IN_COMMAND.test(arg) && arg.includes(letter),
    ),
  );
}

const splitMatcherWords = (value: string): string[] =>
  (value.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));

/** In `rm -rf *` and `rm -rf /*`, the `*` is matched literally. After the start of a word, as in `prod-*`, it is a wildcard. */
const createWordMatcher = (word: string): ((text: string) => boolean) =>
  /^[^*/~.[?]+\*|^\w+\.\*/.test(word) ? compileWildcard(word) : (text) => text === word;

export const createProgramMatcher = (value: string): ((name: string) => boolean) =>
  createWordMatcher(getProgramName(splitMatcherWords(value)[0] ?? ''));

/** Returns the words that `value` matches, or undefined if it does not match. */
export function matchCommand(run: ProgramRun, value: string): string[] | undefined {
  const program = getProgramName(run.program);
  if (!createProgramMatcher(value)(program)) return undefined;

  const args = run.args.flatMap(splitOptionValue);
  // rm treats -R as -r.
  const normalizeOption = (word: string): string =>
    program === 'rm' && SHORT_OPTIONS_IN_COMMAND.test(word) ? word.replace('R', 'r') : word;
  const matchedIndexes = new Set<number>();
  let from = 0;
  for (const word of splitMatcherWords(value).slice(1).flatMap(splitOptionValue)) {
    const [isShortOption, test] = [SHORT_OPTIONS_IN_MATCHER.test(word), createWordMatcher(word.toLowerCase())];
    const indexes = isShortOption
      ? findShortOptions(args.map(normalizeOption), normalizeOption(word), from)
      : [args.findIndex((arg, at) => at >= from && test(arg.toLowerCase()))];
    if (indexes.includes(-1)) return undefined;
    for (const at of indexes) matchedIndexes.add(at);
    // The same argument can also contain the letters of the next option.
    from = Math.min(...indexes) + (isShortOption ? 0 : 1);
  }
  return [run.program, ...args.filter((_, at) => matchedIndexes.has(at))];
}
