// For a line that an edit added: finds the line that it was reworded from, or the file that it was moved from.
import { compareDocs } from '../../base/text/compare.ts';
import { isBlank } from '../../base/text/lines.ts';
import { parseDoc } from '../../base/text/units.ts';
import { getWordSet, scoreSimilarity } from '../../base/text/words.ts';
import { findAddedLines, findCopies, findUnitAtLine, getLines, type TextEdit } from './blame.ts';

const MIN_SIMILARITY = 0.5;
/** A shorter line, such as "Done", may leave one file and enter another by chance. */
const MIN_DISTINCTIVE_LENGTH = 20;

export const isDistinctive = (line: string): boolean => line.trim().length >= MIN_DISTINCTIVE_LENGTH;

/** The candidate that shares the most words with `text`, if it shares enough. */
export function findMostSimilar(text: string, candidates: readonly string[]): string | undefined {
  const words = getWordSet(text);
  const scored = candidates.map((line) => ({ line, score: scoreSimilarity(words, getWordSet(line)) }));
  return scored.filter(({ score }) => score >= MIN_SIMILARITY).toSorted((a, b) => b.score - a.score)[0]?.line;
}

/** `line` is a number in the text after the edit, and the result is one in the text before it. */
export function findRewordedLine({ before, after }: TextEdit, line: number): number | undefined {
  if (before === undefined || after === undefined) return undefined;
  const [old, next] = [parseDoc(before), parseDoc(after)];
  const unit = findUnitAtLine(next, line);
  const [oldIndex = -1] = [...compareDocs(old, next).reworded].find(([, to]) => to === unit?.index) ?? [];
  const oldUnit = old.units[oldIndex];
  if (!unit || !oldUnit) return undefined;
  if (!unit.text.includes('\n')) return oldUnit.line;
  // The unit is a block of code or the like, in which only some lines changed.
  const wording = findMostSimilar(getLines(after)[line - 1] ?? '', findAddedLines(unit.text, oldUnit.text));
  return wording === undefined ? undefined : oldUnit.line + getLines(oldUnit.text).indexOf(wording);
}

/** Finds the line among those that the same version took out of other files. Its indentation may have changed. */
export function findMovedLine<Edit extends TextEdit>(
  after: string,
  line: number,
  others: readonly Edit[],
): { edit: Edit; line: number } | undefined {
  const lines = getLines(after).map((each) => each.trim());
  const text = lines[line - 1] ?? '';
  const neighbours = [
    lines.slice(0, line - 1).findLast((each) => !isBlank(each)),
    lines.slice(line).find((each) => !isBlank(each)),
  ];
  for (const edit of others.filter(({ before }) => before?.includes(text))) {
    const removed = findAddedLines(edit.after, edit.before);
    const moved = removed.find((each) => each.trim() === text);
    if (moved === undefined) continue;
    if (isDistinctive(text) || removed.some((each) => neighbours.includes(each.trim())))
      return { edit, line: findCopies(edit.before, moved)[0] ?? 1 };
  }
  return undefined;
}
