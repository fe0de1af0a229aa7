import { stripLineMarker } from '../../base/text/markdown.ts';

const WORDS_AND_NUMBERS = /(?:(?<![\p{L}\p{N}])[-−])?\p{Nd}+(?:[.,:]\p{Nd}+)*|[\p{L}\p{M}]+/gu;

/** Merges variant forms of a character, such as full-width ones, and removes invisible characters. */
export const normalizeUnicode = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replaceAll('’', "'")
    .replaceAll('ё', 'е')
    .replaceAll('Ё', 'Е');

/** Removes thousands separators, and turns the other separators into dots. The dots must stay, because 1.5 is not 15. */
export const normalizeNumber = (digits: string): string =>
  digits
    .replace(/,(?=\d{3}(?!\d))/g, '')
    .replace(/[,:]/g, '.')
    .replace('−', '-');

/** Equal for lines that differ only in letter case, spacing, punctuation and markdown. Empty for a line with no words. */
export const normalizeLine = (line: string): string =>
  (stripLineMarker(normalizeUnicode(line)).toLowerCase().match(WORDS_AND_NUMBERS) ?? [])
    .map((part) => (/\p{Nd}/u.test(part) ? `(${normalizeNumber(part)})` : part))
    .join('');
