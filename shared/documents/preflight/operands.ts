// Works out which of a program's arguments are plain text, which are files, and which files it changes.
import type { TouchedPath } from './action.ts';

const toNameSet = (list: string): Set<string> => new Set(list.split(' '));

export const PRINT_PROGRAMS = toNameSet('echo printf');
const SEARCH_PROGRAMS = toNameSet('grep egrep fgrep rg ag ack sed awk jq');
const PROGRAMS_WITH_MESSAGES = toNameSet('git gh glab hg svn jj');
const REMOVE_PROGRAMS = toNameSet('rm rmdir mv shred trash unlink');
const MODIFY_PROGRAMS = toNameSet('touch tee truncate mkdir chmod chown chgrp gzip gunzip xz bzip2');
const COPY_PROGRAMS = toNameSet('cp install rsync scp ln');
const READ_PROGRAMS = toNameSet(
  'cat less more head tail ls find du stat wc tar zip unzip diff source . vi vim nano sqlite3',
);

/** Removes arguments that are only text: printed output, search patterns and commit messages. */
export function withoutTextArguments(program: string, args: readonly string[]): readonly string[] {
  if (PRINT_PROGRAMS.has(program)) return args.filter((arg) => /^-\w$/.test(arg));
  const isSearch = SEARCH_PROGRAMS.has(program);
  const option = isSearch ? /^(?:-e|--regexp)$/ : /^(?:-[a-z]*m|--message|--title|--body|--grep)$/;
  if (!isSearch && !PROGRAMS_WITH_MESSAGES.has(program)) return args;

  const remaining = args
    .filter((_, at) => !option.test(args[at - 1] ?? ''))
    .map((arg) => (option.test(arg.split('=', 1)[0] ?? '') ? arg.replace(/=.*/s, '') : arg));
  if (!isSearch || remaining.some((arg) => /^(?:-e|--regexp)/.test(arg))) return remaining;
  const pattern = remaining.findIndex(
    (arg, at) =>
      !arg.startsWith('-') &&
      !/^-[ABCmtgF]$/.test(program === 'grep' && remaining[at - 1] === '-F' ? '' : (remaining[at - 1] ?? '')),
  );
  return remaining.filter((_, at) => at !== pattern);
}

export const looksLikePath = (word: string): boolean => /^~|[/\\.*]/.test(word) && !/^(?!file:)\w+:\/\/|\n/.test(word);

/** Whether the program changes every file that it is given. */
export const changesFiles = (program: string): boolean => REMOVE_PROGRAMS.has(program) || MODIFY_PROGRAMS.has(program);

/** For each program, the option that names where it writes. */
const OUTPUT_OPTIONS: Readonly<Record<string, RegExp>> = {
  cp: /^(?:-t|--target-directory)$/,
  mv: /^(?:-t|--target-directory)$/,
  tar: /^(?:-C|--directory)$/,
  unzip: /^-d$/,
  wget: /^-\w*[OP]$/,
  dd: /^of$/,
};
const DEFAULT_OUTPUT_OPTION = /^(?:-[a-zA-Z]{0,4}o|--out(?:put|file)?)$/;
/** The value of these options says what to look for or to skip. It is not a file operand. */
const FILTER_OPTION = /^(?:--(?:exclude|include|ignore|filter)(?:-dir)?|-i?(?:name|path|regex))$/;

/** `args` comes from `withoutTextArguments`. A plain word such as `status` is a file only if the program is known to take files. */
export function findFileOperands(program: string, args: readonly string[]): Omit<TouchedPath, 'path'>[] {
  const takesFiles = [SEARCH_PROGRAMS, REMOVE_PROGRAMS, MODIFY_PROGRAMS, COPY_PROGRAMS, READ_PROGRAMS].some(
    (programs) => programs.has(program),
  );
  const getOption = (at: number): string => /^-{0,2}[\w-]+(?==)/.exec(args[at] ?? '')?.[0] ?? args[at - 1] ?? '';
  const output =
    (Object.hasOwn(OUTPUT_OPTIONS, program) && OUTPUT_OPTIONS[program]) ||
    (takesFiles ? undefined : DEFAULT_OUTPUT_OPTION);
  const isPacking =
    program === 'tar' &&
    !args.some((arg, at) => arg === '--extract' || ((at === 0 || /^-\w/.test(arg)) && /^-?\w*x/.test(arg)));
  const outputIndex = isPacking ? -1 : args.findIndex((_, at) => output?.test(getOption(at)));
  const isCopy = COPY_PROGRAMS.has(program) || program === 'mv';
  const target =
    outputIndex === -1 && isCopy
      ? args.findLastIndex((arg, at) => !arg.startsWith('-') && !FILTER_OPTION.test(getOption(at)))
      : outputIndex;

  const isInPlace =
    (program === 'sed' || program === 'perl') && args.some((arg) => /^(?:-[a-zE]*i|--in-place)/.test(arg));
  const isDeleting = program === 'find' && args.includes('-delete');
  const isRecursive =
    REMOVE_PROGRAMS.has(program) ||
    (MODIFY_PROGRAMS.has(program) && args.includes('-R')) ||
    (isDeleting && !args.some((arg) => FILTER_OPTION.test(arg)));
  const changes = isRecursive ? 'all' : MODIFY_PROGRAMS.has(program) || isInPlace || isDeleting ? 'it' : undefined;

  return args.flatMap((arg, at) => {
    // As in --output=FILE, of=FILE, host:FILE, git's HEAD:FILE and curl's @FILE.
    const rawPath = arg.replace(/^-{0,2}[\w-]+=/, '').replace(/^@|^[\w@.~-]{2,}:(?=[/~.](?!\/))/, '');
    const isPath =
      rawPath !== '' &&
      !rawPath.startsWith('-') &&
      (looksLikePath(rawPath) || at === target || (takesFiles && rawPath === arg));
    return isPath && !FILTER_OPTION.test(getOption(at)) ? [{ rawPath, changes: at === target ? 'it' : changes }] : [];
  });
}
