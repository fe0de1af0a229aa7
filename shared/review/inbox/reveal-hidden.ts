import { findHiddenText } from '../../documents/screening/hidden.ts';

/** Characters with no width, and long runs of spaces. */
const INVISIBLE_RUN = /(?:(?![\t\n\r])[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}\u2028\u2029])+|[ \t\p{Zs}]{20,}/gu;
const TAG_BLOCK_START = 0xe0000;
const MAX_CODES_SHOWN = 4;

export interface RevealedPiece {
  readonly text: string;
  /** For invisible characters: the text to show instead. */
  readonly label?: string | undefined;
}

function describeInvisibleRun(run: string): string {
  if (/^[\s\p{Zs}]{20,}$/u.test(run)) return `${run.length} spaces`;
  const codes = Array.from(run, (character) => character.codePointAt(0) ?? 0);
  const decoded = codes
    .filter((code) => code >= TAG_BLOCK_START + 0x20 && code < TAG_BLOCK_START + 0x7f)
    .map((code) => String.fromCodePoint(code - TAG_BLOCK_START));
  if (decoded.length > 0) return `hidden: ${decoded.join('')}`;
  const names = codes.slice(0, MAX_CODES_SHOWN).map((code) => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`);
  return names.join(' ') + (codes.length > MAX_CODES_SHOWN ? ` and ${codes.length - MAX_CODES_SHOWN} more` : '');
}

/** Harmless invisible characters, such as the joiners in an emoji, are left as they are. */
export function splitHiddenText(text: string): RevealedPiece[] {
  const runs = [...text.matchAll(INVISIBLE_RUN)];
  const hidden = runs.length > 0 ? findHiddenText(text) : [];
  const pieces: RevealedPiece[] = [];
  let [at, next] = [0, 0];
  for (const { index, 0: run } of runs) {
    while ((hidden[next]?.range.to ?? Infinity) <= index) next++;
    if ((hidden[next]?.range.from ?? Infinity) >= index + run.length) continue;
    pieces.push({ text: text.slice(at, index) }, { text: run, label: describeInvisibleRun(run) });
    at = index + run.length;
  }
  return [...pieces, { text: text.slice(at) }];
}

export const revealHiddenText = (text: string): string =>
  splitHiddenText(text)
    .map((piece) => (piece.label ? `⟦${piece.label}⟧` : piece.text))
    .join('');
