// The `mentions` matcher.
import { choicesIn, wildcard } from './glob.ts';

export interface Words {
  /** In the order in which they are written, for a mention of several. */
  readonly sequence: readonly string[];
  /** Those and all their parts, such as the host in an address. By their lower case, as they are written. */
  readonly all: ReadonlyMap<string, string>;
}

const bare = (word: string): string => /[^.,:!?*_](?:[^]*[^.,:!?*_])?/.exec(word)?.[0] ?? word;

export function wordsIn(texts: readonly string[]): Words {
  const sequence = texts.flatMap((text) => text.split(/[\s"'`=,;()<>|&{}[\]“”‘’，。]+/)).filter(Boolean);
  const all = new Map<string, string>();
  const add = (word: string): void => void all.set(word.toLowerCase(), word);
  for (const word of new Set(sequence)) {
    // A value can stand straight after a short option, as in -hdb1.
    for (const whole of [word, bare(word), ...(/^-[a-z]../i.test(word) ? [word.slice(2)] : [])]) {
      add(whole);
      for (const part of whole.split(/[:/?#\\]/)) [part, ...part.split('@'), ...part.split(/[@.]/)].forEach(add);
    }
  }
  all.delete('');
  return { sequence: sequence.map(bare), all };
}

/** Scripts that put no space between their words. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]/;

function choiceIn({ sequence, all }: Words, glob: string): string | undefined {
  const tests = (UNSPACED.test(glob) ? `*${glob}*` : glob).split(/\s+/).map(wildcard);
  const [only] = tests;
  if (only && tests.length === 1) {
    for (const [lower, written] of all) if (only(lower)) return written;
    return undefined;
  }
  const at = sequence.findIndex((_, start) =>
    tests.every((test, step) => start + step < sequence.length && test(sequence[start + step]?.toLowerCase() ?? '')),
  );
  return at === -1 ? undefined : sequence.slice(at, at + tests.length).join(' ');
}

/** The word or words that a glob names, in any letter case. */
export const mentionIn = (words: Words, glob: string): string | undefined =>
  choicesIn(glob.toLowerCase())
    .map((choice) => choiceIn(words, choice))
    .find((found) => found !== undefined);
