// Loading the regular expression engine takes as long as the rest of the hook. Most actions lack some literal text that
// a pattern requires, so a match can be excluded without loading the engine.

const TOKEN =
  /\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\\d+|\\[^]|\[\^?\]?(?:\[:\^?\w+:\]|\\[^]|[^\\\]])*\]|\(\?(?:P?<\w+>|[\w-]*[:)])|\{\d+,?\d*\}|[^]/gu;

/** Every match contains at least one of these texts. Undefined if no such texts are known. */
type RequiredLiterals = readonly string[] | undefined;

const getShortestLength = (literals: RequiredLiterals): number =>
  literals ? Math.min(...literals.map(({ length }) => length)) : 0;

/** Pops alternatives from `tokens`, which is reversed, up to the bracket that closes them. */
function findRequiredLiterals(tokens: string[]): RequiredLiterals {
  const branches: RequiredLiterals[] = [];
  let [best, run]: [RequiredLiterals, string] = [undefined, ''];
  const keepIfLonger = (literals: RequiredLiterals): void =>
    void (best = getShortestLength(literals) > getShortestLength(best) ? literals : best);

  for (let token = tokens.pop(); ; token = tokens.pop()) {
    const group = token?.startsWith('(') && !token.endsWith(')') ? findRequiredLiterals(tokens) : undefined;
    // The engine skips flags between an item and its `?`, so an item before flags may be optional.
    const isOptional =
      /^(?:[*?]|\{0|\(\?[\w-]*\))/.test(tokens.at(-1) ?? '') ||
      (/^[+{]/.test(tokens.at(-1) ?? '') && /^[*?{(]/.test(tokens.at(-2) ?? ''));
    const letter =
      /^(?:[\w \-/:=@]|\\[./-])$/.test(token ?? '') && !isOptional ? token?.slice(-1).toLowerCase() : undefined;
    run += letter ?? '';
    if (letter) continue;
    keepIfLonger([run]);
    run = '';
    if (!isOptional) keepIfLonger(group);
    if (token !== '|' && token !== ')' && token !== undefined) continue;
    branches.push(best);
    best = undefined;
    if (token !== '|') return branches.includes(undefined) ? undefined : branches.flatMap((branch) => branch ?? []);
  }
}

/** Returns false only if the pattern certainly does not match. The text must be in lower case. */
export function mayMatch(pattern: string, lowerText: string): boolean {
  // With (?i), the old letter "long s" (U+017F) matches an s. After \Q, special characters are literal.
  if (pattern.includes('\\Q') || lowerText.includes('\u017f')) return true;
  return (
    findRequiredLiterals((pattern.match(TOKEN) ?? []).toReversed())?.some((text) => lowerText.includes(text)) ?? true
  );
}
