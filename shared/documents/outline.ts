// Reads markdown that people write as headings with `- name: value` fields: constraints.md and tasks/ACTIVE.md.
// Each line keeps its position, so that a mistake has a line number and an edit changes no other line.
import { assertDefined } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { formatNumber } from '../base/text/format.ts';
import { splitBom } from '../base/text/lines.ts';
import { getFrontMatterLength, getHeadingLevel, getHeadingTitle, markFencedLines } from '../base/text/markdown.ts';

export interface SourceLine {
  /** Counted from 0. */
  readonly index: number;
  /** The line as written, without its ending. */
  readonly raw: string;
  readonly ending: string;
  /** The line with comments and front matter replaced by spaces, so that offsets stay the same. */
  readonly text: string;
}

export interface FieldLine<Name> {
  readonly field: Name;
  readonly line: SourceLine;
  /** Where the value starts in the line's `text`. */
  readonly valueAt: number;
}

export interface OutlineLine<Name> extends SourceLine {
  /** A line of a code block is never a heading or a field. */
  readonly isFenced: boolean;
  readonly isHeading: boolean;
  readonly entry?: FieldLine<Name> & { readonly isListItem: boolean };
  /** The message for a list item that looks like a misspelled field. */
  readonly typo?: string;
}

/** How one kind of file writes its fields. */
export interface OutlineSyntax<Name> {
  /** Matches a line up to its value. The groups are the list marker and the name. */
  matchField(text: string): RegExpExecArray | null;
  /** The fields by each accepted spelling, in lower case. */
  readonly fields: ReadonlyMap<string, Name>;
  /** The field that an unknown name was probably meant to be. */
  suggestField(name: string): string | undefined;
  /** Whether a terminal's colour codes are removed from each line's `text`. */
  readonly stripsColours: boolean;
}

interface Outline<Name> {
  readonly lines: readonly OutlineLine<Name>[];
  /** Why none of the file can be read. */
  readonly unreadable?: Mistake;
}

export interface Mistake {
  /** Counted from 1. */
  readonly line: number;
  /** Names the cause, and the fix unless that is obvious. */
  readonly message: string;
}

export const NOT_UTF8_MESSAGE = 'The file is saved as UTF-16, or is not text. Save it as UTF-8.';

export const createMistake = ({ index }: SourceLine, message: string): Mistake => ({ line: index + 1, message });

export const sortMistakes = (mistakes: readonly Mistake[]): Mistake[] => mistakes.toSorted((a, b) => a.line - b.line);

export const formatMistake = (file: string, { line, message }: Mistake): string => `${file}, line ${line}: ${message}`;

/** Terminal output keeps its colour codes when it is redirected to a file. */
// oxlint-disable-next-line no-control-regex -- they start with the escape character
export const stripColourCodes = (text: string): string => text.replace(/\u001b\[[\d;:]*[mK]/g, '');

const blankOut = (text: string): string => text.replace(/[^\r\n]/g, ' ');

/** Front matter and comments are notes for the steward only. Inside backticks, `<!--` is part of a value. */
function blankComments(body: string): string {
  const candidateLength = getFrontMatterLength(body.replace(/\r(?!\n)/g, '\n'));
  // If there is a heading between the two `---` lines, they are horizontal rules and not front matter.
  const frontMatterLength = /[\r\n]##+ /.test(body.slice(0, candidateLength)) ? 0 : candidateLength;
  let text = blankOut(body.slice(0, frontMatterLength));
  const marks = /(?<!`)(`{1,8})[^`\r\n].*?(?<!`)\1(?!`)|<!--/g;
  const lastClose = body.lastIndexOf('-->');
  marks.lastIndex = frontMatterLength;
  for (let mark = marks.exec(body); mark && mark.index < lastClose; mark = marks.exec(body)) {
    if (mark[0] !== '<!--') continue;
    marks.lastIndex = body.indexOf('-->', mark.index) + '-->'.length;
    text += body.slice(text.length, mark.index) + blankOut(body.slice(mark.index, marks.lastIndex));
  }
  // Text pasted from a web page can have no-break spaces instead of ordinary ones.
  return (text + body.slice(text.length)).replaceAll('\u00a0', ' ');
}

export function checkLineLimit(source: string): Mistake | undefined {
  const lineStarts = /(?:\r\n|\r(?!\n)|\n)(?!$)/g;
  for (let line = 1; line <= LIMITS.recordLines; line++) if (!lineStarts.test(source)) return undefined;
  return {
    line: LIMITS.recordLines + 1,
    message: `The file has more than ${formatNumber(LIMITS.recordLines)} lines, so none of it is read. Remove what is no longer needed.`,
  };
}

function parseField<Name>(line: SourceLine, syntax: OutlineSyntax<Name>): Pick<OutlineLine<Name>, 'entry' | 'typo'> {
  const [prefix = '', marker, name = ''] = syntax.matchField(line.text) ?? [];
  const field = syntax.fields.get(name.toLowerCase());
  if (field) return { entry: { field, line, valueAt: prefix.length, isListItem: marker !== undefined } };
  const suggestion = marker && syntax.suggestField(name.toLowerCase());
  if (!suggestion) return {};
  return { typo: `"${name}" is not a field. Write "${suggestion}", or reword the line if it is ordinary text.` };
}

export function parseOutline<Name>(source: string, syntax: OutlineSyntax<Name>): Outline<Name> {
  const [, body] = splitBom(source);
  const unreadable =
    checkLineLimit(source) ?? (source.includes('\0') ? { line: 1, message: NOT_UTF8_MESSAGE } : undefined);
  // The whole file counts as one blank line, so that an edit loses none of it.
  if (unreadable)
    return { lines: [{ index: 0, raw: body, ending: '', text: '', isFenced: false, isHeading: false }], unreadable };

  const parts = body.split(/(\r\n?|\n)/);
  const texts = blankComments(body)
    .split(/\r\n?|\n/)
    .map((text) => (syntax.stripsColours ? stripColourCodes(text) : text));
  const fenced = markFencedLines(texts);
  const lines = texts.map((text, index): OutlineLine<Name> => {
    const line = { index, text, raw: assertDefined(parts[2 * index]), ending: parts[2 * index + 1] ?? '' };
    if (fenced[index]) return { ...line, isFenced: true, isHeading: false };
    return { ...line, isFenced: false, isHeading: getHeadingLevel(text) > 0, ...parseField(line, syntax) };
  });
  return { lines };
}

export const getOutlineTitle = ({ text }: SourceLine): string => getHeadingTitle(text).replace(/\s#+$/, '').trim();
