// The `mentions` matcher.
import { compileWildcard, expandBraces } from './glob.ts';

export interface ActionWords {
  /** The words in their original order, for a mention of several words. */
  readonly sequence: readonly string[];
  /** The words and all their parts, such as the host in a URL. Maps the lower-case form to the written form. */
  readonly all: ReadonlyMap<string, string>;
}

const trimPunctuation = (word: string): string => /[^.,:!?*_](?:[^]*[^.,:!?*_])?/.exec(word)?.[0] ?? word;

export function extractActionWords(texts: readonly string[]): ActionWords {
  const sequence = texts.flatMap((text) => text.split(/[\s"'`$=,;()<>|&{}[\]“”‘’，。]+/)).filter(Boolean);
  const all = new Map<string, string>();
  const add = (word: string): void => void all.set(word.toLowerCase(), word);
  for (const word of new Set(sequence)) {
    // A value can directly follow a short option, as in -hdb1.
    for (const whole of [word, trimPunctuation(word), ...(/^-[a-z]../i.test(word) ? [word.slice(2)] : [])]) {
      add(whole);
      for (const part of whole.split(/[:/?#\\]/)) [part, ...part.split('@'), ...part.split(/[@.]/)].forEach(add);
    }
  }
  all.delete('');
  return { sequence: sequence.map(trimPunctuation), all };
}

/** Writing systems without spaces between words. */
const UNSPACED_SCRIPT = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]/;

/** Finds the first consecutive items that match the globs, one item per glob. */
function findSequence(items: readonly string[], globs: readonly string[]): readonly string[] | undefined {
  const tests = globs.map(compileWildcard);
  const at = items.findIndex(
    (_, start) =>
      start + tests.length <= items.length &&
      tests.every((test, step) => test(items[start + step]?.toLowerCase() ?? '')),
  );
  return at === -1 ? undefined : items.slice(at, at + tests.length);
}

/** Splits a URL or a path, and keeps each separator as a piece. */
const splitAtSeparators = (word: string): string[] => word.split(/([:/@.])/).filter(Boolean);

function matchExpandedGlob({ sequence, all }: ActionWords, glob: string): string | undefined {
  // Split the glob in the same way as the action, so that NAME=value is found.
  const globs = (UNSPACED_SCRIPT.test(glob) ? `*${glob}*` : glob).split(/[\s"'`$=,;()<>|&]+/).filter(Boolean);
  const [only] = globs;
  if (only === undefined) return undefined;
  if (globs.length > 1) return findSequence(sequence, globs)?.join(' ');

  const test = compileWildcard(only);
  for (const [lower, original] of all) if (test(lower)) return original;
  const pieces = splitAtSeparators(only);
  for (const word of pieces.length > 1 ? all.values() : []) {
    const matched = findSequence(splitAtSeparators(word), pieces);
    if (matched) return matched.join('');
  }
  return undefined;
}

/** Returns the word or words that the glob matches, ignoring letter case. */
export const matchMention = (words: ActionWords, glob: string): string | undefined =>
  expandBraces(glob.toLowerCase())
    .map((choice) => matchExpandedGlob(words, choice))
    .find((match) => match !== undefined);
