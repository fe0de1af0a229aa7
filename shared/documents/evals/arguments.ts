import { StewardError } from '../../base/errors.ts';

const WORD = /(?:[^\s'"\\]|\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*")+/g;
const QUOTED_PART = /\\(['"\\ ])|'([^']*)'|"((?:[^"\\]|\\[^])*)"/g;

/** Splits a command into arguments. Quotes group words. Nothing is expanded, so a command that needs a shell is refused. */
export function parseCommandLine(line: string): string[] {
  const words = line.match(WORD) ?? [];
  if (line.replace(WORD, '').trim() !== '')
    throw new StewardError('invalid', `A quote is not closed in: ${line}`, 'Add the closing quote.');
  const shellSyntax = words.find((word) => /^(?:\d?[<>]|~\/)|[|;`]|&&|\$[({\w]/.test(word.replace(QUOTED_PART, '')));
  if (shellSyntax)
    throw new StewardError(
      'invalid',
      `An eval’s command does not run in a shell, so “${shellSyntax}” would be passed as plain text.`,
      'Put the command in a script, and give the script’s path. If you want plain text, put it in quotes.',
    );
  return words.map((word) =>
    word.replace(
      QUOTED_PART,
      (_, escaped?: string, single?: string, double?: string) =>
        escaped ?? single ?? (double ?? '').replace(/\\(["\\])/g, '$1'),
    ),
  );
}
