import { clipPieces, createMarker, joinPieces, slicePiece, takeEnds, type TextPiece } from './pieces.ts';

export const formatTruncationHint = (name: string): string => `[...truncated, read ${name} for full content...]`;

const formatLongMarker = (name: string, head: number, tail: number, length: number): string =>
  `\n${formatTruncationHint(name)}\n…(truncated ${name}: kept ${head}+${tail} chars of ${length})…\n`;

/** Keeps the first 70% and last 20% of `limit`, and may split surrogate pairs. The marker is added, and may exceed the limit. */
export function cutWithMarkerOnTop(text: string, name: string, limit: number): TextPiece[] {
  const head = Math.floor(limit * 0.7);
  const tail = Math.floor(limit * 0.2);
  // The runtime takes the tail with slice(-tail), which for a tail of 0 is the whole text.
  const tailFrom = tail === 0 ? 0 : text.length - tail;
  return [
    slicePiece(text, 0, head),
    createMarker(`\n${formatLongMarker(name, head, tail, text.length)}\n`),
    slicePiece(text, tailFrom, text.length),
  ];
}

const MIN_TEXT_FOR_LONG_MARKER = 16;

/** Gives 75% of the room beside the marker to the start, and 25% to the end. The marker shows both sizes, so this iterates. */
export function cutWithMarkerInside(text: string, name: string, limit: number, keepsPairs: boolean): TextPiece[] {
  const isLong = limit - formatLongMarker(name, 0, 0, text.length).length - 2 >= MIN_TEXT_FOR_LONG_MARKER;
  const formatMarker = (head: number, tail: number): string =>
    isLong ? formatLongMarker(name, head, tail, text.length) : `[…truncated ${head}+${tail}/${text.length}]`;
  const overhead = (head: number, tail: number): number =>
    formatMarker(head, tail).length + (isLong ? Math.sign(head) + Math.sign(tail) : 0);

  let head = 0;
  let tail = 0;
  for (let round = 0; round < 3; round++) {
    const room = Math.max(0, limit - overhead(head, tail));
    head = Math.floor(room * 0.75);
    tail = Math.floor(room * 0.25);
  }
  const excess = (): number => head + tail + overhead(head, tail) - limit;
  while (excess() > 0 && tail > 0) tail = Math.max(0, tail - excess());
  while (excess() > 0 && head > 0) head = Math.max(0, head - excess());
  if (head + tail === 0 && 1 + overhead(1, 0) <= limit) head = 1;

  const [start, end] = takeEnds(text, head, tail, keepsPairs);
  return clipPieces(joinPieces([start, createMarker(formatMarker(head, tail)), end], isLong ? '\n' : ''), limit);
}
