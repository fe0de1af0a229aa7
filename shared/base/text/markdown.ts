// The little of markdown's block structure that works on single source lines.
import { endingIn, isBlank, splitBom, toLf } from './lines.ts';

const HEADING = /^ {0,3}(#{1,6})(?:[ \t]|$)/;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
export const LIST_MARKER = /^\s*(?:[-*+]|\d{1,9}[.)])(?:[ \t]|$)/;

const UNDERLINE = /^ {0,3}(={2,}|-{2,})[ \t]*$/;

/** 1 or 2 if `next` underlines `line` and so makes it a heading, else 0. Only a line that starts a paragraph is asked about. */
export function underlineLevel(line: string, next: string): number {
  const mark = UNDERLINE.exec(next)?.[1];
  if (!mark || !/^[^\s<>|`~]/.test(line) || !/[\p{L}\p{N}]/u.test(line)) return 0;
  return mark.startsWith('=') ? 1 : 2;
}

/** 1 to 6, or 0 for a line that is no heading. An underlined heading is given with its underline. */
export function headingLevel(text: string): number {
  const [line = '', next] = text.includes('\n') ? text.split('\n', 2) : [text];
  return HEADING.exec(line)?.[1]?.length ?? (next === undefined ? 0 : underlineLevel(line, next));
}

export const headingTitle = (text: string): string =>
  text
    .replace(HEADING, '')
    .replace(/\n {0,3}(?:=+|-+)[ \t]*$/, '')
    .trim();

/** A line without the marks that make it a heading or a list item. */
export const unmarked = (line: string): string => headingTitle(line).replace(LIST_MARKER, '').trim();

export const indentOf = (line: string): number => line.length - line.trimStart().length;

/**
 * Finds the line that closes a block opened at a given line. Ask in rising order. A fence that is never closed opens
 * nothing: otherwise one stray line would make the rest of a file a single block, and every append to it a conflict.
 */
export function fenceCloser(lines: readonly string[]): (open: number) => number | undefined {
  const fences = lines.flatMap((line, at) => {
    const run = FENCE.exec(line)?.[1];
    return run ? [{ at, run, bare: line.trim() === run }] : [];
  });
  const unclosed: string[] = [];
  let index = 0;
  return (at) => {
    while ((fences[index]?.at ?? at) < at) index++;
    const open = fences[index];
    if (open?.at !== at || unclosed.some((run) => open.run.startsWith(run))) return undefined;
    for (let other = index + 1; other < fences.length; other++) {
      const close = fences[other];
      if (close?.bare && close.run.startsWith(open.run)) return close.at;
    }
    unclosed.push(open.run);
    return undefined;
  };
}

/** For each line that opens a fenced block, the line that closes it. */
export function fencedBlocks(lines: readonly string[]): Map<number, number> {
  const [blocks, closerOf] = [new Map<number, number>(), fenceCloser(lines)];
  for (let at = 0; at < lines.length; at++) {
    const close = closerOf(at);
    if (close === undefined) continue;
    blocks.set(at, close);
    at = close;
  }
  return blocks;
}

/** Whether each line belongs to a fenced block, its fences included. */
export function fencedLines(lines: readonly string[]): boolean[] {
  const fenced = lines.map(() => false);
  for (const [open, close] of fencedBlocks(lines)) fenced.fill(true, open, close + 1);
  return fenced;
}

/** The length of a file's leading front matter, with its closing line's ending; 0 without one. */
export const frontMatterLength = (text: string): number =>
  /^---[ \t]*\r?\n(?:[^\n]*\n)*?---[ \t]*\r?\n/.exec(text)?.[0].length ?? 0;

function withoutComments(text: string): string {
  let kept = '';
  for (let from = 0; ;) {
    const open = text.indexOf('<!--', from);
    const close = open < 0 ? -1 : text.indexOf('-->', open);
    if (close < 0) return kept + text.slice(from);
    kept += text.slice(from, open);
    from = close + '-->'.length;
  }
}

/** What a shared file says to an agent, in LF. Its comments and front matter are notes to the steward. */
export function spokenText(source: string): string {
  const body = toLf(splitBom(source)[1]);
  return withoutComments(body.slice(frontMatterLength(body)));
}

/** The lines added at a text's end, in its own line ending. A list stays tight. */
export function appended(text: string, lines: readonly string[]): string {
  const ending = endingIn(text);
  const inLf = toLf(text);
  const isTight = [inLf.trimEnd().split('\n').at(-1), lines[0]].every((line) => LIST_MARKER.test(line ?? ''));
  const closed = isBlank(text) || inLf.endsWith('\n') ? text : text + ending;
  const gap = isTight || isBlank(text) || inLf.endsWith('\n\n') ? '' : ending;
  return closed + gap + lines.map((line) => line + ending).join('');
}

/** A line that is one comment, as runtimes write over their entries to label them. */
export const isComment = (line: string): boolean => /^<!--.*-->\s*$/.test(line);
