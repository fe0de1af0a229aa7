// Handles text as Rust, the language of Codex, does: sizes are UTF-8 bytes, and white space includes U+0085 but not the BOM.
import type { TextRange } from '../../base/text/lines.ts';
import { trimRange } from '../common/coding/trim.ts';

const SPACE = /\p{White_Space}/u;

export const trimLikeRust = (text: string): TextRange => trimRange(text, SPACE);

export const isBlankToRust = (text: string): boolean => !/\P{White_Space}/u.test(text);

/** A lone surrogate represents one byte that is not valid UTF-8. */
function getUtf8Width(code: number): number {
  if (code < 0x80 || (code >= 0xdc80 && code <= 0xdcff)) return 1;
  return code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

/** Returns the end and the size of the longest run of whole characters that starts at `from` and fits. */
export function fitToBytes(text: string, maxBytes: number, from = 0): { to: number; bytes: number } {
  let [to, bytes] = [from, 0];
  while (to < text.length) {
    const width = getUtf8Width(text.codePointAt(to) ?? 0);
    if (bytes + width > maxBytes) break;
    bytes += width;
    to += width === 4 ? 2 : 1;
  }
  return { to, bytes };
}
