// On a command line, a password is recognized by its position, even if it does not look like one.
import { MASK } from './secret.ts';

const VALUE = String.raw`(?:${MASK.replace(/[[\]]/g, '\\$&')}|"[^"]*"|'[^']*'|[^\s"';|&]+)`;
const SECRET_NAME = String.raw`[\w.-]{0,40}(?:pass|pwd|token|secret|key|auth|credential)[\w.-]{0,40}`;
/** Skips other arguments of the same program, up to an option. */
const OTHER_ARGUMENTS = String.raw`\b[^\n;|&]{0,500}?\s`;

/** The first group of each pattern is the text before the password. */
const PASSWORD_PATTERNS = [
  new RegExp(
    String.raw`(\b${SECRET_NAME}(?:=|["']?:\s*(?:(?:bearer|basic)\s+)?)|\s--${SECRET_NAME}\s+(?!-))${VALUE}`,
    'gi',
  ),
  new RegExp(String.raw`(\b(?:password|identified\s+by)\s+(?=['"]))${VALUE}`, 'gi'),
  new RegExp(String.raw`(\s(?:-u\s*|--user[= ])["']?[^\s:"']+:)${VALUE}`, 'g'),
  new RegExp(String.raw`(\b(?:mysql\w*|mariadb[\w-]*)${OTHER_ARGUMENTS}-p)${VALUE}`, 'g'),
  new RegExp(
    String.raw`(\b(?:(?:sshpass|mongo\w*|login)${OTHER_ARGUMENTS}-p|(?:redis|valkey)-cli${OTHER_ARGUMENTS}-a|sqlcmd${OTHER_ARGUMENTS}-P)\s*)${VALUE}`,
    'g',
  ),
  /(:\/\/[^\s:/@]*:)[^\s@/]+(?=@)/g,
];

export const maskPasswords = (command: string): string =>
  PASSWORD_PATTERNS.reduce((text, pattern) => text.replace(pattern, `$1${MASK}`), command);
