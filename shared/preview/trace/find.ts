// Finds a phrase as a person remembers it. Letter case, spacing, line wraps, emphasis, and the style of quotes,
// dashes and other marks are ignored.
import { memoizeRecent, once } from '../../base/memoize.ts';
import type { TextRange } from '../../base/text/lines.ts';

/** Includes the `>` of a block quote, which appears in the middle of a wrapped sentence, and all of a dash but its first mark. */
const IGNORED = /(?:^|[\r\n])(?:[ \t]*>)+|[\s*_`\u00ad\u200b-\u200d\u2060]|(?<=[-\u2010-\u2015])[-\u2010-\u2015]/g;
const EQUIVALENT_CHARACTERS: Readonly<Record<string, string>> = {
  '‘': "'",
  '’': "'",
  '“': '"',
  '”': '"',
  ς: 'σ',
  '。': '.',
  '、': ',',
};

const normalizeCharacters = (text: string): string =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u2010-\u2015]/g, '-')
    .replace(/[！（），：；？]/g, (fullWidth) => fullWidth.normalize('NFKC'))
    .replace(/[‘’“”ς。、]/g, (character) => EQUIVALENT_CHARACTERS[character] ?? character);

export const normalizePhrase = (text: string): string => normalizeCharacters(text.replace(IGNORED, ''));

/** Maps each of the `size` code units of the normalized text to the offset of its character in `text`. */
function mapOffsets(text: string, size: number): Uint32Array {
  const blanked = text.replace(IGNORED, (ignored) => ' '.repeat(ignored.length));
  const offsets = new Uint32Array(size);
  let filled = 0;
  for (let at = 0; at < blanked.length; at++) {
    const code = blanked.codePointAt(at) ?? 0;
    const units = code === 0x20 ? 0 : code < 0x80 ? 1 : normalizeCharacters(String.fromCodePoint(code)).length;
    for (let unit = 0; unit < units; unit++) offsets[filled++] = at;
    if (code > 0xffff) at++;
  }
  return offsets;
}

/** Normalizes the text once, to search it for many phrases. The finder returns the first `limit` matches. */
export function createPhraseFinder(text: string): (phrase: string, limit?: number) => TextRange[] {
  const haystack = normalizePhrase(text);
  const offsetsOnce = once(() => mapOffsets(text, haystack.length));
  return (phrase, limit = Infinity) => {
    const needle = normalizePhrase(phrase);
    const matches: TextRange[] = [];
    let at = needle === '' ? -1 : haystack.indexOf(needle);
    while (at !== -1) {
      const offsets = offsetsOnce();
      const last = offsets[at + needle.length - 1] ?? 0;
      matches.push({ from: offsets[at] ?? 0, to: last + ((text.codePointAt(last) ?? 0) > 0xffff ? 2 : 1) });
      at = matches.length < limit ? haystack.indexOf(needle, at + needle.length) : -1;
    }
    return matches;
  };
}

/** Cached, because all pins of a file are searched for in the same text, and then in the same prompt. */
const getCachedFinder = memoizeRecent(4, createPhraseFinder);

export const findPhrase = (text: string, phrase: string): TextRange[] => getCachedFinder(text)(phrase);
