// The size limit of context files. Text is cut as a list of pieces, so that the result can be mapped back to its files.
import type { BootSettings } from '../common/boot/settings.ts';
import { codePointsToOffset, countCodePoints, type PythonText } from './text.ts';

export const MIN_FILE_LIMIT = 20_000;
const MAX_FILE_LIMIT = 500_000;

/** By default, the limit is 6% of the model's window, at four characters per token. */
export const getContextFileLimit = ({ fileLimit, hermes }: BootSettings): number =>
  fileLimit || Math.min(MAX_FILE_LIMIT, Math.max(MIN_FILE_LIMIT, Math.floor((hermes?.windowTokens ?? 0) * 4 * 0.06)));

export interface ContextPiece {
  readonly text: string;
  /** The file that this piece belongs to. Absent for the text between files. */
  readonly owner?: PythonText | undefined;
  /** Its offset in the owner's text. Absent for text that Hermes adds. */
  readonly at?: number | undefined;
}

export const joinContextPieces = (pieces: readonly ContextPiece[]): string => pieces.map(({ text }) => text).join('');

function slicePieces(pieces: readonly ContextPiece[], from: number, to: number): ContextPiece[] {
  let pieceStart = 0;
  return pieces.flatMap(({ text, owner, at }) => {
    const [start, end] = [Math.max(0, from - pieceStart), Math.max(0, to - pieceStart)];
    pieceStart += text.length;
    const part = text.slice(start, end);
    return part === '' ? [] : [{ text: part, owner, at: at === undefined ? at : at + start }];
  });
}

/** `name` and `path` appear in the marker that the model sees. */
export function cutToLimit(
  pieces: readonly ContextPiece[],
  limit: number,
  name: string,
  path: string,
): readonly ContextPiece[] {
  const text = joinContextPieces(pieces);
  const size = countCodePoints(text);
  if (size <= limit) return pieces;
  const [head, tail] = [Math.floor(limit * 0.7), Math.floor(limit * 0.2)];
  const marker = `[...truncated ${name}: kept ${head}+${tail} of ${size} chars. The middle is omitted — if you need the full instructions, read the complete file with the read_file tool: ${path}]`;
  const before = slicePieces(pieces, 0, codePointsToOffset(text, head));
  const owner = before.findLast((piece) => piece.owner)?.owner ?? pieces[0]?.owner;
  // In Python, `text[-0:]` is the whole text.
  const after = slicePieces(pieces, tail === 0 ? 0 : codePointsToOffset(text, size - tail), text.length);
  return [...before, { text: `\n\n${marker}\n\n`, owner }, ...after];
}
