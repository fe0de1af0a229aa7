import { hiddenIn } from '../../documents/flags/hidden.ts';

/** Characters with no width, and long runs of spaces. */
const UNSEEN = /(?:(?![\t\n\r])[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}\u2028\u2029])+|[ \t\p{Zs}]{20,}/gu;
const TAGS = 0xe0000;
const MOST_NAMED = 4;

export interface Piece {
  readonly text: string;
  /** For invisible characters: the text to show instead. */
  readonly label?: string | undefined;
}

function labelOf(run: string): string {
  if (/^[\s\p{Zs}]{20,}$/u.test(run)) return `${run.length} spaces`;
  const codes = Array.from(run, (character) => character.codePointAt(0) ?? 0);
  const spelt = codes
    .filter((code) => code >= TAGS + 0x20 && code < TAGS + 0x7f)
    .map((code) => String.fromCodePoint(code - TAGS));
  if (spelt.length > 0) return `hidden: ${spelt.join('')}`;
  const names = codes.slice(0, MOST_NAMED).map((code) => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`);
  return names.join(' ') + (codes.length > MOST_NAMED ? ` and ${codes.length - MOST_NAMED} more` : '');
}

/** Harmless invisible characters, such as the joiners in an emoji, are left as they are. */
export function piecesOf(text: string): Piece[] {
  const runs = [...text.matchAll(UNSEEN)];
  const hidden = runs.length > 0 ? hiddenIn(text) : [];
  const pieces: Piece[] = [];
  let [at, next] = [0, 0];
  for (const { index, 0: run } of runs) {
    while ((hidden[next]?.range.to ?? Infinity) <= index) next++;
    if ((hidden[next]?.range.from ?? Infinity) >= index + run.length) continue;
    pieces.push({ text: text.slice(at, index) }, { text: run, label: labelOf(run) });
    at = index + run.length;
  }
  return [...pieces, { text: text.slice(at) }];
}

export const madeVisible = (text: string): string =>
  piecesOf(text)
    .map((piece) => (piece.label ? `⟦${piece.label}⟧` : piece.text))
    .join('');
