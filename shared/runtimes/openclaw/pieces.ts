import type { TextRange } from '../../base/text/lines.ts';

/** A piece of prompt text, with its range in the source. OpenClaw's own markers have no source. */
export interface TextPiece {
  readonly text: string;
  readonly source?: TextRange;
  readonly rewritten?: boolean;
}

export const createMarker = (text: string): TextPiece => ({ text });
export const slicePiece = (text: string, from: number, to: number): TextPiece => ({
  text: text.slice(from, to),
  source: { from, to },
});
export const getPiecesText = (pieces: readonly TextPiece[]): string => pieces.map((piece) => piece.text).join('');
export const getPiecesLength = (pieces: readonly TextPiece[]): number =>
  pieces.reduce((sum, piece) => sum + piece.text.length, 0);

const splitsPair = (text: string, at: number): boolean => at > 0 && (text.codePointAt(at - 1) ?? 0) > 0xffff;

/** The first `size` code units, or one fewer if that would split a surrogate pair. */
export const takeSafeHead = (text: string, size: number): TextPiece =>
  slicePiece(text, 0, Math.min(text.length, splitsPair(text, size) ? size - 1 : size));

function takeSafeTail(text: string, size: number): TextPiece {
  const from = text.length - size;
  return slicePiece(text, splitsPair(text, from) ? from + 1 : from, text.length);
}

/** The two ends of a text that is cut. */
export const takeEnds = (
  text: string,
  head: number,
  tail: number,
  keepsPairs: boolean,
): [head: TextPiece, tail: TextPiece] =>
  keepsPairs
    ? [takeSafeHead(text, head), takeSafeTail(text, tail)]
    : [slicePiece(text, 0, head), slicePiece(text, text.length - tail, text.length)];

/** Joins the pieces that are not empty. */
export const joinPieces = (pieces: readonly TextPiece[], separator: string): TextPiece[] =>
  pieces
    .filter((piece) => piece.text !== '')
    .flatMap((piece, index) => (index ? [createMarker(separator), piece] : [piece]));

export function clipPieces(pieces: readonly TextPiece[], size: number): TextPiece[] {
  const keptPieces: TextPiece[] = [];
  let remaining = size;
  for (const piece of pieces) {
    if (piece.text.length > remaining) {
      const { text } = takeSafeHead(piece.text, remaining);
      const source = piece.source && { from: piece.source.from, to: piece.source.from + text.length };
      return [...keptPieces, { ...piece, text, source }];
    }
    keptPieces.push(piece);
    remaining -= piece.text.length;
  }
  return keptPieces;
}

/** Fits text into what is left of the total budget. */
export function clipToBudget(pieces: readonly TextPiece[], remaining: number): readonly TextPiece[] {
  if (getPiecesLength(pieces) <= remaining) return pieces;
  return remaining <= 3 ? clipPieces(pieces, remaining) : [...clipPieces(pieces, remaining - 1), createMarker('…')];
}
