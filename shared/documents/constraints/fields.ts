// The `- name: value` lines of constraints.md.
import { isWithinEditDistance } from '../../base/text/edit-distance.ts';
import type { OutlineSyntax } from '../outline.ts';
import { EXAMPLE_FIELDS, MATCHERS } from './constraint.ts';

/** In the order in which they are written. */
export const CONSTRAINT_FIELDS = ['severity', 'agents', ...MATCHERS, ...EXAMPLE_FIELDS] as const;
export type ConstraintField = (typeof CONSTRAINT_FIELDS)[number];

/** These fields have one value per line, because a value can contain a comma. */
export const isRepeatedField = (field: ConstraintField): boolean =>
  field === 'pattern' || field === 'catches' || field === 'ignores';

const FIELD_PREFIX = /^\s*([-*+]|\d{1,9}[.)])\s+[*_`]{0,2}([a-z]{3,12})[*_`]{0,2}\s*[:：=](?:[*_]{2}(?=\s))?\s*/i;

/** Common first words of ordinary bullets that differ from a field's name by only a letter or two. */
const NOT_TYPOS = new Set(['comment', 'security', 'batches', 'patches', 'caches', 'math', 'patient', 'pool']);

const COMMON_WRONG_NAMES = new Map<string, ConstraintField>([
  ['cmd', 'command'],
  ['level', 'severity'],
  ['regex', 'pattern'],
  ['regexp', 'pattern'],
]);

export const CONSTRAINT_SYNTAX: OutlineSyntax<ConstraintField> = {
  matchField: (text) => FIELD_PREFIX.exec(text),
  fields: new Map(CONSTRAINT_FIELDS.map((field) => [field, field])),
  suggestField: (name) =>
    NOT_TYPOS.has(name)
      ? undefined
      : (COMMON_WRONG_NAMES.get(name) ??
        CONSTRAINT_FIELDS.find((field) => isWithinEditDistance(name, field, field.length > 6 ? 2 : 1))),
  stripsColours: false,
};

/** The message for a line that is a field except for a missing list marker or colon. */
export function findMalformedField(text: string): string | undefined {
  const withoutMarker = /^\s*(?:[-*+]|[•·–—]\s*)?([a-z]+):\s/.exec(text)?.[1];
  if (CONSTRAINT_FIELDS.some((each) => each === withoutMarker))
    return `A field must be a list item. Start it with "- ${withoutMarker}:".`;
  const [, withoutColon] =
    /^\s*[-*+]\s+([Ss]everity|command|mentions|pattern)(?:\s+\S+){0,1}\s+\S*[^\s.]\s*$/.exec(text) ?? [];
  return withoutColon && `A colon is missing after "${withoutColon}".`;
}

/** A constraint's reason is the prose under its heading, but people also write it as a field. */
export const REASON_FIELD = /^\s*[-*+]\s+(?:reason|why):\s*/i;

/** Explains why a value that looks right to a person would never match. */
export function findValueProblem(field: ConstraintField, value: string): string | undefined {
  if (field === 'pattern')
    return /[\\+*|]/.test(/^\/(.*)\/[gims]+$/.exec(value)?.[1] ?? '')
      ? 'Write a pattern without slashes around it. To ignore letter case, start it with (?i).'
      : undefined;
  if (field !== 'command') return undefined;
  const unquotedWords = value.replace(/"[^"]*"|'[^']*'/g, '');
  if (/[;|]|&&|\s(?:or|#)\s/.test(unquotedWords))
    return `"${value}" is not a single command. Separate commands with commas, and use "pattern" for a pipeline.`;
  if (/\s[–—]\w/.test(unquotedWords)) return `"${value}" has a long dash. Write options with hyphens.`;
  return /^\S*\w\.$/.test(value) ? `"${value}" ends in a full stop. Remove it from the program’s name.` : undefined;
}

/** Returns the content of a code span. Any other text is returned unchanged. */
export function parseCodeSpan(text: string): string {
  const [, fence = '', inner = ''] = /^(`+)([^`](?:.*[^`])?)\1$/s.exec(text) ?? [];
  const isOneSpan = fence !== '' && !inner.match(/`+/g)?.some((run) => run === fence);
  return isOneSpan ? inner.replace(/^ (.*) $/s, '$1') : text;
}

export function formatCodeSpan(text: string): string {
  const fence = '`'.repeat([...text.matchAll(/`+/g)].reduce((longest, [run]) => Math.max(longest, run.length), 0) + 1);
  const pad = /^[` ]|[` ]$/.test(text) ? ' ' : '';
  return fence + pad + text + pad + fence;
}

function unwrapValue(value: string): string {
  if (value.startsWith('`')) return parseCodeSpan(value);
  // Markdown editors escape `_` and `*`. If there is any other backslash, the value is a Windows path.
  const unescaped = value.replace(/\\([_*])/g, '$1');
  return (unescaped.includes('\\') ? value : unescaped).replace(/^(["'“])([^"'“”]+)["'”]$/, '$2');
}

/** Splits at commas outside backticks and braces. YAML-style brackets and quotes are removed. */
export function splitValues(text: string): string[] {
  const list = text.trim().replace(/^\[([^[\]]*)\]$/, '$1');
  // Find only the commas: a regular expression that matched a whole value would overflow the stack on a long one.
  const ends: number[] = [];
  for (const { index, 2: comma } of list.matchAll(/(`{1,8}).*?\1|\{[^{}]*\}|([,，])/g)) if (comma) ends.push(index);
  return [...ends, list.length]
    .map((end, at) => unwrapValue(list.slice((ends[at - 1] ?? -1) + 1, end).trim()))
    .filter(Boolean);
}

export const joinValues = (values: readonly string[]): string =>
  values.map((value) => (/[`,，{}\\]|<!--|^["'“[]/.test(value) ? formatCodeSpan(value) : value)).join(', ');

/** An example keeps its backticks, because they separate its kind from its text. */
export function parseFieldValues(field: ConstraintField, text: string): string[] {
  if (!isRepeatedField(field)) return splitValues(text);
  return [field === 'pattern' ? parseCodeSpan(text.trim()) : text.trim()].filter(Boolean);
}

/** Returns the text after the field's name, one string per line. */
export function formatFieldValues(field: ConstraintField, values: readonly string[]): string[] {
  if (isRepeatedField(field)) return values.map((value) => (field === 'pattern' ? formatCodeSpan(value) : value));
  return values.length > 0 ? [joinValues(values)] : [];
}
