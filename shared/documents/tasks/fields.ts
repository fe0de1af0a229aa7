// The `- name: value` lines of a task, as people write them.
import { isWithinEdits } from '../../base/text/near.ts';
import type { OutlineSyntax } from '../outline.ts';
import { FIELDS, labelOf, STATES, type Field, type State } from './task.ts';

const NAMED = /^\s*((?:[-*+•]|\d{1,9}[.)])\s*)?[*_`]{0,2}([a-z][a-z ]{2,14}?)[*_`]{0,2}\s*[:：](?:[*_]{2}(?=\s))?\s*/i;

const OTHER_NAMES = new Map<string, Field>([
  ['status', 'state'],
  ['assignee', 'owner'],
  ['assigned', 'owner'],
  ['assigned to', 'owner'],
  ['last updated', 'updated'],
  ['last update', 'updated'],
]);

/** A heading is a task only if it has one of these fields. Ordinary text can also start with "Note:" or "Question:". */
export const TELLING: readonly Field[] = ['owner', 'state', 'deliverable', 'updated'];

/** Common first words of ordinary bullets that differ from a field's name by only a letter. */
const ORDINARY = new Set(['stage', 'stats', 'update', 'updates', 'deliverables']);

export const TASK_SYNTAX: OutlineSyntax<Field> = {
  matchField: (text) => NAMED.exec(text.slice(0, 200)),
  fields: new Map([...FIELDS.map((field) => [labelOf(field), field] as const), ...OTHER_NAMES]),
  suggestField: (name) =>
    ORDINARY.has(name) ? undefined : TELLING.find((field) => isWithinEdits(name, field, field.length > 7 ? 2 : 1)),
  stripsColours: true,
  notTextMessage: 'The file is not plain text, or was saved as UTF-16. Save it as UTF-8.',
};

/** Removes backticks, bold marks or quotes around a value. */
export const plainValue = (text: string): string => /^(`|\*\*|")((?:(?!\1).)+)\1$/.exec(text)?.[2] ?? text;

const STATE_NAMES: Record<State, RegExp> = {
  todo: /^(?:to ?do|open|new|not started)$/,
  doing: /^(?:doing|in progress|started|wip|active)$/,
  waiting: /^(?:waiting(?: (?:on|for) .*)?|blocked)$/,
  claimed: /^claimed$/,
  done: /^(?:done|completed?|finished|closed)$/,
};

export function stateOf(value: string): State | undefined {
  const words = value
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim();
  return STATES.find((state) => STATE_NAMES[state].test(words));
}

export function ownerOf(value: string): string | undefined {
  const name = value.replace(/^@|\.$/g, '');
  return /^(?:|-|none|nobody|anyone|unassigned|tbd)$/i.test(name) ? undefined : name;
}

/** Whether the line counts as this field even in the middle of a paragraph. */
export const isPlainly = (field: Field, value: string): boolean =>
  field === 'state'
    ? stateOf(value) !== undefined
    : field === 'owner' && /^@?[\w-]+\.?$/.test(plainValue(value.trim()));

const NEAR_MISSES: readonly (readonly [RegExp, string])[] = [
  [/^(?:<{7}|>{7}) /, 'This is one of git’s conflict markers. Keep one side, and take the markers out.'],
  [
    /^[\s>]*(?:[-*+•]|\d{1,9}[.)])\s*\[(?:[^\]\p{L}\p{N}]{0,3}| ?x ?)\]\s/iu,
    'This looks like a task, and is not read as one. Write "- [ ]" or "- [x]", with no ">" before it.',
  ],
  [/^#{2,6}[^\s#]/, 'This is no heading without a space after its "#".'],
  [
    /(?:^|\|)[ *]{0,20}(?:owner|assignee)[ *]{0,20}\||\|[ *]{0,20}(?:owner|assignee)[ *]{0,20}$/i,
    'A table is not read as tasks. Give each a heading or a checkbox.',
  ],
];

/** The message for a line that may be a task but is not read as one. */
export const nearMissIn = (text: string): string | undefined =>
  NEAR_MISSES.find(([pattern]) => pattern.test(text.slice(0, 300)))?.[1];
