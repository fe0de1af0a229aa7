import { groupBy } from '../../base/group-by.ts';
import { isBlank, lineTexts, splitBom } from '../../base/text/lines.ts';

const writtenLines = (text: string | undefined): string[] =>
  lineTexts(splitBom(text ?? '')[1]).filter((line) => !isBlank(line));

/** The lines that occur more often in the new text than in the old. Moved lines are not included. */
export function linesGained(before: string | undefined, after: string | undefined): string[] {
  const old = groupBy(writtenLines(before), (line) => line);
  return writtenLines(after).filter((line) => old.get(line)?.pop() === undefined);
}

/** Finds the newest step that wrote each line of a text. `steps` must be ordered newest first. */
export async function blame<Step extends { readonly before: string | undefined; readonly after: string | undefined }>(
  text: string,
  steps: AsyncIterable<Step>,
): Promise<{ text: string; step: Step | undefined }[]> {
  const lines = lineTexts(splitBom(text)[1].trimEnd()).map((line): { text: string; step: Step | undefined } => ({
    text: line,
    step: undefined,
  }));
  const open = groupBy(
    lines.filter((line) => !isBlank(line.text)),
    (line) => line.text,
  );
  for await (const step of steps) {
    for (const written of linesGained(step.before, step.after)) {
      const line = open.get(written)?.pop();
      if (line) line.step = step;
      if (open.get(written)?.length === 0) open.delete(written);
    }
    if (open.size === 0) break;
  }
  return lines;
}
