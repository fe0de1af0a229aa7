export const BOM = '\ufeff';

type LineEnding = '\n' | '\r\n' | '';

export interface TextLine {
  readonly text: string;
  readonly ending: LineEnding;
}

/** A half-open range of UTF-16 offsets. */
export interface TextRange {
  readonly from: number;
  readonly to: number;
}

/** The last line never has an ending, so it is empty after a final newline. A lone CR does not end a line. */
export function splitLines(text: string): TextLine[] {
  const parts = text.split('\n');
  return parts.map((part, index): TextLine => {
    if (index === parts.length - 1) return { text: part, ending: '' };
    return part.endsWith('\r') ? { text: part.slice(0, -1), ending: '\r\n' } : { text: part, ending: '\n' };
  });
}

export const joinLines = (lines: readonly TextLine[]): string => lines.map((line) => line.text + line.ending).join('');

export const splitLineTexts = (text: string): string[] => text.split(/\r?\n/);

export const splitBom = (text: string): [bom: string, rest: string] =>
  text.startsWith(BOM) ? [BOM, text.slice(1)] : ['', text];

/** The ending that a line added to this text should get. */
export const detectLineEnding = (text: string): '\n' | '\r\n' =>
  text.split('\r\n').length * 2 > text.split('\n').length + 1 ? '\r\n' : '\n';

/** Also returns CR, for a text that has only CR endings. The merge accepts those as line endings. */
export const detectLineEndingOrCr = (text: string): string =>
  text.includes('\r') && !text.includes('\n') ? '\r' : detectLineEnding(text);

export const toLf = (text = ''): string => text.replace(/\r\n?/g, '\n');

export const isBlank = (text: string): boolean => text.trim() === '';

/** Sorts the ranges, and joins those that touch or overlap. */
export function mergeRanges(ranges: readonly TextRange[]): TextRange[] {
  const merged: TextRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && range.from <= last.to) merged[merged.length - 1] = { from: last.from, to: Math.max(last.to, range.to) };
    else if (range.to > range.from) merged.push(range);
  }
  return merged;
}

/** The parts of the ranges that are outside all `holes`, in order. */
export function subtractRanges(ranges: readonly TextRange[], holes: readonly TextRange[]): TextRange[] {
  const sorted = mergeRanges(holes);
  const remaining: TextRange[] = [];
  let first = 0;
  for (const { from: start, to } of mergeRanges(ranges)) {
    let from = start;
    while ((sorted[first]?.to ?? Infinity) <= from) first++;
    for (let at = first, hole = sorted[at]; hole && hole.from < to; hole = sorted[++at]) {
      if (hole.from > from) remaining.push({ from, to: hole.from });
      from = hole.to;
    }
    if (from < to) remaining.push({ from, to });
  }
  return remaining;
}

export const subtractFromRange = (range: TextRange, holes: readonly TextRange[]): TextRange[] =>
  subtractRanges([range], holes);

export const sumRangeLengths = (ranges: readonly TextRange[]): number =>
  ranges.reduce((sum, { from, to }) => sum + to - from, 0);

/** The number of the line that contains an offset, counted from 1. */
export const getLineNumber = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;
