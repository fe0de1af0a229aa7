// A file of records that people type, as lines that keep their place: a mistake has a line, and an edit touches no other.
import { sure } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { splitBom, usualEnding } from './lines.ts';
import { frontMatterLength, headingTitle } from './markdown.ts';
import { number } from './wording.ts';

export interface SourceLine {
  /** Counted from 0. */
  readonly index: number;
  /** As written, and its ending. */
  readonly raw: string;
  readonly ending: string;
  /** The same with notes to the steward blanked out, so that offsets agree. */
  readonly text: string;
}

export interface Mistake {
  /** Counted from 1. */
  readonly line: number;
  /** A sentence that names the cause, and the cure where that is not plain. */
  readonly message: string;
}

export const mistakeNote = (file: string, { line, message }: Mistake): string => `${file}, line ${line}: ${message}`;

/** What a program prints for a terminal keeps these when it is sent to a file. */
// oxlint-disable-next-line no-control-regex -- they start with the escape character
export const withoutColours = (text: string): string => text.replace(/\u001b\[[\d;:]*[mK]/g, '');
export const COLOUR_CODES = 'This line is misread because of a terminal’s colour codes in it. Take them out.';

const blanked = (text: string): string => text.replace(/[^\r\n]/g, ' ');

/** Front matter and comments are notes to the steward. In backticks a comment's marks are part of a value. */
function spoken(body: string): string {
  const between = frontMatterLength(body.replace(/\r(?!\n)/g, '\n'));
  // A file may just as well start with a rule between two lines across.
  const matter = /[\r\n]##+ /.test(body.slice(0, between)) ? 0 : between;
  let text = blanked(body.slice(0, matter));
  const marks = /(?<!`)(`{1,8})[^`\r\n].*?(?<!`)\1(?!`)|<!--/g;
  const lastClose = body.lastIndexOf('-->');
  marks.lastIndex = matter;
  for (let mark = marks.exec(body); mark && mark.index < lastClose; mark = marks.exec(body)) {
    if (mark[0] !== '<!--') continue;
    marks.lastIndex = body.indexOf('-->', mark.index) + '-->'.length;
    text += body.slice(text.length, mark.index) + blanked(body.slice(mark.index, marks.lastIndex));
  }
  // Text pasted from a page has no-break spaces where its author typed ordinary ones.
  return (text + body.slice(text.length)).replaceAll('\u00a0', ' ');
}

export function sourceLines(source: string): SourceLine[] {
  const [, body] = splitBom(source);
  const [parts, texts] = [body.split(/(\r\n?|\n)/), spoken(body).split(/\r\n?|\n/)];
  return texts.map((text, index) => ({ index, text, raw: sure(parts[2 * index]), ending: parts[2 * index + 1] ?? '' }));
}

/** For a file with too many lines: its mistake, and all of it as one blank line, so that an edit loses none. */
export function pastLimit(source: string): { lines: SourceLine[]; mistake: Mistake } | undefined {
  const starts = /(?:\r\n|\r(?!\n)|\n)(?!$)/g;
  for (let line = 1; line <= LIMITS.recordLines; line++) if (!starts.test(source)) return undefined;
  return {
    lines: [{ index: 0, raw: splitBom(source)[1], ending: '', text: '' }],
    mistake: {
      line: LIMITS.recordLines + 1,
      message: `The file has more than ${number(LIMITS.recordLines)} lines, so none of it is read. Take out what is no longer needed.`,
    },
  };
}

export const titleIn = ({ text }: SourceLine): string => headingTitle(text).replace(/\s#+$/, '').trim();

/** By a line's index, the lines that take its place. */
export type Rewrites = Map<number, string[]>;

/** New lines end as the one that they replace does, and a text without a final newline stays without one. */
export function withRewrites(source: string, lines: readonly SourceLine[], rewrites: Rewrites): string {
  const usual = lines[0]?.ending === '\r' ? '\r' : usualEnding(source);
  const kept = lines.flatMap(({ index, raw, ending }) =>
    (rewrites.get(index) ?? [raw]).map((text) => ({ text, ending: ending || usual })),
  );
  return splitBom(source)[0] + kept.map(({ text, ending }, at) => text + (at < kept.length - 1 ? ending : '')).join('');
}
