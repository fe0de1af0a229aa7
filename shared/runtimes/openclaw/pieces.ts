import type { Range } from '../../base/text/lines.ts';

/** A piece of prompt text, with its range in the source. OpenClaw's own markers have no source. */
export interface Piece {
  readonly text: string;
  readonly source?: Range;
  readonly rewritten?: boolean;
}

export const marker = (text: string): Piece => ({ text });
export const slice = (text: string, from: number, to: number): Piece => ({
  text: text.slice(from, to),
  source: { from, to },
});
export const textOf = (pieces: readonly Piece[]): string => pieces.map((piece) => piece.text).join('');
export const sizeOf = (pieces: readonly Piece[]): number => pieces.reduce((sum, piece) => sum + piece.text.length, 0);

const splitsPair = (text: string, at: number): boolean => at > 0 && (text.codePointAt(at - 1) ?? 0) > 0xffff;

/** The first `size` code units, or one fewer if that would split a surrogate pair. */
export const safeHead = (text: string, size: number): Piece =>
  slice(text, 0, Math.min(text.length, splitsPair(text, size) ? size - 1 : size));

function safeTail(text: string, size: number): Piece {
  const from = text.length - size;
  return slice(text, splitsPair(text, from) ? from + 1 : from, text.length);
}

/** The two ends of a text that is cut. */
export const endsOf = (text: string, head: number, tail: number, safe: boolean): [head: Piece, tail: Piece] =>
  safe
    ? [safeHead(text, head), safeTail(text, tail)]
    : [slice(text, 0, head), slice(text, text.length - tail, text.length)];

/** Joins the pieces that are not empty. */
export const joined = (pieces: readonly Piece[], separator: string): Piece[] =>
  pieces.filter((piece) => piece.text !== '').flatMap((piece, index) => (index ? [marker(separator), piece] : [piece]));

export function clip(pieces: readonly Piece[], size: number): Piece[] {
  const kept: Piece[] = [];
  let left = size;
  for (const piece of pieces) {
    if (piece.text.length > left) {
      const { text } = safeHead(piece.text, left);
      const source = piece.source && { from: piece.source.from, to: piece.source.from + text.length };
      return [...kept, { ...piece, text, source }];
    }
    kept.push(piece);
    left -= piece.text.length;
  }
  return kept;
}

/** Fits text into what is left of the total budget. */
export function clamp(pieces: readonly Piece[], left: number): readonly Piece[] {
  if (sizeOf(pieces) <= left) return pieces;
  return left <= 3 ? clip(pieces, left) : [...clip(pieces, left - 1), marker('…')];
}
