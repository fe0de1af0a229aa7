// Follows lines back through the versions of a file.
import { groupBy } from '../../base/collections.ts';
import { memoize, memoizeRecent } from '../../base/memoize.ts';
import type { FileText } from '../../base/paths/files.ts';
import { compareDocs } from '../../base/text/compare.ts';
import { BOM, isBlank, splitBom, splitLineTexts } from '../../base/text/lines.ts';
import { parseDoc, type ParsedDoc, type TextUnit } from '../../base/text/units.ts';

export interface TextEdit {
  readonly before: FileText;
  readonly after: FileText;
  /** For a merge: the file on its other side. */
  readonly merged?: FileText;
}

/** Identifies a line without its number, which changes with every edit above it. */
export interface LineKey {
  readonly text: string;
  /** Which of the file's identical lines it is, counted from 0. */
  readonly copy: number;
}

export const getLines = (text: FileText): string[] => splitLineTexts(splitBom(text ?? '')[1]);

const getNonBlankLines = (text: FileText): string[] => getLines(text).filter((line) => !isBlank(line));

/** Cached, because each version is read twice: as the result of one edit, and as the start of the next. */
const indexLines = memoizeRecent(4, (text: FileText) => {
  const lines = getLines(text);
  const numbers = lines.map((_, at) => at + 1);
  return groupBy(numbers, (line) => lines[line - 1]);
});

/** The numbers of the lines that have exactly this text, counted from 1. */
export const findCopies = (file: FileText, text: string): readonly number[] => indexLines(file).get(text) ?? [];

/** For following one line through many versions, where splitting each version into lines would take too long. */
export function countCopies(fileText: FileText, text: string): number {
  const file = fileText ?? '';
  let count = 0;
  for (let at = text === '' ? -1 : file.indexOf(text); at !== -1; at = file.indexOf(text, at + text.length)) {
    const [isAtStart, end] = [
      at === 0 || file[at - 1] === '\n' || (at === 1 && file.startsWith(BOM)),
      at + text.length,
    ];
    if (isAtStart && (end === file.length || file[end] === '\n' || file.startsWith('\r\n', end))) count++;
  }
  return count;
}

export function getLineKey(file: FileText, line: number): LineKey {
  const text = getLines(file)[line - 1] ?? '';
  return { text, copy: findCopies(file, text).indexOf(line) };
}

/** If the file has fewer copies of the line, this is the last one. */
export function findLine(file: FileText, { text, copy }: LineKey): number | undefined {
  const copies = findCopies(file, text);
  return copies[copy] ?? copies.at(-1);
}

export const findUnitAtLine = ({ units }: ParsedDoc, line: number): TextUnit | undefined =>
  units.findLast((unit) => unit.line <= line);

/** The lines that occur more often in the new text than in the old. Moved lines are not included. */
export function findAddedLines(before: FileText, after: FileText): string[] {
  const old = groupBy(getNonBlankLines(before), (line) => line);
  return getNonBlankLines(after).filter((line) => old.get(line)?.pop() === undefined);
}

/** For each copy of a line after an edit, which copy it was before. Undefined for those that the edit added. */
function matchCopies({ before, after }: TextEdit, text: string): (number | undefined)[] {
  const [old, next] = [findCopies(before, text), findCopies(after, text)];
  if (old.length === next.length || old.length === 0) return next.map((_, copy) => (old[copy] ? copy : undefined));
  const [oldDoc, nextDoc] = [parseDoc(before ?? ''), parseDoc(after ?? '')];
  const { from } = compareDocs(oldDoc, nextDoc);
  const matched = next.map((line) => {
    const unit = findUnitAtLine(nextDoc, line);
    const oldUnit = unit && oldDoc.units[from[unit.index] ?? -1];
    return unit && oldUnit ? old.indexOf(oldUnit.line + line - unit.line) : -1;
  });
  // A copy that the comparison lost sight of, such as one in an edited block of code, is not new either.
  const taken = new Set(matched);
  const spare = [...old.keys()].filter((copy) => !taken.has(copy));
  return matched.map((copy) => (copy === -1 ? spare.shift() : copy));
}

/**
 * Returns a function that gives a line's key before an edit, or undefined if the edit added the line. An edit on the
 * other side of a merge does not have the line at all, and leaves its key as it is.
 */
export function followLinesBack(edit: TextEdit): (key: LineKey) => LineKey | undefined {
  const getMatches = memoize((text: string) => matchCopies(edit, text));
  return (key) => {
    const matches = getMatches(key.text);
    if (matches.length === 0) return key;
    const copy = matches[Math.min(key.copy, matches.length - 1)];
    if (copy !== undefined) return { text: key.text, copy };
    const isFromOtherSide = findCopies(edit.merged, key.text).length > findCopies(edit.before, key.text).length;
    return isFromOtherSide ? key : undefined;
  };
}

/** Finds the newest step that wrote each line of a text. `steps` must be ordered newest first. */
export async function blameLines<Step extends TextEdit>(
  file: string,
  steps: AsyncIterable<Step>,
): Promise<{ text: string; step: Step | undefined }[]> {
  const texts = getLines(file);
  const lines = texts
    .slice(0, texts.findLastIndex((text) => !isBlank(text)) + 1)
    .map((text): { text: string; step: Step | undefined } => ({ text, step: undefined }));
  const nonBlankLines = lines.filter(({ text }) => !isBlank(text));
  const unattributed = new Map(
    [...groupBy(nonBlankLines, ({ text }) => text)].flatMap(([text, copies]) =>
      copies.map((line, copy) => [line, { text, copy }] as const),
    ),
  );
  for await (const step of steps) {
    const follow = followLinesBack(step);
    for (const [line, key] of unattributed) {
      const earlier = follow(key);
      if (earlier) unattributed.set(line, earlier);
      else {
        line.step = step;
        unattributed.delete(line);
      }
    }
    if (unattributed.size === 0) break;
  }
  return lines;
}
