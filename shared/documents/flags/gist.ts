import { unmarked } from '../../base/text/markdown.ts';

const PARTS = /(?:(?<![\p{L}\p{N}])[-−])?\p{Nd}+(?:[.,:]\p{Nd}+)*|[\p{L}\p{M}]+/gu;

/** Merges variant forms of a character, such as full-width ones, and removes invisible characters. */
export const levelled = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replaceAll('’', "'")
    .replaceAll('ё', 'е')
    .replaceAll('Ё', 'Е');

/** Removes thousands separators and unifies the others. Those must stay, because 1.5 is not 15. */
export const figureOf = (figure: string): string =>
  figure
    .replace(/,(?=\d{3}(?!\d))/g, '')
    .replace(/[,:]/g, '.')
    .replace('−', '-');

/** Equal for lines that differ only in case, spacing, punctuation and markdown. Empty for a line with no words. */
export const gistOf = (line: string): string =>
  (unmarked(levelled(line)).toLowerCase().match(PARTS) ?? [])
    .map((part) => (/\p{Nd}/u.test(part) ? `(${figureOf(part)})` : part))
    .join('');
