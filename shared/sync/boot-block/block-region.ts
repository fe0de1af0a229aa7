// Adds the boot block to a file and removes it again, without changing any other byte.
import { assertDefined } from '../../base/errors.ts';
import {
  detectLineEnding,
  isBlank,
  joinLines,
  splitBom,
  splitLines,
  type TextLine,
  type TextRange,
} from '../../base/text/lines.ts';
import { createFenceFinder, getFrontMatterLength } from '../../base/text/markdown.ts';

const BEGIN = '<!-- steward:begin -->';
const END = '<!-- steward:end -->';

export const isBlockMarker = (line: string): boolean => line.trim() === BEGIN || line.trim() === END;

export const wrapBlock = (block: string): string => (block ? `${BEGIN}\n${block}\n${END}\n\n` : '');

/** The block's range in a file to which it was just added. Empty if there is no block. */
export function findBlockRange(text: string): TextRange {
  const from = text.indexOf(BEGIN);
  const end = text.indexOf(END, from);
  return from === -1 || end === -1 ? { from: 0, to: 0 } : { from, to: end + END.length };
}

export function withBlock(text: string | undefined, block: string): string | undefined {
  if (!block) return text;
  const [bom, body] = splitBom(text ?? '');
  const at = getFrontMatterLength(body);
  return bom + body.slice(0, at) + wrapBlock(block).replaceAll('\n', detectLineEnding(body)) + body.slice(at);
}

/** How many of the `expected` lines match in a row. */
function countMatchingLines(expected: readonly string[], getLine: (distance: number) => string | undefined): number {
  const differing = expected.findIndex((text, distance) => getLine(distance) !== text);
  return differing === -1 ? expected.length : differing;
}

/** The last line of the block that starts at `begin`. */
function findRegionEnd(texts: readonly string[], begin: number, knownBlock: readonly string[]): number {
  let next = begin + 1;
  while (next < texts.length && !isBlockMarker(texts[next] ?? '')) next++;
  return texts[next]?.trim() === END
    ? next
    : begin + countMatchingLines(knownBlock, (distance) => texts[begin + 1 + distance]);
}

/** If one of the block's markers was deleted, the block ends where its lines stop matching `knownBlock`. */
export function withoutBlock(source: string, knownBlock = ''): { text: string; block: string } {
  if (!source.includes('<!-- steward:')) return { text: source, block: '' };
  const [bom, body] = splitBom(source);
  const lines = splitLines(body);
  const texts = lines.map((line) => line.text);
  const forwards = knownBlock ? knownBlock.split('\n') : [];
  const backwards = forwards.toReversed();
  const findClosingLine = createFenceFinder(texts);
  const outside: TextLine[] = [];
  const blocks = new Set<string>();
  // Only lines outside a block can open a fence. A stray fence inside one would pair with a fence of the file itself.
  for (let at = 0, fencedTo = -1; at < lines.length; at++) {
    const line = assertDefined(lines[at]);
    if (at > fencedTo) fencedTo = findClosingLine(at) ?? -1;
    if (at <= fencedTo || !isBlockMarker(line.text)) {
      outside.push(line);
      continue;
    }
    const opens = line.text.trim() === BEGIN;
    const last = opens ? findRegionEnd(texts, at, forwards) : at;
    const region = opens
      ? lines.slice(at, last + 1)
      : outside.splice(outside.length - countMatchingLines(backwards, (distance) => outside.at(-1 - distance)?.text));
    blocks.add(region.flatMap(({ text }) => (isBlockMarker(text) ? [] : text)).join('\n'));
    // The blank line below was written with the block.
    at = isBlank(texts[last + 1] ?? '') ? last + 1 : last;
  }
  return { text: bom + joinLines(outside), block: [...blocks].join('\n') };
}
