// Finds the `@` words that Gemini CLI treats as imports.
import type { TextRange } from '../../base/text/lines.ts';

export interface ImportMention extends TextRange {
  /** Without the `@`. */
  readonly specifier: string;
}

/**
 * Gemini CLI does not recognize fences. A run of backticks opens code, and the next run of the same length closes it. If
 * no run does, Gemini CLI tries fewer backticks, until the run closes itself. `longestAfter` keeps this search linear.
 */
function findCodeSpans(text: string): TextRange[] {
  const runs = Array.from(text.matchAll(/`+/g), ({ index, 0: run }) => ({
    from: index,
    to: index + run.length,
    longestAfter: 0,
  }));
  let longest = 0;
  for (const run of runs.toReversed()) {
    run.longestAfter = longest;
    longest = Math.max(longest, run.to - run.from);
  }

  const code: TextRange[] = [];
  let open: { from: number; size: number } | undefined;
  for (const run of runs) {
    let { from } = run;
    if (open) {
      if (run.to - from < open.size) continue;
      from += open.size;
      code.push({ from: open.from, to: from });
    }
    const left = run.to - from;
    const size = Math.min(left, run.longestAfter);
    if (size * 2 > left) open = { from, size };
    else open = left % 2 === 1 && run.longestAfter > 0 ? { from: run.to - 1, size: 1 } : undefined;
  }
  return code;
}

export function findImportMentions(text: string): ImportMention[] {
  const words = [...text.matchAll(/@(?<![^ \t\r\n]@)[A-Za-z./][^ \t\r\n]*/g)];
  const code = words.length > 0 ? findCodeSpans(text) : [];
  let next = 0;
  return words.flatMap(({ index: from, 0: word }) => {
    while ((code[next]?.to ?? Infinity) <= from) next++;
    return (code[next]?.from ?? Infinity) <= from ? [] : [{ from, to: from + word.length, specifier: word.slice(1) }];
  });
}
