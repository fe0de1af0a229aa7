// Markdown block structure, line by line. marked's lexer is not used here: it changes line endings, gives no offsets,
// and lets an unclosed fence run to the end of the file.
import { detectLineEndingOrCr, isBlank, splitBom, toLf } from './lines.ts';

const HEADING = /^ {0,3}(#{1,6})(?:[ \t]|$)/;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
export const LIST_MARKER = /^\s*(?:[-*+]|\d{1,9}[.)])(?:[ \t]|$)/;

const UNDERLINE = /^ {0,3}(={2,}|-{2,})[ \t]*$/;

/** 1 or 2 if `next` underlines `line` as a heading, else 0. `line` must be the first line of a paragraph. */
export function getUnderlineLevel(line: string, next: string): number {
  const mark = UNDERLINE.exec(next)?.[1];
  if (!mark || !/^[^\s<>|`~]/.test(line) || !/[\p{L}\p{N}]/u.test(line)) return 0;
  return mark.startsWith('=') ? 1 : 2;
}

/** 1 to 6, or 0 if the text is not a heading. Pass an underlined heading together with its underline. */
export function getHeadingLevel(text: string): number {
  const [line = '', next] = text.includes('\n') ? text.split('\n', 2) : [text];
  return HEADING.exec(line)?.[1]?.length ?? (next === undefined ? 0 : getUnderlineLevel(line, next));
}

export const getHeadingTitle = (text: string): string =>
  text
    .replace(HEADING, '')
    .replace(/\n {0,3}(?:=+|-+)[ \t]*$/, '')
    .trim();

/** The line without its heading or list marker. */
export const stripLineMarker = (line: string): string => getHeadingTitle(line).replace(LIST_MARKER, '').trim();

export const getIndent = (line: string): number => line.length - line.trimStart().length;

/**
 * Returns a function that finds the closing line of a fence that opens at a given line. Call it with rising line
 * indexes. An unclosed fence is ignored: otherwise one stray line would turn the rest of the file into a single block,
 * and every append would be a conflict.
 */
export function createFenceFinder(lines: readonly string[]): (open: number) => number | undefined {
  const fences = lines.flatMap((line, at) => {
    const run = FENCE.exec(line)?.[1];
    return run ? [{ at, run, isBare: line.trim() === run }] : [];
  });
  const unclosed: string[] = [];
  let index = 0;
  return (at) => {
    while ((fences[index]?.at ?? at) < at) index++;
    const open = fences[index];
    if (open?.at !== at || unclosed.some((run) => open.run.startsWith(run))) return undefined;
    for (let other = index + 1; other < fences.length; other++) {
      const close = fences[other];
      if (close?.isBare && close.run.startsWith(open.run)) return close.at;
    }
    unclosed.push(open.run);
    return undefined;
  };
}

/** For each line that opens a fenced block, the line that closes it. */
export function findFencedBlocks(lines: readonly string[]): Map<number, number> {
  const [blocks, findClosingLine] = [new Map<number, number>(), createFenceFinder(lines)];
  for (let at = 0; at < lines.length; at++) {
    const close = findClosingLine(at);
    if (close === undefined) continue;
    blocks.set(at, close);
    at = close;
  }
  return blocks;
}

/** Whether each line belongs to a fenced block, its fences included. */
export function markFencedLines(lines: readonly string[]): boolean[] {
  const fenced = lines.map(() => false);
  for (const [open, close] of findFencedBlocks(lines)) fenced.fill(true, open, close + 1);
  return fenced;
}

/** The length of the front matter, including the ending of its closing line. 0 if there is none. */
export const getFrontMatterLength = (text: string): number =>
  /^---[ \t]*\r?\n(?:[^\n]*\n)*?---[ \t]*\r?\n/.exec(text)?.[0].length ?? 0;

function withoutComments(text: string): string {
  let result = '';
  for (let from = 0; ;) {
    const open = text.indexOf('<!--', from);
    const close = open < 0 ? -1 : text.indexOf('-->', open);
    if (close < 0) return result + text.slice(from);
    result += text.slice(from, open);
    from = close + '-->'.length;
  }
}

/** The text of a shared file without comments and front matter, which are notes for the steward. Endings become LF. */
export function stripStewardNotes(source: string): string {
  const body = toLf(splitBom(source)[1]);
  return withoutComments(body.slice(getFrontMatterLength(body)));
}

/** Appends lines, using the text's own line ending. It adds a blank line first, except between two list items. */
export function appendLines(text: string, lines: readonly string[]): string {
  const ending = detectLineEndingOrCr(text);
  const lfText = toLf(text);
  const isTight = [lfText.trimEnd().split('\n').at(-1), lines[0]].every((line) => LIST_MARKER.test(line ?? ''));
  const withEnding = isBlank(text) || lfText.endsWith('\n') ? text : text + ending;
  const gap = isTight || isBlank(text) || lfText.endsWith('\n\n') ? '' : ending;
  return withEnding + gap + lines.map((line) => line + ending).join('');
}

/** Whether the whole line is one HTML comment. Runtimes label their entries with such lines. */
export const isComment = (line: string): boolean => /^<!--.*-->\s*$/.test(line);

/** Whether a line introduces what follows it, as "Ask first:" does. */
export const isLeadIn = (line: string): boolean => /[:：][\s*_]{0,4}$/.test(line.trimEnd());
