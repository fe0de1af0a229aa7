// The engine for patterns takes as long to load as all the rest of a hook. Most actions lack a word that the pattern
// needs, which tells that it cannot match without the engine.

const TOKEN =
  /\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\\d+|\\[^]|\[\^?\]?(?:\[:\^?\w+:\]|\\[^]|[^\\\]])*\]|\(\?(?:P?<\w+>|[\w-]*[:)])|\{\d+,?\d*\}|[^]/gu;

/** Texts of which a match holds at least one. Undefined where none can be named. */
type Needed = readonly string[] | undefined;

const shortest = (needed: Needed): number => (needed ? Math.min(...needed.map(({ length }) => length)) : 0);

/** Reads alternatives off the end of `tokens`, up to the bracket that closes them. */
function neededBy(tokens: string[]): Needed {
  const branches: Needed[] = [];
  let [best, run]: [Needed, string] = [undefined, ''];
  const offer = (needed: Needed): void => void (best = shortest(needed) > shortest(best) ? needed : best);

  for (let token = tokens.pop(); ; token = tokens.pop()) {
    const group = token?.startsWith('(') && !token.endsWith(')') ? neededBy(tokens) : undefined;
    // Flags between an item and its `?` are passed over, as the engine passes over them.
    const isOptional =
      /^(?:[*?]|\{0|\(\?[\w-]*\))/.test(tokens.at(-1) ?? '') ||
      (/^[+{]/.test(tokens.at(-1) ?? '') && /^[*?{(]/.test(tokens.at(-2) ?? ''));
    const letter =
      /^(?:[\w \-/:=@]|\\[./-])$/.test(token ?? '') && !isOptional ? token?.slice(-1).toLowerCase() : undefined;
    run += letter ?? '';
    if (letter) continue;
    offer([run]);
    run = '';
    if (!isOptional) offer(group);
    if (token !== '|' && token !== ')' && token !== undefined) continue;
    branches.push(best);
    best = undefined;
    if (token !== '|') return branches.includes(undefined) ? undefined : branches.flatMap((branch) => branch ?? []);
  }
}

/** False only if the pattern surely matches nowhere in a text, which is given in lower case. */
export function mayMatch(pattern: string, lowerText: string): boolean {
  // With (?i), a long s matches an s. Within \Q nothing means what it says.
  if (pattern.includes('\\Q') || lowerText.includes('\u017f')) return true;
  return neededBy((pattern.match(TOKEN) ?? []).toReversed())?.some((text) => lowerText.includes(text)) ?? true;
}
