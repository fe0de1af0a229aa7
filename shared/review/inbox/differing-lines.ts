import { diffArrays } from 'diff';
import type { Change } from '../../sync/steward/change.ts';

export const splitNonBlankLines = (texts: readonly string[]): string[] =>
  texts.flatMap((text) => text.split('\n')).filter((line) => line.trim() !== '');

/** For a reworded fenced block or paragraph, lists only the lines that differ. A block that moved is listed whole. */
export function findDifferingLines(
  removed: readonly string[],
  added: readonly string[],
): Pick<Change, 'removed' | 'added'> {
  const [before, after] = [new Set(removed), new Set(added)];
  const isRewordedBlock = (text: string): boolean => text.includes('\n') && !(before.has(text) && after.has(text));
  const getLines = (texts: readonly string[]): { line: string; isInBlock: boolean }[] =>
    texts.flatMap((text) => splitNonBlankLines([text]).map((line) => ({ line, isInBlock: isRewordedBlock(text) })));
  const parts =
    removed.some(isRewordedBlock) && added.some(isRewordedBlock)
      ? diffArrays(getLines(removed), getLines(added), {
          comparator: (old, next) => old.isInBlock && next.isInBlock && old.line === next.line,
          maxEditLength: 2_000,
        })
      : undefined;
  if (!parts?.some((part) => part.added || part.removed))
    return { removed: splitNonBlankLines(removed), added: splitNonBlankLines(added) };
  const listLines = (side: 'removed' | 'added'): string[] =>
    parts.flatMap((part) => (part[side] ? part.value.map(({ line }) => line) : []));
  return { removed: listLines('removed'), added: listLines('added') };
}
