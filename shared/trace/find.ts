// Finds a phrase as a person remembers it: case, spacing, line wraps, emphasis and the shape of quotes do not matter.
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

export function occurrences(text: string, phrase: string): Range[] {
  const [haystack, needle] = [folded(text), folded(phrase)];
  let at = needle === '' ? -1 : haystack.indexOf(needle);
  if (at === -1) return [];
  const offsets = offsetsIn(text);
  const found: Range[] = [];
  for (; at !== -1; at = haystack.indexOf(needle, at + needle.length)) {
    const last = offsets[at + needle.length - 1] ?? 0;
    found.push({ from: offsets[at] ?? 0, to: last + ((text.codePointAt(last) ?? 0) > 0xffff ? 2 : 1) });
  }
  return found;
}
