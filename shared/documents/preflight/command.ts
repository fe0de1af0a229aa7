// The `command` matcher: a program, then words that must follow it in order.
import type { Run } from './action.ts';
import { wildcard } from './glob.ts';

/** In lower case, since some disks find `RM` as well as `rm`. */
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

/** Longer ones are words, as find's -delete is. */
const LETTERS_IN_RULE = /^-[a-zA-Z]{1,3}$/;
const LETTERS_IN_COMMAND = /^-[a-zA-Z\d]{1,5}$/;

/** Where each of these options is given from `from` on, alone or among others, as in -rf. */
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

/** `rm -rf *` and `rm -rf /*` mean the shell's own wildcard. After a word's start, as in `prod-*`, it is the rule's. */
const testFor = (word: string): ((text: string) => boolean) =>
  /^[^*/~.[?]+\*|^\w+\.\*/.test(word) ? wildcard(word) : (text) => text === word;

export const programTest = (value: string): ((name: string) => boolean) =>
  testFor(programName(wordsOf(value)[0] ?? ''));

/** The words of a run that a value names, or undefined. */
export function commandIn(run: Run, value: string): string[] | undefined {
  const program = programName(run.program);
  if (!programTest(value)(program)) return undefined;

  const args = run.args.flatMap(apart);
  // To rm, -R is -r.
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
    // The same argument can hold the next word's letters too.
    from = Math.min(...places) + (isLetters ? 0 : 1);
  }
  return [run.program, ...args.filter((_, at) => found.has(at))];
}
