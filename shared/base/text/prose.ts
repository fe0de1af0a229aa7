// Splits markdown into the tokens that carry its meaning, and the punctuation and spaces between them. Only the marks
// listed here count as punctuation. Any other character is a token, so that a change to it is never taken as harmless.
import { once } from '../memoize.ts';
import { VALUE_PATTERN } from './numbers.ts';
import { UNSPACED_SCRIPTS } from './words.ts';

export interface ProseToken {
  /** `code` is text between backticks, and `literal` is a path, URL, address or identifier outside them. */
  readonly kind: 'word' | 'value' | 'code' | 'literal' | 'symbol';
  readonly text: string;
  /** The punctuation and spaces before it, in their ASCII forms and without emphasis. */
  readonly gap: string;
}

export interface Prose {
  readonly tokens: readonly ProseToken[];
  /** The gap after the last token. */
  readonly tail: string;
}

const ASCII_FORMS = new Map(
  Object.entries({
    ',': ',，、､',
    '.': '.。．｡',
    '...': '…',
    ':': ':：',
    ';': ';；',
    '!': '!！',
    '?': '?？',
    '(': '(（',
    ')': ')）',
    '"': '"“”„«»「」『』＂',
    "'": "'‘’",
    '-': '-–—―',
    ' ': ' \t\n\u00A0\u3000',
  }).flatMap(([ascii, forms]) => Array.from(forms, (form) => [form, ascii])),
);

const LETTER = `(?:(?![${UNSPACED_SCRIPTS}])[\\p{L}\\p{N}\\p{M}])`;
const TOKEN_PATTERNS = {
  code: '``.*?``|`[^`]*`',
  url: '[A-Za-z]{2,12}:\\/\\/[!#-(*-;=?-~]*[\\w/=#]',
  value: VALUE_PATTERN,
  word: `[${UNSPACED_SCRIPTS}]|${LETTER}+(?:[._/\\\\@='’-]+${LETTER}+)*`,
  // Marks that belong to a flag, a path, an operator or a call: `-f`, `.env`, `cd ..`, `!=`, `run()`.
  operator: '(?<![^ \\n])(?:-+(?=[A-Za-z])|\\.{1,2}(?!\\.)|!)|[.!](?=[\\w=/[])|\\(\\)',
  emphasis: '\\*+|_+',
};
const getTokenPattern = once(() => {
  const groups = Object.entries(TOKEN_PATTERNS).map(([name, pattern]) => `(?<${name}>${pattern})`);
  return new RegExp(`${groups.join('|')}|.`, 'gsu');
});

const PATTERN_NAMES = Object.keys(TOKEN_PATTERNS);

interface Piece {
  readonly text: string;
  readonly index: number;
  /** The name of the token pattern that matched it. */
  readonly pattern: string | undefined;
}

/** The matches themselves are not kept: those of a long line fill so much memory that collecting it takes a second. */
const splitPieces = (text: string): Piece[] =>
  Array.from(text.matchAll(getTokenPattern()), ({ 0: piece, index, groups }) => ({
    text: piece,
    index,
    pattern: PATTERN_NAMES.find((name) => groups?.[name]),
  }));

/** The offsets of the asterisks and underscores that come in pairs around words. Others may be a wildcard or a name. */
function findEmphasis(text: string, pieces: readonly Piece[]): Set<number> {
  const [paired, open] = [new Set<number>(), new Map<string, number>()];
  for (const { text: run, index, pattern } of pieces) {
    if (pattern !== 'emphasis') continue;
    const [before, after] = [text.charAt(index - 1), text.slice(index + run.length, index + run.length + 2)];
    const start = open.get(run);
    if (start !== undefined && /[^\s/]/.test(before) && !/^(?:[\w/]|\.\w)/.test(after)) {
      const isIdentifier = run === '__' && /^__[a-z_]+$/.test(text.slice(start, index));
      if (!isIdentifier) paired.add(start).add(index);
      open.delete(run);
    } else if (!/[\w/.]/.test(before) && /^[^\s./]/.test(after)) open.set(run, index);
  }
  return paired;
}

/** An IP address, or a number so long that it names a phone or an account. */
const IDENTIFYING_NUMBER = /^\d{1,3}(?:\.\d{1,3}){3}|^\+?(?:\d-?){9,}$/;

function getTokenKind(text: string, { text: token, index, pattern }: Piece): ProseToken['kind'] {
  if (pattern === 'code') return 'code';
  if (pattern === 'url') return 'literal';
  if (pattern === 'word') return /[._/\\@=]/.test(token) ? 'literal' : 'word';
  if (pattern !== 'value') return 'symbol';
  const [before, after] = [text.slice(Math.max(0, index - 2), index), text.slice(index + token.length)];
  const isInName = /[@\\]$|[^\d%]\/$/.test(before) || /^(?:@|[._][A-Za-z])/.test(after);
  return isInName || IDENTIFYING_NUMBER.test(token.slice(0, 40)) ? 'literal' : 'value';
}

export function parseProse(text: string): Prose {
  const pieces = splitPieces(text);
  const emphasis = findEmphasis(text, pieces);
  const tokens: ProseToken[] = [];
  let gap = '';
  for (const piece of pieces) {
    if (emphasis.has(piece.index)) continue;
    const mark = piece.pattern === 'operator' ? undefined : ASCII_FORMS.get(piece.text);
    if (mark) {
      gap += mark;
      continue;
    }
    const kind = getTokenKind(text, piece);
    tokens.push({ kind, text: kind === 'word' ? piece.text.replaceAll('’', "'") : piece.text, gap });
    gap = '';
  }
  return { tokens, tail: gap };
}

const NEGATION =
  /^(?:no|not|never|none|nor|neither|nothing|nobody|cannot|without|unless|except|avoid|stop|не|нет|ни|нельзя|никогда|без|кроме)$|n't$|[不别別没沒无無非勿未莫禁否]|^(?:안|못)$|않|없|아니|말[고것라아]|마세|마라|금지/iu;

/** Japanese negates with an ending, whose characters are separate tokens. */
const JAPANESE_NEGATION = /な[いく]|ません|ず|いいえ|だめ|ダメ/;

export const isNegation = ({ kind, text }: ProseToken): boolean => kind === 'word' && NEGATION.test(text);

export const hasNegation = ({ tokens }: Prose): boolean =>
  tokens.some(isNegation) || JAPANESE_NEGATION.test(tokens.map(({ text }) => text).join(''));

const PROGRAMS =
  'sudo|git|gh|npm|npx|pnpm|yarn|node|python3?|pip3?|uv|bash|sh|rm|mv|cp|cd|ls|cat|echo|grep|sed|awk|chmod|chown|mkdir' +
  '|curl|wget|ssh|scp|rsync|docker|kubectl|systemctl|crontab|brew|apt|psql|openclaw|steward';
const COMMAND = new RegExp(`(?:^|[\\s:：])(?:(?:${PROGRAMS}) [!-~]|--?[a-z][\\w-]{0,40}(?:[ =]|$)|\\$ |&& )`, 'm');

/** Whether a text has a shell command that is not between backticks. Every space and mark in it may matter. */
export const hasBareCommand = (text: string): boolean => COMMAND.test(text.replace(/`[^`]*`/g, '`'));
