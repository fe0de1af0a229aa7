// The `- name: value` lines of a task, as people write them.
import { isWithinEditDistance } from '../../base/text/edit-distance.ts';
import type { OutlineSyntax } from '../outline.ts';
import { getTaskFieldLabel, TASK_FIELDS, TASK_STATES, type TaskField, type TaskState } from './task.ts';

const FIELD_PREFIX =
  /^\s*((?:[-*+•]|\d{1,9}[.)])\s*)?[*_`]{0,2}([a-z][a-z ]{2,14}?)[*_`]{0,2}\s*[:：](?:[*_]{2}(?=\s))?\s*/i;

const FIELD_ALIASES = new Map<string, TaskField>([
  ['status', 'state'],
  ['assignee', 'owner'],
  ['assigned', 'owner'],
  ['assigned to', 'owner'],
  ['last updated', 'updated'],
  ['last update', 'updated'],
]);

/** A heading is a task only if it has one of these fields. Ordinary text can also start with "Note:" or "Question:". */
export const DEFINING_TASK_FIELDS: readonly TaskField[] = ['owner', 'state', 'deliverable', 'updated'];

/** Common first words of ordinary bullets that differ from a field's name by only a letter. */
const NOT_TYPOS = new Set(['stage', 'stats', 'update', 'updates', 'deliverables']);

export const TASK_SYNTAX: OutlineSyntax<TaskField> = {
  matchField: (text) => FIELD_PREFIX.exec(text.slice(0, 200)),
  fields: new Map([...TASK_FIELDS.map((field) => [getTaskFieldLabel(field), field] as const), ...FIELD_ALIASES]),
  suggestField: (name) =>
    NOT_TYPOS.has(name)
      ? undefined
      : DEFINING_TASK_FIELDS.find((field) => isWithinEditDistance(name, field, field.length > 7 ? 2 : 1)),
  stripsColours: true,
};

/** Removes backticks, bold marks or quotes around a value. */
export const stripValueMarkup = (text: string): string => /^(`|\*\*|")((?:(?!\1).)+)\1$/.exec(text)?.[2] ?? text;

const STATE_PATTERNS: Record<TaskState, RegExp> = {
  todo: /^(?:to ?do|open|new|not started)$/,
  doing: /^(?:doing|in progress|started|wip|active)$/,
  waiting: /^(?:waiting(?: (?:on|for) .*)?|blocked)$/,
  claimed: /^claimed$/,
  done: /^(?:done|completed?|finished|closed)$/,
};

export function parseTaskState(value: string): TaskState | undefined {
  const words = value
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim();
  return TASK_STATES.find((state) => STATE_PATTERNS[state].test(words));
}

export function parseTaskOwner(value: string): string | undefined {
  const name = value.replace(/^@|\.$/g, '');
  return /^(?:|-|none|nobody|anyone|unassigned|tbd)$/i.test(name) ? undefined : name;
}

/** Whether the line counts as this field even in the middle of a paragraph. */
export const isUnambiguousField = (field: TaskField, value: string): boolean =>
  field === 'state'
    ? parseTaskState(value) !== undefined
    : field === 'owner' && /^@?[\w-]+\.?$/.test(stripValueMarkup(value.trim()));

const MALFORMED_TASKS: readonly (readonly [RegExp, string])[] = [
  [/^(?:<{7}|>{7}) /, 'This is one of git’s conflict markers. Keep one side, and remove the markers.'],
  [
    /^[\s>]*(?:[-*+•]|\d{1,9}[.)])\s*\[(?:[^\]\p{L}\p{N}]{0,3}| ?x ?)\]\s/iu,
    'This looks like a task, but is not read as one. Write "- [ ]" or "- [x]", with no ">" before it.',
  ],
  [/^#{2,6}[^\s#]/, 'A heading needs a space after its "#".'],
  [
    /(?:^|\|)[ *]{0,20}(?:owner|assignee)[ *]{0,20}\||\|[ *]{0,20}(?:owner|assignee)[ *]{0,20}$/i,
    'A table is not read as tasks. Give each task a heading or a checkbox.',
  ],
];

/** The message for a line that may be a task but is not read as one. */
export const findMalformedTask = (text: string): string | undefined =>
  MALFORMED_TASKS.find(([pattern]) => pattern.test(text.slice(0, 300)))?.[1];
