// Puts the boot block into a file and takes it out again, so that every other byte stays as it was.
import { isBlank, joinLines, splitBom, splitLines, usualEnding, type Line, type Range } from '../text/lines.ts';
import { fencedLines, frontMatterLength } from '../text/markdown.ts';

const BEGIN = '<!-- steward:begin -->';
const END = '<!-- steward:end -->';

export const isBlockMarker = (line: string): boolean => line.trim() === BEGIN || line.trim() === END;

export const wrapBlock = (block: string): string => (block ? `${BEGIN}\n${block}\n${END}\n\n` : '');

/** Where the block stands in a file to which it was just added. Empty if there is none. */
export function blockRange(text: string): Range {
  const from = text.indexOf(BEGIN);
  const end = text.indexOf(END, from);
  return from === -1 || end === -1 ? { from: 0, to: 0 } : { from, to: end + END.length };
}

export function withBlock(text: string | undefined, block: string): string | undefined {
  if (!block) return text;
  const [bom, body] = splitBom(text ?? '');
  const at = frontMatterLength(body);
  return bom + body.slice(0, at) + wrapBlock(block).replaceAll('\n', usualEnding(body)) + body.slice(at);
}

/** The first region's lines. Where one of its markers was deleted, it reaches as far as the lines of the `known` block do. */
function findRegion(lines: readonly Line[], known: string): [first: number, last: number] | undefined {
  const texts = lines.map((line) => line.text);
  const fenced = fencedLines(texts);
  const marker = texts.findIndex((text, at) => !fenced[at] && isBlockMarker(text));
  if (marker === -1) return undefined;

  const opens = texts[marker]?.trim() === BEGIN;
  const next = texts.findIndex((text, at) => at > marker && isBlockMarker(text));
  if (opens && texts[next]?.trim() === END) return [marker, next];

  const step = opens ? 1 : -1;
  const expected = opens ? known.split('\n') : known.split('\n').toReversed();
  const matching = expected.findIndex((text, distance) => !known || texts[marker + step * (distance + 1)] !== text);
  const far = marker + step * (matching === -1 ? expected.length : matching);
  return [Math.min(marker, far), Math.max(marker, far)];
}

export function withoutBlock(source: string, known = ''): { text: string; block: string } {
  if (!source.includes('<!-- steward:')) return { text: source, block: '' };
  const [bom, body] = splitBom(source);
  const lines = splitLines(body);
  const inside = new Set<string>();
  for (let region = findRegion(lines, known); region; region = findRegion(lines, known)) {
    const [first, last] = region;
    const after = lines[last + 1];
    const texts = lines.splice(first, last - first + 1).map((line) => line.text);
    inside.add(texts.filter((text) => !isBlockMarker(text)).join('\n'));
    if (after && isBlank(after.text)) lines.splice(first, 1);
  }
  return { text: bom + joinLines(lines), block: [...inside].join('\n') };
}
