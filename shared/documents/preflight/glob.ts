// A glob matcher whose time is at most the glob's length times the text's. Glob libraries compile to regular expressions
// that backtrack, so `*a*a*a*a*b` and one long word would hang the hook.

const MAX_BRACE_EXPANSIONS = 256;

type GlobToken = '*' | ((character: string) => boolean);

/** Backtracks only to the most recent `*`, which is enough to find any match. */
function matchSequence<Item>(pieces: readonly ('*' | ((item: Item) => boolean))[], items: ArrayLike<Item>): boolean {
  let [piece, item, star, resume] = [0, 0, -1, 0];
  while (item < items.length) {
    const test = pieces[piece];
    if (test === '*') [star, resume] = [piece++, item];
    else if (test?.(items[item] as Item)) [piece, item] = [piece + 1, item + 1];
    else if (star === -1) return false;
    else [piece, item] = [star + 1, ++resume];
  }
  return pieces.slice(piece).every((rest) => rest === '*');
}

function parseGlobToken(part: string): GlobToken {
  if (part === '*') return '*';
  if (part === '?') return () => true;
  if (part.length === 1) return (character) => character === part;
  const isNegated = /^\[[!^]./.test(part);
  const ranges = part.slice(isNegated ? 2 : 1, -1).match(/[^]-[^]|[^]/g) ?? [];
  return (character) =>
    isNegated !== ranges.some((range) => character >= range.charAt(0) && character <= range.slice(-1));
}

export const hasWildcards = (text: string): boolean => /[*?[]/.test(text);

/** Matches one word, or one segment of a path. Braces are not expanded here. */
export function compileWildcard(glob: string): (text: string) => boolean {
  if (!hasWildcards(glob)) return (text) => text === glob;
  const pieces = (glob.match(/\[[^[\]]+\]|[^]/g) ?? []).map(parseGlobToken);
  return (text) => matchSequence(pieces, text);
}

/** Expands `a{b,c}` to `ab` and `ac`. */
export function expandBraces(glob: string): string[] {
  const [choices, open] = [[] as string[], [glob]];
  for (let next = open.pop(); next !== undefined; next = open.pop()) {
    const braces = choices.length + open.length < MAX_BRACE_EXPANSIONS ? /\{([^{},]*,[^{}]*)\}/.exec(next) : null;
    if (!braces) choices.push(next);
    else {
      const [before, after] = [next.slice(0, braces.index), next.slice(braces.index + braces[0].length)];
      open.push(
        ...(braces[1] ?? '')
          .split(',', MAX_BRACE_EXPANSIONS)
          .toReversed()
          .map((choice) => before + choice + after),
      );
    }
  }
  return choices;
}

/** `**` matches any number of segments. */
export const matchPathSegments = (globs: readonly string[], names: readonly string[]): boolean =>
  matchSequence(
    globs.map((glob) => (glob === '**' ? '*' : compileWildcard(glob))),
    names,
  );
