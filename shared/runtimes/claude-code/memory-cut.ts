// Where MEMORY.md is cut, and the warning that the model gets.
import { formatNumber, pluralize } from '../../base/text/format.ts';

export const MAX_MEMORY_LINES = 200;
export const MAX_MEMORY_LENGTH = 25_000;
const MAX_SNIPPET_LENGTH = 80;

export interface MemoryCut {
  /** The length of the text that is kept. */
  readonly end: number;
  readonly warning: string;
  readonly reason: string;
}

const takeWholeCharacters = (text: string, units: number): string =>
  text.slice(0, units).replace(/[\ud800-\udbff]$/, '');

function formatSize(units: number): string {
  const [value, suffix] = Number((units / 1024).toFixed(1)) < 1024 ? [units / 1024, 'KB'] : [units / 1024 / 1024, 'MB'];
  return value.toFixed(1).replace(/\.0$/, '') + suffix;
}

function formatSnippet(line: string): string {
  if (line.length <= MAX_SNIPPET_LENGTH) return line;
  const start = takeWholeCharacters(line, MAX_SNIPPET_LENGTH - 1);
  const gap = start.search(/\s\S*$/);
  const words = start.slice(0, Math.max(gap, 0)).trimEnd();
  return `${words.length > MAX_SNIPPET_LENGTH / 2 ? words : start.trimEnd()}…`;
}

function describeExcess(lines: number, units: number): string {
  if (units <= MAX_MEMORY_LENGTH) return `${lines} lines (limit: ${MAX_MEMORY_LINES})`;
  if (lines > MAX_MEMORY_LINES) return `${lines} lines and ${formatSize(units)}`;
  return `${formatSize(units)} (limit: ${formatSize(MAX_MEMORY_LENGTH)}) — index entries are too long`;
}

const formatWarning = (excess: string, loss: string): string =>
  `WARNING: MEMORY.md is ${excess}. Only part of it was loaded: ${loss}. Keep index entries to one line under ~200 chars; move detail into topic files.`;

/** Undefined for a text within both limits. */
export function findMemoryCut(text: string): MemoryCut | undefined {
  const lines = text.split('\n');
  if (lines.length <= MAX_MEMORY_LINES && text.length <= MAX_MEMORY_LENGTH) return undefined;
  const excess = describeExcess(lines.length, text.length);
  const endAtLineLimit = lines.slice(0, MAX_MEMORY_LINES).join('\n').length;
  const end = endAtLineLimit <= MAX_MEMORY_LENGTH ? endAtLineLimit : text.lastIndexOf('\n', MAX_MEMORY_LENGTH);
  const limit = `Over the limit of ${endAtLineLimit <= MAX_MEMORY_LENGTH ? `${MAX_MEMORY_LINES} lines` : `${formatNumber(MAX_MEMORY_LENGTH)} characters`}`;
  if (end < 0) {
    const { length } = takeWholeCharacters(text, MAX_MEMORY_LENGTH);
    const loss = `everything after the first ${MAX_MEMORY_LENGTH} characters of line 1 was cut off`;
    return { end: length, warning: formatWarning(excess, loss), reason: `${limit}: it is cut within its first line` };
  }
  const keptLines = text.slice(0, end).split('\n').length;
  const lostLines = lines.length - keptLines;
  const snippet = formatSnippet(lines[keptLines]?.trim() ?? '');
  const loss = `${lostLines} of ${lines.length} lines were cut off, starting at line ${keptLines + 1}`;
  return {
    end,
    warning: formatWarning(excess, snippet ? `${loss} ("${snippet}")` : loss),
    reason: `${limit}: it loses its last ${lostLines === 1 ? 'line' : pluralize(lostLines, 'line')}`,
  };
}
