// Where MEMORY.md is cut, and the warning that the model gets.
import { count, number } from '../../base/text/wording.ts';

export const MEMORY_LINES = 200;
export const MEMORY_UNITS = 25_000;
const SNIPPET_UNITS = 80;

export interface MemoryCut {
  /** The length of the text that is kept. */
  readonly end: number;
  readonly warning: string;
  readonly reason: string;
}

const wholeCharacters = (text: string, units: number): string => text.slice(0, units).replace(/[\ud800-\udbff]$/, '');

function sizeOf(units: number): string {
  const [value, suffix] = Number((units / 1024).toFixed(1)) < 1024 ? [units / 1024, 'KB'] : [units / 1024 / 1024, 'MB'];
  return value.toFixed(1).replace(/\.0$/, '') + suffix;
}

function snippetOf(line: string): string {
  if (line.length <= SNIPPET_UNITS) return line;
  const start = wholeCharacters(line, SNIPPET_UNITS - 1);
  const gap = start.search(/\s\S*$/);
  const words = start.slice(0, Math.max(gap, 0)).trimEnd();
  return `${words.length > SNIPPET_UNITS / 2 ? words : start.trimEnd()}…`;
}

function excess(lines: number, units: number): string {
  if (units <= MEMORY_UNITS) return `${lines} lines (limit: ${MEMORY_LINES})`;
  if (lines > MEMORY_LINES) return `${lines} lines and ${sizeOf(units)}`;
  return `${sizeOf(units)} (limit: ${sizeOf(MEMORY_UNITS)}) — index entries are too long`;
}

const warningOf = (why: string, what: string): string =>
  `WARNING: MEMORY.md is ${why}. Only part of it was loaded: ${what}. Keep index entries to one line under ~200 chars; move detail into topic files.`;

/** Undefined for a text within both limits. */
export function memoryCut(text: string): MemoryCut | undefined {
  const lines = text.split('\n');
  if (lines.length <= MEMORY_LINES && text.length <= MEMORY_UNITS) return undefined;
  const why = excess(lines.length, text.length);
  const byLines = lines.slice(0, MEMORY_LINES).join('\n').length;
  const end = byLines <= MEMORY_UNITS ? byLines : text.lastIndexOf('\n', MEMORY_UNITS);
  const limit = `Over the limit of ${byLines <= MEMORY_UNITS ? `${MEMORY_LINES} lines` : `${number(MEMORY_UNITS)} characters`}`;
  if (end < 0) {
    const { length } = wholeCharacters(text, MEMORY_UNITS);
    return {
      end: length,
      warning: warningOf(why, `everything after the first ${MEMORY_UNITS} characters of line 1 was cut off`),
      reason: `${limit}: it is cut within its first line`,
    };
  }
  const kept = text.slice(0, end).split('\n').length;
  const lost = lines.length - kept;
  const snippet = snippetOf(lines[kept]?.trim() ?? '');
  const what = `${lost} of ${lines.length} lines were cut off, starting at line ${kept + 1}`;
  return {
    end,
    warning: warningOf(why, snippet ? `${what} ("${snippet}")` : what),
    reason: `${limit}: it loses its last ${lost === 1 ? 'line' : count(lost, 'line')}`,
  };
}
