// A file as Python, the language of Hermes, reads it: no BOM, LF for every line ending, and lengths in code points.
import { binarySearch } from '../../base/collections.ts';
import { splitBom, type TextRange } from '../../base/text/lines.ts';
import { measureText } from '../common/boot/boot.ts';
import { BLANK_REASON, findFiles, UNREADABLE_REASON, type FoundFile } from '../common/coding/boot-files.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import { trimRange } from '../common/coding/trim.ts';

// oxlint-disable-next-line no-control-regex -- Python counts these four separators as white space.
export const PYTHON_SPACE = /[\p{White_Space}\x1c-\x1f]/u;

const HIGH_SURROGATE = /[\ud800-\udbff]/g;

export interface PythonText {
  readonly file: FoundFile;
  readonly text: string;
  /** What is left of `text` once its ends are trimmed. */
  readonly body: TextRange;
  /** Why Hermes skips the file, if it does. */
  readonly problem: string | undefined;
  /** Maps a range of `text` to its range in the decoded file. */
  toFileRange(range: TextRange): TextRange;
}

const countBelow = (sorted: readonly number[], value: number): number =>
  binarySearch(sorted.length, (at) => (sorted[at] ?? value) >= value);

function readLikePython(file: FoundFile): PythonText {
  const [bom, rest] = splitBom(file.decoded);
  const text = rest.includes('\r') ? rest.replace(/\r\n?/g, '\n') : rest;
  const body = trimRange(text, PYTHON_SPACE);
  const crlfOffsets = Array.from(text === rest ? [] : rest.matchAll(/\r\n/g), ({ index }, before) => index - before);
  const toFileOffset = (at: number): number => bom.length + at + countBelow(crlfOffsets, at);
  const problems: [applies: boolean, problem: string][] = [
    [file.raw === undefined, UNREADABLE_REASON],
    [file.raw !== file.decoded, 'It is not valid UTF-8, so Hermes skips all of it'],
    [body.from === body.to, BLANK_REASON],
  ];
  return {
    file,
    text,
    body,
    problem: problems.find(([applies]) => applies)?.[1],
    toFileRange: ({ from, to }) => ({ from: toFileOffset(from), to: toFileOffset(to) }),
  };
}

export const readFiles = (context: LoadContext, folder: string | undefined, names: readonly string[]): PythonText[] =>
  findFiles(context, folder, names).map(readLikePython);

export const countCodePoints = (text: string): number => measureText('code points', text);

/** The offset that is this many code points into the text. */
export function codePointsToOffset(text: string, points: number): number {
  let at = points;
  for (const { index } of text.slice(0, points * 2).matchAll(HIGH_SURROGATE)) {
    if (index >= at) break;
    at++;
  }
  return Math.min(at, text.length);
}
