// Tells whether two versions of a passage differ in their words, or only in their numbers, punctuation or spacing.
import { assertDefined } from '../errors.ts';
import { LIST_MARKER } from './markdown.ts';
import { hasBareCommand, hasNegation, isNegation, parseProse, type ProseToken } from './prose.ts';

export interface ValueChange {
  readonly from: string;
  readonly to: string;
}

export interface WordingDifference {
  readonly difference: 'words' | 'numbers' | 'punctuation' | 'spacing';
  /** For `numbers`: each number, date or time that differs. */
  readonly values?: readonly ValueChange[] | undefined;
}

const WORDS: WordingDifference = { difference: 'words' };
/** From the least to the most that a reader has to look at. */
const DIFFERENCE_ORDER = ['spacing', 'punctuation', 'numbers', 'words'] as const;

/** The difference of a change that has several parts. */
export function combineDifferences(parts: readonly WordingDifference[]): WordingDifference {
  const difference = DIFFERENCE_ORDER.findLast((kind) => parts.some((part) => part.difference === kind)) ?? 'words';
  return difference === 'numbers' ? { difference, values: parts.flatMap(({ values = [] }) => values) } : { difference };
}

/** The space in a table's cells, and the length of its rules, only align its columns. */
const normalizeTableRow = (line: string): string =>
  /^[\s|:-]+$/.test(line)
    ? line.replace(/[^|]/g, '')
    : line
        .split('|')
        .map((cell) => cell.trim())
        .join(' | ');

/** The marker of the first line is dropped. Later ones become a bullet, because they show where an item ends. */
const normalizeLines = (lines: readonly string[]): string =>
  lines
    .map((line, at) => (/^\s*\|/.test(line) ? normalizeTableRow(line) : line.replace(LIST_MARKER, at > 0 ? '• ' : '')))
    .map((line) => line.trim())
    .join('\n');

const removeSpaces = (text: string): string => text.replace(/\s/g, '');
/** An ellipsis or a dash is the same mark at any length. */
const getMarks = (gap: string): string =>
  removeSpaces(gap)
    .replace(/\.{3,}/g, '…')
    .replace(/-+/g, '-');
/** These marks change what a sentence says: a question, an aside, a quotation, a plural's apostrophe. */
const getMeaningfulMarks = (gap: string): string => gap.replace(/[^?()'"]/g, '');
const getPause = (gap: string): string => (/[.;!]/.test(gap) ? 'long' : /[,:-]/.test(gap) ? 'short' : 'none');

const CONDITION =
  /\b(?:if|when(?:ever)?|only|before|after|until|otherwise)\b|如果|若|只|仅|之前|之后|場合|なら|たら|だけ|경우|[하으되]면|если|когда|только/i;

/** Whether the gap between two tokens can differ like this without changing the sense. */
function isHarmlessGap(
  [old, next]: readonly [string, string],
  [left, right]: readonly [ProseToken | undefined, ProseToken | undefined],
  hasScope: boolean,
): boolean {
  if (old === next) return true;
  const touches = (test: (token: ProseToken) => boolean): boolean => [left, right].some((each) => each && test(each));
  const isAsciiSymbol = ({ kind, text }: ProseToken): boolean => kind === 'symbol' && /^[!-~]/.test(text);
  // A space can split a path, an operator or a number: `/ tmp`, `! =`, `- 5`.
  if (left && right && (old === '' || next === '') && touches(isAsciiSymbol)) return false;
  if (getMarks(old) === getMarks(next)) return true;

  if (getMeaningfulMarks(old) !== getMeaningfulMarks(next)) return false;
  const isFullStop = !right && left?.kind !== 'symbol' && [old, next].every((gap) => /^[.!]?$/.test(getMarks(gap)));
  if (isFullStop) return true;
  if (touches((token) => (token.kind !== 'word' && token.kind !== 'code') || isNegation(token))) return false;
  // With no space after it, a mark is part of a name: `user:group`.
  const joinsNames =
    [old, next].some((gap) => /^[:,;!]$/.test(gap)) && [left, right].every((each) => each && /^\w/.test(each.text));
  const pauses = [getPause(old), getPause(next)];
  // Where a sentence ends decides what its words belong to: "Wait for Tom. Today we pay", "Wait for Tom today".
  const movesSentenceEnd = pauses.includes('long') && pauses.includes('none');
  return !joinsNames && !movesSentenceEnd && (!hasScope || pauses[0] === pauses[1]);
}

/** Compares lines of markdown that are not in a fenced block. */
export function compareWording(removed: readonly string[], added: readonly string[]): WordingDifference {
  if (removed.length === 0 || added.length === 0) return WORDS;
  const [before, after] = [normalizeLines(removed), normalizeLines(added)];
  if (before !== after && (hasBareCommand(before) || hasBareCommand(after))) return WORDS;
  const [old, next] = [parseProse(before), parseProse(after)];
  if (old.tokens.length !== next.tokens.length || (old.tokens.length === 0 && before !== after)) return WORDS;

  // Any pause decides how far a negation or a condition reaches: "Do not delete, move or rename".
  const hasScope = hasNegation(old) || CONDITION.test(before);
  const values: ValueChange[] = [];
  for (const [at, token] of old.tokens.entries()) {
    const other = assertDefined(next.tokens[at]);
    if (!isHarmlessGap([token.gap, other.gap], [old.tokens[at - 1], token], hasScope)) return WORDS;
    if (token.text === other.text) continue;
    if (token.kind !== 'value' || other.kind !== 'value') return WORDS;
    values.push({ from: token.text, to: other.text });
  }
  if (!isHarmlessGap([old.tail, next.tail], [old.tokens.at(-1), undefined], hasScope)) return WORDS;
  if (values.length > 0) return { difference: 'numbers', values };
  return { difference: removeSpaces(removed.join('')) === removeSpaces(added.join('')) ? 'spacing' : 'punctuation' };
}
