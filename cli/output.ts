import fs from 'node:fs';
import { codeOf } from '../core/platform/disk/errors.ts';
import type { Problem } from '../shared/base/errors.ts';
import { localMinute } from '../shared/base/text/time.ts';
import { STDOUT, write } from './stdio.ts';

// oxlint-disable-next-line no-control-regex -- control characters are what it looks for
const CONTROL = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069\udc80-\udcff]/gu;

/** Text from agents must not move the cursor, change colours or reverse the writing direction. */
const harmless = (text: string): string =>
  text.replace(CONTROL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Prints without escaping. A terminal is written through the stream, which handles Unicode on a Windows console. */
export function print(text: string): void {
  try {
    if (fs.fstatSync(STDOUT).isCharacterDevice()) process.stdout.write(text);
    else write(STDOUT, text);
  } catch (error) {
    // A reader such as `head` may close the pipe early, which is not a failure. Windows may report that as EOF.
    if (codeOf(error) !== 'EPIPE' && codeOf(error) !== 'EOF') throw error;
  }
}

export function say(...lines: readonly string[]): void {
  if (lines.length > 0) print(`${harmless(lines.join('\n'))}\n`);
}

export function warn(line: string): void {
  process.stderr.write(`${harmless(line)}\n`);
}

export function fail(problem: Problem & { readonly agent?: string | undefined }): void {
  warn(`steward: ${problem.agent ? `${problem.agent}: ` : ''}${problem.message}\n${problem.next}`);
  process.exitCode = 1;
}

/** Pads every column but the last. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const width = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export const localTime = (time: string): string => localMinute(new Date(time));
