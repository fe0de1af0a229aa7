import fs from 'node:fs';
import { getErrorCode } from '../../core/platform/disk/errors.ts';
import type { Problem } from '../../shared/base/errors.ts';
import { formatLocalMinute } from '../../shared/base/text/time.ts';
import type { FileDifference } from '../../shared/sync/steward/difference.ts';
import { STDOUT, writeBlocking } from './stdio.ts';

// oxlint-disable-next-line no-control-regex -- control characters are what it looks for
const CONTROL_CHARACTERS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069\udc80-\udcff]/gu;

/** Text from agents must not move the cursor, change colours or reverse the writing direction. */
const escapeControlCharacters = (text: string): string =>
  text.replace(CONTROL_CHARACTERS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Prints without escaping. A terminal is written through the stream, which handles Unicode on a Windows console. */
export function print(text: string): void {
  try {
    if (fs.fstatSync(STDOUT).isCharacterDevice()) process.stdout.write(text);
    else writeBlocking(STDOUT, text);
  } catch (error) {
    // A reader such as `head` may close the pipe early, which is not a failure. Windows may report that as EOF.
    if (getErrorCode(error) !== 'EPIPE' && getErrorCode(error) !== 'EOF') throw error;
  }
}

/** Text to print. Lists may be nested, and `false` or `undefined` prints nothing, so `condition && line` works. */
export type Lines = string | false | undefined | readonly Lines[];

export const flattenLines = (lines: Lines): string[] =>
  typeof lines === 'string' ? [lines] : lines ? lines.flatMap(flattenLines) : [];

export const indent = (lines: Lines, prefix = '  '): string[] => flattenLines(lines).map((line) => prefix + line);

export function printLines(...nested: readonly Lines[]): void {
  const lines = flattenLines(nested);
  if (lines.length > 0) print(`${escapeControlCharacters(lines.join('\n'))}\n`);
}

export function printWarning(line: string): void {
  process.stderr.write(`${escapeControlCharacters(line)}\n`);
}

export function printFailure(problem: Problem & { readonly agent?: string | undefined }): void {
  printWarning(`steward: ${problem.agent ? `${problem.agent}: ` : ''}${problem.message}\n${problem.next}`);
  process.exitCode = 1;
}

/** Pads every column but the last. */
export function formatTable(rows: readonly (readonly string[])[]): string[] {
  const width = (column: number): number => rows.reduce((max, row) => Math.max(max, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export const formatLocalTime = (time: string): string => formatLocalMinute(new Date(time));

const DIFF_SIGNS = { added: '+', removed: '-', same: ' ', pending: ' ', gap: '…' };

export const formatFileDiff = (file: FileDifference): string[] => [
  `${file.path} (${file.kind})`,
  ...file.lines.map(({ mark, spans }) => `  ${DIFF_SIGNS[mark]} ${spans.map((span) => span.text).join('')}`),
];
