// Adds and removes whole tables of a TOML file. Everything else stays byte for byte the same.
import { parse } from 'smol-toml';
import { detectLineEnding, isBlank, joinLines, splitLines } from '../../../base/text/lines.ts';
import { getNested, type UnknownRecord } from '../../../base/unknown-values.ts';

const isHeader = (line: string): boolean => /^\s*\[/.test(line);

/** Matches with any style of quotes, and also matches the headers of subtables. */
function isHeaderForPath(line: string, path: readonly string[]): boolean {
  try {
    return isHeader(line) && getNested(parse(line), path) !== undefined;
  } catch {
    return false;
  }
}

/** Also removes the blank line above the table. Comments at its end are kept, because they may belong to the next table. */
export function withoutTomlTable(text: string, path: readonly string[]): string {
  const lines = splitLines(text);
  const from = lines.findIndex((line) => isHeaderForPath(line.text, path));
  if (from === -1) return text;
  const next = lines.findIndex((line, at) => at > from && isHeader(line.text));
  const last = lines.slice(0, next === -1 ? undefined : next).findLastIndex((line) => !/^\s*(?:#|$)/.test(line.text));
  const first = from > 0 && isBlank(lines[from - 1]?.text ?? '') ? from - 1 : from;
  return withoutTomlTable(joinLines(lines.toSpliced(first, last - first + 1)), path);
}

/** Removes any existing table, and appends the new one. Values must be strings or lists of strings, which TOML writes as JSON does. */
export function withTomlTable(source: string, path: readonly string[], fields: UnknownRecord): string {
  const [text, ending] = [withoutTomlTable(source, path), detectLineEnding(source)];
  const gap = text === '' ? '' : text.endsWith('\n') ? ending : ending + ending;
  const lines = [
    `[${path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.')}]`,
    ...Object.entries(fields).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
  ];
  const edited = text + gap + lines.join(ending) + ending;
  try {
    parse(edited);
  } catch {
    throw new Error(`its "${path[0]}" are written as an inline table, so Steward cannot add to them`);
  }
  return edited;
}
