// Finds a phrase as a person remembers it: case, spacing, line wraps, emphasis and the shape of quotes do not matter.
import { once } from '../memoised.ts';
import type { Range } from '../text/lines.ts';

/** The marks of a block quote stand in the middle of a sentence that wraps. */
const IGNORED = /(?:^|\n)(?:[ \t]*>)+|[\s*_`\u00ad\u200b-\u200d\u2060]/g;
const LIKENESS: Readonly<Record<string, string>> = { '‘': "'", '’': "'", '“': '"', '”': '"', ς: 'σ' };

const plain = (text: string): string =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[‘’“”ς]/g, (character) => LIKENESS[character] ?? character);

export const folded = (text: string): string => plain(text.replace(IGNORED, ''));

/** For each unit of the folded text, where its character starts in `text`. */
function offsetsIn(text: string): number[] {
  const blanked = text.replace(IGNORED, (ignored) => ' '.repeat(ignored.length));
  const offsets: number[] = [];
  let at = 0;
  for (const character of blanked) {
    const size = character === ' ' ? 0 : character < '\x80' ? 1 : plain(character).length;
    for (let unit = 0; unit < size; unit++) offsets.push(at);
    at += character.length;
  }
  return offsets;
}

/** For many phrases in one text, which is folded only once. It finds the first `most` places of each. */
export function finderIn(text: string): (phrase: string, most?: number) => Range[] {
  const haystack = folded(text);
  const offsetsOnce = once(() => offsetsIn(text));
  return (phrase, most = Infinity) => {
    const needle = folded(phrase);
    const found: Range[] = [];
    let at = needle === '' ? -1 : haystack.indexOf(needle);
    while (at !== -1) {
      const offsets = offsetsOnce();
      const last = offsets[at + needle.length - 1] ?? 0;
      found.push({ from: offsets[at] ?? 0, to: last + ((text.codePointAt(last) ?? 0) > 0xffff ? 2 : 1) });
      at = found.length < most ? haystack.indexOf(needle, at + needle.length) : -1;
    }
    return found;
  };
}

export const occurrences = (text: string, phrase: string): Range[] => finderIn(text)(phrase);
