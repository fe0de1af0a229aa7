// A glob matcher whose time is at most the glob's length times the text's. Glob libraries compile to regular expressions
// that backtrack, so `*a*a*a*a*b` and one long word would hang the hook.

const MAX_BRACE_EXPANSIONS = 256;

type GlobToken = '*' | ((character: string) => boolean);

/** Backtracks only to the most recent `*`, which is enough to find any match. */
function matchSequence<Item>(tokens: readonly ('*' | ((item: Item) => boolean))[], items: ArrayLike<Item>): boolean {
  let [token, item, star, resume] = [0, 0, -1, 0];
  while (item < items.length) {
    const test = tokens[token];
    if (test === '*') [star, resume] = [token++, item];
    else if (test?.(items[item] as Item)) [token, item] = [token + 1, item + 1];
    else if (star === -1) return false;
    else [token, item] = [star + 1, ++resume];
  }
  return tokens.slice(token).every((rest) => rest === '*');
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
  const tokens = (glob.match(/\[[^[\]]+\]|[^]/g) ?? []).map(parseGlobToken);
  return (text) => matchSequence(tokens, text);
}

/** Expands `a{b,c}` to `ab` and `ac`. */
export function expandBraces(glob: string): string[] {
  const [expanded, pending] = [[] as string[], [glob]];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const braces = expanded.length + pending.length < MAX_BRACE_EXPANSIONS ? /\{([^{},]*,[^{}]*)\}/.exec(next) : null;
    if (!braces) expanded.push(next);
    else {
      const [before, after] = [next.slice(0, braces.index), next.slice(braces.index + braces[0].length)];
      pending.push(
        ...(braces[1] ?? '')
          .split(',', MAX_BRACE_EXPANSIONS)
          .toReversed()
          .map((choice) => before + choice + after),
      );
    }
  }
  return expanded;
}

/** `**` matches any number of segments. */
export const matchPathSegments = (globs: readonly string[], names: readonly string[]): boolean =>
  matchSequence(
    globs.map((glob) => (glob === '**' ? '*' : compileWildcard(glob))),
    names,
  );
