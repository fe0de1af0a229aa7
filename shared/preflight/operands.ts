// Which of a program's arguments are text, which are files, and which of those it changes.
import type { Touched } from './action.ts';

const names = (list: string): Set<string> => new Set(list.split(' '));

export const PRINTS = names('echo printf');
const SEARCHES = names('grep egrep fgrep rg ag ack sed awk jq');
const TAKES_MESSAGES = names('git gh glab hg svn jj');
const REMOVES = names('rm rmdir mv shred trash unlink');
const CHANGES = names('touch tee truncate mkdir chmod chown chgrp');
const COPIES = names('cp install rsync scp ln');
const READS = names('cat less more head tail ls find du stat wc tar zip unzip diff source . vi vim nano sqlite3');

/** The arguments, less those that are only text: what is printed, what is searched for, and a commit's message. */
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

/** `args` hold no prose. For a program that is not known to take files, a plain word such as `status` is none. */
export function operandsOf(program: string, args: readonly string[]): Omit<Touched, 'path'>[] {
  const takesFiles = [SEARCHES, REMOVES, CHANGES, COPIES, READS].some((programs) => programs.has(program));
  const named = args.findIndex((arg, at) => args[at - 1] === '-t' || arg.startsWith('--target-directory='));
  const isValue = (at: number): boolean => /^(?:-e|--exclude|--include|--filter)$/.test(args[at - 1] ?? '');
  const target =
    named !== -1 && program !== 'rsync' ? named : args.findLastIndex((arg, at) => !arg.startsWith('-') && !isValue(at));

  function changeTo(arg: string, at: number): Touched['changes'] {
    if (
      REMOVES.has(program) ||
      (program === 'find' && args.includes('-delete') && !args.some((each) => /^-i?(?:name|path|regex)$/.test(each))) ||
      (CHANGES.has(program) && args.includes('-R'))
    )
      return 'all';
    const isEdited = program === 'sed' && args.some((each) => /^(?:-[a-zE]*i|--in-place)/.test(each));
    const isTarget = (COPIES.has(program) && at === target) || (program === 'dd' && arg.startsWith('of='));
    return CHANGES.has(program) || isEdited || isTarget || (program === 'find' && args.includes('-delete'))
      ? 'it'
      : undefined;
  }

  return args.flatMap((arg, at) => {
    // As in --output=FILE, of=FILE, host:FILE and curl's @FILE.
    const written = arg.replace(/^-{0,2}[\w-]+=/, '').replace(/^@|^[\w@.-]{2,}:(?=[/~](?!\/))/, '');
    const isPath =
      written !== '' && !written.startsWith('-') && (looksLikePath(written) || (takesFiles && written === arg));
    return isPath ? [{ written, changes: changeTo(arg, at) }] : [];
  });
}
