// The `- name: value` lines of constraints.md.
import { EXAMPLES, MATCHERS } from './constraint.ts';

/** In the order in which they are written. */
export const FIELDS = ['severity', 'agents', ...MATCHERS, ...EXAMPLES] as const;
export type Field = (typeof FIELDS)[number];

/** These take one value on each line, since a comma can be part of it. */
export const repeats = (field: Field): boolean => field === 'pattern' || field === 'catches' || field === 'ignores';

const NAMED = /^\s*(?:[-*+]|\d{1,9}[.)])\s+[*_`]{0,2}([a-z]{3,12})[*_`]{0,2}\s*[:：=](?:[*_]{2}(?=\s))?\s*/i;

/** Words that start ordinary bullets, and happen to be a letter or two from a field's name. */
const ORDINARY = new Set(['comment', 'security', 'batches', 'patches', 'caches', 'math', 'patient', 'pool']);

/** Swapping two neighbours counts as one edit. */
function isWithinEdits(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (edits === 0) return false;
  if (a[0] === b[0]) return isWithinEdits(a.slice(1), b.slice(1), edits);
  const rests = [
    [a.slice(1), b],
    [a, b.slice(1)],
    [a.slice(1), b.slice(1)],
    ...(a[0] === b[1] && a[1] === b[0] ? [[a.slice(2), b.slice(2)]] : []),
  ];
  return rests.some(([left = '', right = '']) => isWithinEdits(left, right, edits - 1));
}

export type FieldLine =
  { readonly field: Field; readonly valueAt: number } | { readonly field?: undefined; readonly mistake: string };

/** Undefined for a line that neither is a field nor looks meant as one. */
export function fieldLine(text: string): FieldLine | undefined {
  const [opening, written = ''] = NAMED.exec(text) ?? [];
  const name = written.toLowerCase();
  const field = FIELDS.find((each) => each === name);
  if (opening && field) return { field, valueAt: opening.length };

  const meant = ORDINARY.has(name)
    ? undefined
    : FIELDS.find((each) => isWithinEdits(name, each, each.length > 6 ? 2 : 1));
  if (meant) return { mistake: `"${written}" is not a field. Write "${meant}", or reword the line if it is prose.` };

  const bare = /^\s*[-*+]?([a-z]+):\s/.exec(text)?.[1];
  if (FIELDS.some((each) => each === bare)) return { mistake: `A field is a list item: start it with "- ${bare}:".` };
  return /^\s*[-*+]\s+severity\s+\w+\s*$/i.test(text) ? { mistake: 'A colon is missing after "severity".' } : undefined;
}

/** What stands inside a code span, or else the text itself. */
export function unquoted(text: string): string {
  const [, fence = '', inner = ''] = /^(`+)([^`](?:.*[^`])?)\1$/s.exec(text) ?? [];
  const isOneSpan = fence !== '' && !inner.match(/`+/g)?.some((run) => run === fence);
  return isOneSpan ? inner.replace(/^ (.*) $/s, '$1') : text;
}

export function quoted(text: string): string {
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const pad = /^[` ]|[` ]$/.test(text) ? ' ' : '';
  return fence + pad + text + pad + fence;
}

const unwrapped = (value: string): string =>
  value.startsWith('`') ? unquoted(value) : value.replace(/^(["'“])([^"'“”]+)["'”]$/, '$2');

/** Splits at commas, but for those within backticks or braces. Brackets and quotes, as YAML would have them, are no part of a value. */
export const splitValues = (text: string): string[] =>
  (
    text
      .trim()
      .replace(/^\[([^[\]]*)\]$/, '$1')
      .match(/(?:(`{1,8}).*?\1|\{[^{}]*\}|[^,，])+/g) ?? []
  )
    .map((value) => unwrapped(value.trim()))
    .filter(Boolean);

export const joinValues = (values: readonly string[]): string =>
  values.map((value) => (/[`,，{}]|<!--|^["'“[]/.test(value) ? quoted(value) : value)).join(', ');

/** An example keeps its backticks, which tell its kind from its text. */
export function valuesIn(field: Field, text: string): string[] {
  if (!repeats(field)) return splitValues(text);
  return [field === 'pattern' ? unquoted(text.trim()) : text.trim()].filter(Boolean);
}

/** What to write after the field's name, for each of its lines. */
export function writtenValues(field: Field, values: readonly string[]): string[] {
  if (repeats(field)) return values.map((value) => (field === 'pattern' ? quoted(value) : value));
  return values.length > 0 ? [joinValues(values)] : [];
}
