// A file as Python reads it: no BOM, LF for every line ending, and lengths in code points.
import { firstPassing } from '../../base/group-by.ts';
import { splitBom, type Range } from '../../base/text/lines.ts';
import { sizeIn } from '../common/boot/boot.ts';
import { BLANK, UNREADABLE, type Found } from '../common/coding/found.ts';
import { trimmed } from '../common/coding/trim.ts';

// oxlint-disable-next-line no-control-regex -- Python counts these four separators as white space.
export const SPACE = /[\p{White_Space}\x1c-\x1f]/u;

const FIRST_HALF = /[\ud800-\udbff]/g;

export interface Reading {
  readonly file: Found;
  readonly text: string;
  /** What is left of `text` once its ends are trimmed. */
  readonly body: Range;
  /** Why Hermes skips the file, if it does. */
  readonly fault: string | undefined;
  /** Maps a range of `text` to its range in the decoded file. */
  inSource(range: Range): Range;
}

const countBelow = (sorted: readonly number[], value: number): number =>
  firstPassing(sorted.length, (at) => (sorted[at] ?? value) >= value);

export function readingOf(file: Found): Reading {
  const [bom, rest] = splitBom(file.decoded);
  const text = rest.includes('\r') ? rest.replace(/\r\n?/g, '\n') : rest;
  const body = trimmed(text, SPACE);
  const shortened = Array.from(text === rest ? [] : rest.matchAll(/\r\n/g), ({ index }, before) => index - before);
  const offset = (at: number): number => bom.length + at + countBelow(shortened, at);
  const faults: [holds: boolean, fault: string][] = [
    [file.raw === undefined, UNREADABLE],
    [file.raw !== file.decoded, 'It is not valid UTF-8, so Hermes skips all of it'],
    [body.from === body.to, BLANK],
  ];
  return {
    file,
    text,
    body,
    fault: faults.find(([holds]) => holds)?.[1],
    inSource: ({ from, to }) => ({ from: offset(from), to: offset(to) }),
  };
}

export const pointsIn = (text: string): number => sizeIn('code points', text);

/** The offset that lies this many code points into the text. */
export function offsetOf(text: string, points: number): number {
  let at = points;
  for (const { index } of text.slice(0, points * 2).matchAll(FIRST_HALF)) {
    if (index >= at) break;
    at++;
  }
  return Math.min(at, text.length);
}
