import { groupBy } from '../../base/collections.ts';
import { isBlank, splitBom, splitLineTexts } from '../../base/text/lines.ts';

const getNonBlankLines = (text: string | undefined): string[] =>
  splitLineTexts(splitBom(text ?? '')[1]).filter((line) => !isBlank(line));

/** The lines that occur more often in the new text than in the old. Moved lines are not included. */
export function findAddedLines(before: string | undefined, after: string | undefined): string[] {
  const old = groupBy(getNonBlankLines(before), (line) => line);
  return getNonBlankLines(after).filter((line) => old.get(line)?.pop() === undefined);
}

/** Finds the newest step that wrote each line of a text. `steps` must be ordered newest first. */
export async function blameLines<Step extends Readonly<Record<'before' | 'after', string | undefined>>>(
  text: string,
  steps: AsyncIterable<Step>,
): Promise<{ text: string; step: Step | undefined }[]> {
  const texts = splitLineTexts(splitBom(text)[1].trimEnd());
  const lines = texts.map((line): { text: string; step: Step | undefined } => ({ text: line, step: undefined }));
  const nonBlankLines = lines.filter((line) => !isBlank(line.text));
  const unattributed = groupBy(nonBlankLines, (line) => line.text);
  for await (const step of steps) {
    for (const added of findAddedLines(step.before, step.after)) {
      const line = unattributed.get(added)?.pop();
      if (line) line.step = step;
      if (unattributed.get(added)?.length === 0) unattributed.delete(added);
    }
    if (unattributed.size === 0) break;
  }
  return lines;
}
