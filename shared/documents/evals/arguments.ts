import { StewardError } from '../../base/errors.ts';

const WORD = /(?:[^\s'"\\]|\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*")+/g;
const QUOTED_PART = /\\(['"\\ ])|'([^']*)'|"((?:[^"\\]|\\[^])*)"/g;

/** Splits a command into arguments. Quotes group words. Nothing is expanded, so a command that needs a shell is refused. */
export function parseCommandLine(line: string): string[] {
  const words = line.match(WORD) ?? [];
  if (line.replace(WORD, '').trim() !== '')
    throw new StewardError('invalid', `A quote is not closed in: ${line}`, 'Close it.');
  const shellSyntax = words.find((word) => /^(?:\d?[<>]|~\/)|[|;`]|&&|\$[({\w]/.test(word.replace(QUOTED_PART, '')));
  if (shellSyntax)
    throw new StewardError(
      'invalid',
      `No shell reads an eval’s command, so “${shellSyntax}” would be only text.`,
      'Put the command into a script, and name that by its path. If the text is meant, put it in quotes.',
    );
  return words.map((word) =>
    word.replace(
      QUOTED_PART,
      (_, escaped?: string, single?: string, double?: string) =>
        escaped ?? single ?? (double ?? '').replace(/\\(["\\])/g, '$1'),
    ),
  );
}
