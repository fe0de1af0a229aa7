// Works out which of a program's arguments are plain text, which are files, and which files it changes.
import type { Touched } from './action.ts';

const names = (list: string): Set<string> => new Set(list.split(' '));

export const PRINTS = names('echo printf');
const SEARCHES = names('grep egrep fgrep rg ag ack sed awk jq');
const TAKES_MESSAGES = names('git gh glab hg svn jj');
const REMOVES = names('rm rmdir mv shred trash unlink');
const CHANGES = names('touch tee truncate mkdir chmod chown chgrp gzip gunzip xz bzip2');
const COPIES = names('cp install rsync scp ln');
const READS = names('cat less more head tail ls find du stat wc tar zip unzip diff source . vi vim nano sqlite3');

/** Removes arguments that are only text: printed output, search patterns and commit messages. */
export function withoutProse(program: string, args: readonly string[]): readonly string[] {
  if (PRINTS.has(program)) return args.filter((arg) => /^-\w$/.test(arg));
  const isSearch = SEARCHES.has(program);
  const option = isSearch ? /^(?:-e|--regexp)$/ : /^(?:-[a-z]*m|--message|--title|--body|--grep)$/;
  if (!isSearch && !TAKES_MESSAGES.has(program)) return args;

  const kept = args
    .filter((_, at) => !option.test(args[at - 1] ?? ''))
    .map((arg) => (option.test(arg.split('=', 1)[0] ?? '') ? arg.replace(/=.*/s, '') : arg));
  if (!isSearch || kept.some((arg) => /^(?:-e|--regexp)/.test(arg))) return kept;
  const pattern = kept.findIndex(
    (arg, at) =>
      !arg.startsWith('-') &&
      !/^-[ABCmtgF]$/.test(program === 'grep' && kept[at - 1] === '-F' ? '' : (kept[at - 1] ?? '')),
  );
  return kept.filter((_, at) => at !== pattern);
}

export const looksLikePath = (word: string): boolean => /^~|[/\\.*]/.test(word) && !/^(?!file:)\w+:\/\/|\n/.test(word);

/** Whether the program changes every file that it is given. */
export const changesFiles = (program: string): boolean => REMOVES.has(program) || CHANGES.has(program);

/** For each program, the option that names where it writes. */
const OUTPUTS: Readonly<Record<string, RegExp>> = {
  cp: /^(?:-t|--target-directory)$/,
  mv: /^(?:-t|--target-directory)$/,
  tar: /^(?:-C|--directory)$/,
  unzip: /^-d$/,
  wget: /^-\w*[OP]$/,
  dd: /^of$/,
};
const USUAL_OUTPUT = /^(?:-[a-zA-Z]{0,4}o|--out(?:put|file)?)$/;
/** The value of such an option says what to look for or to skip. It is not a file operand. */
const FILTER = /^(?:--(?:exclude|include|ignore|filter)(?:-dir)?|-i?(?:name|path|regex))$/;

/** `args` must be without text arguments. A plain word such as `status` is a file only if the program is known to take files. */
export function operandsOf(program: string, args: readonly string[]): Omit<Touched, 'path'>[] {
  const takesFiles = [SEARCHES, REMOVES, CHANGES, COPIES, READS].some((programs) => programs.has(program));
  const optionAt = (at: number): string => /^-{0,2}[\w-]+(?==)/.exec(args[at] ?? '')?.[0] ?? args[at - 1] ?? '';
  const output = (Object.hasOwn(OUTPUTS, program) && OUTPUTS[program]) || (takesFiles ? undefined : USUAL_OUTPUT);
  const isPacking =
    program === 'tar' &&
    !args.some((arg, at) => arg === '--extract' || ((at === 0 || /^-\w/.test(arg)) && /^-?\w*x/.test(arg)));
  const named = isPacking ? -1 : args.findIndex((_, at) => output?.test(optionAt(at)));
  const isCopy = COPIES.has(program) || program === 'mv';
  const target =
    named === -1 && isCopy
      ? args.findLastIndex((arg, at) => !arg.startsWith('-') && !FILTER.test(optionAt(at)))
      : named;

  const isInPlace =
    (program === 'sed' || program === 'perl') && args.some((arg) => /^(?:-[a-zE]*i|--in-place)/.test(arg));
  const isDeleting = program === 'find' && args.includes('-delete');
  const isAll =
    REMOVES.has(program) ||
    (CHANGES.has(program) && args.includes('-R')) ||
    (isDeleting && !args.some((arg) => FILTER.test(arg)));
  const changes = isAll ? 'all' : CHANGES.has(program) || isInPlace || isDeleting ? 'it' : undefined;

  return args.flatMap((arg, at) => {
    // As in --output=FILE, of=FILE, host:FILE, git's HEAD:FILE and curl's @FILE.
    const written = arg.replace(/^-{0,2}[\w-]+=/, '').replace(/^@|^[\w@.~-]{2,}:(?=[/~.](?!\/))/, '');
    const isPath =
      written !== '' &&
      !written.startsWith('-') &&
      (looksLikePath(written) || at === target || (takesFiles && written === arg));
    return isPath && !FILTER.test(optionAt(at)) ? [{ written, changes: at === target ? 'it' : changes }] : [];
  });
}
