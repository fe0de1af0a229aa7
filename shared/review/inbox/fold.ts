import type { CardLine } from './card-diff.ts';

/** A stretch of lines that is either shown or folded away. `to` is not included. */
export interface LineRun {
  readonly from: number;
  readonly to: number;
  readonly isShown: boolean;
}

/** Shows each wanted line with its headings and `margin` lines around it. */
export function foldLines(
  lines: readonly CardLine[],
  isWanted: (line: CardLine, at: number) => boolean,
  margin: number,
): LineRun[] {
  const shown = new Set<number>();
  let headings: { at: number; level: number }[] = [];
  lines.forEach((line, at) => {
    const { level } = line;
    if (level) headings = [...headings.filter((heading) => heading.level < level), { at, level }];
    if (!isWanted(line, at)) return;
    // The file's title says nothing about where a line is.
    for (const heading of headings) if (heading.level > 1 || headings.length === 1) shown.add(heading.at);
    // A change that is folded away must not appear as the context of another.
    for (let near = at - margin; near <= at + margin; near++) if (near === at || !lines[near]?.change) shown.add(near);
  });

  const runs: LineRun[] = [];
  lines.forEach((_, at) => {
    const isShown = shown.has(at);
    const from = runs.at(-1)?.isShown === isShown ? runs.pop()?.from : undefined;
    runs.push({ from: from ?? at, to: at + 1, isShown });
  });
  return runs;
}
