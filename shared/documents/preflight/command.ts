// The `command` matcher: a program, then words that must follow it in order.
import type { Run } from './action.ts';
import { wildcard } from './glob.ts';

/** In lower case, because a case-insensitive file system also runs `RM` as `rm`. */
export const programName = (word: string): string =>
  word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$/, '');

/** `--flag=value` is the same as `--flag value`. */
function apart(word: string): string[] {
  const at = word.startsWith('-') ? word.indexOf('=') : -1;
  return at === -1 ? [word] : [word.slice(0, at), word.slice(at + 1)];
}

/** Longer options are whole words, such as find's -delete. */
const LETTERS_IN_RULE = /^-[a-zA-Z]{1,3}$/;
const LETTERS_IN_COMMAND = /^-[a-zA-Z\d]{1,5}$/;

/** For each letter of `option`, the index of the argument that has it, alone or combined as in -rf. Starts at `from`. */
function lettersIn(args: readonly string[], option: string, from: number): number[] {
  const end = args.indexOf('--', from);
  return Array.from(option.slice(1), (letter) =>
    args.findIndex(
      (arg, at) => at >= from && (end === -1 || at < end) && LETTERS_IN_COMMAND.test(arg) && arg.includes(letter),
    ),
  );
}

const wordsOf = (value: string): string[] =>
  (value.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));

/** In `rm -rf *` and `rm -rf /*`, the `*` is matched literally. After the start of a word, as in `prod-*`, it is a wildcard. */
const testFor = (word: string): ((text: string) => boolean) =>
  /^[^*/~.[?]+\*|^\w+\.\*/.test(word) ? wildcard(word) : (text) => text === word;

export const programTest = (value: string): ((name: string) => boolean) =>
  testFor(programName(wordsOf(value)[0] ?? ''));

/** Returns the words that `value` matches, or undefined if it does not match. */
export function commandIn(run: Run, value: string): string[] | undefined {
  const program = programName(run.program);
  if (!programTest(value)(program)) return undefined;

  const args = run.args.flatMap(apart);
  // rm treats -R as -r.
  const spelt = (word: string): string =>
    program === 'rm' && LETTERS_IN_COMMAND.test(word) ? word.replace('R', 'r') : word;
  const found = new Set<number>();
  let from = 0;
  for (const word of wordsOf(value).slice(1).flatMap(apart)) {
    const [isLetters, test] = [LETTERS_IN_RULE.test(word), testFor(word.toLowerCase())];
    const places = isLetters
      ? lettersIn(args.map(spelt), spelt(word), from)
      : [args.findIndex((arg, at) => at >= from && test(arg.toLowerCase()))];
    if (places.includes(-1)) return undefined;
    for (const at of places) found.add(at);
    // The same argument can also contain the letters of the next option.
    from = Math.min(...places) + (isLetters ? 0 : 1);
  }
  return [run.program, ...args.filter((_, at) => found.has(at))];
}
