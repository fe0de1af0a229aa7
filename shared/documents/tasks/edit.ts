// Edits tasks/ACTIVE.md. Each edit changes only the lines that it needs to.
import { assertDefined, StewardError } from '../../base/errors.ts';
import { collapseSpaces } from '../../base/text/format.ts';
import { isBlank } from '../../base/text/lines.ts';
import { appendLines, getHeadingLevel, getIndent, LIST_MARKER } from '../../base/text/markdown.ts';
import { assertWithinLineLimit, OutlineEditor } from '../outline-editor.ts';
import { stripColourCodes, type SourceLine } from '../outline.ts';
import { CHECKBOX, parseTaskFile, parseTaskList, type LocatedTask } from './parse.ts';
import {
  getTaskFieldLabel,
  getTitleKey,
  MULTILINE_TASK_FIELDS,
  TASK_FIELDS,
  type TaskField,
  type TaskFieldEdits,
} from './task.ts';

/** A value must stay on one line, and must not open a comment that would hide the tasks after it. */
const toSingleLine = (text: string): string =>
  collapseSpaces(stripColourCodes(text)).replaceAll('<!--', '&lt;!--').replaceAll('\0', '');

function formatFieldValue(field: TaskField, value: string): string {
  if (!MULTILINE_TASK_FIELDS.includes(field)) return toSingleLine(value);
  const lines = value
    .trim()
    .replaceAll('<br>', '&lt;br>')
    .split(/\r\n?|\n/);
  return lines.map(toSingleLine).join('<br>');
}

/** Converts an offset in a line's `text` to an offset in `raw`, which still has its colour codes. */
function toRawOffset({ raw }: SourceLine, offset: number): number {
  const plain = stripColourCodes(raw);
  let at = 0;
  for (let done = 0; ; done++, at++) {
    while (raw[at] === '\u001b' && plain[done] !== '\u001b') at += raw.slice(at).search(/[mK]/) + 1;
    if (done >= offset) return at;
  }
}

export function withCheckboxMark(line: SourceLine, mark: string): string {
  const [, before = '', old = ''] = CHECKBOX.exec(line.text) ?? [];
  const at = toRawOffset(line, before.length);
  return line.raw.slice(0, at) + mark + line.raw.slice(at + old.length);
}

/** The comments in a field's value. The last one may continue on later lines. */
function getComments({ raw, text }: SourceLine, valueAt: number): string[] {
  const comments = [...stripColourCodes(raw).matchAll(/<!--.*?(?:-->|$)/g)];
  return comments.flatMap(({ 0: comment, index }) => (index >= valueAt && text[index] === ' ' ? comment : []));
}

function setFields(
  editor: OutlineEditor,
  { head, isHeading, hasCheckbox, entries, task }: LocatedTask,
  edits: TaskFieldEdits,
): void {
  const last = entries.at(-1)?.line;
  const indent = isHeading
    ? ''
    : stripColourCodes(head.raw).slice(0, getIndent(head.text)) +
      ' '.repeat(/^\s*(\d+\. )/.exec(head.text)?.[1]?.length ?? 2);
  const marker = (last && LIST_MARKER.exec(last.text)?.[0]) ?? `${indent}- `;
  if (hasCheckbox && edits.state && (edits.state === 'done') !== (task.state === 'done'))
    editor.replace(head, withCheckboxMark(head, edits.state === 'done' ? 'x' : ' '));

  for (const field of TASK_FIELDS) {
    const [value, existing] = [edits[field], entries.filter((each) => each.field === field)];
    const isUnchanged =
      existing.length > 0
        ? value === task[field]
        : field === 'state' && hasCheckbox && (value === 'done' || value === 'todo');
    if (value === undefined || isUnchanged) continue;
    for (const { line, valueAt } of existing) {
      const prefix = line.raw.slice(0, toRawOffset(line, valueAt)).replace(/[:：]$/, '$& ');
      const comments = getComments(line, valueAt);
      if (value !== null) editor.replace(line, [prefix + formatFieldValue(field, value), ...comments].join(' '));
      else if (comments.length > 0) editor.replace(line, comments.join(' '));
      else editor.remove(line);
    }
    if (existing.length === 0 && value !== null)
      editor.insertAfter(last ?? head, `${marker}${getTaskFieldLabel(field)}: ${formatFieldValue(field, value)}`);
  }
}

/** `edits` is keyed by task id. */
export function withTaskFields(source: string, edits: ReadonlyMap<string, TaskFieldEdits>): string {
  const file = parseTaskFile(source);
  const editor = new OutlineEditor(source, file.lines);
  for (const located of file.tasks) setFields(editor, located, edits.get(located.task.id) ?? {});
  return editor.toText();
}

export function withTask(
  source: string | undefined,
  title: string,
  fields: Partial<Record<TaskField, string | undefined>>,
): string {
  const lines = TASK_FIELDS.flatMap((field) =>
    fields[field] ? `- ${getTaskFieldLabel(field)}: ${formatFieldValue(field, fields[field])}` : [],
  );
  const text = appendLines(source ?? '# Tasks\n', [`## ${toSingleLine(title)}`, ...lines]);
  assertWithinLineLimit(text, 'This task would make the task file too long.');
  const [added, ...extra] = parseTaskList(text).slice(parseTaskList(source ?? '').length);
  if (extra.length === 0 && added?.title === toSingleLine(title) && added.state === fields.state) return text;
  throw new StewardError(
    'invalid',
    `"${title}" would be read as a different title after it is saved.`,
    'Write it without a checkbox, quotes around it, or an @name or # at its end.',
  );
}

/** Removes a heading with its text, up to the next heading or task. Removes a checkbox with the lines nested in it. */
export function withoutTasks(source: string, ids: readonly string[]): string {
  const [file, removedIds] = [parseTaskFile(source), new Set(ids)];
  const editor = new OutlineEditor(source, file.lines);
  file.tasks.forEach(({ head, isHeading, task }, at) => {
    if (!removedIds.has(task.id)) return;
    editor.remove(head);
    const end =
      file.tasks[at + 1]?.head.index ?? file.lines.length - Number(assertDefined(file.lines.at(-1)).raw === '');
    for (const line of file.lines.slice(head.index + 1, end)) {
      const belongsToTask = isHeading
        ? !getHeadingLevel(line.text)
        : !isBlank(line.text) && getIndent(line.text) > getIndent(head.text);
      if (!belongsToTask) break;
      editor.remove(line);
    }
  });
  return editor.toText();
}

/** A finished task must stay if a remaining subtask inherits its owner, or a later task with the same title would get a new id. */
export function findClearableTasks(source: string, ids: readonly string[]): string[] {
  const { tasks } = parseTaskFile(source);
  const finished = new Set(ids);
  const [heads, titles] = [new Set<SourceLine>(), new Set<string>()];
  return tasks.toReversed().flatMap(({ head, parent, task }) => {
    const title = getTitleKey(task);
    if (finished.has(task.id) && !heads.has(head) && !titles.has(title)) return task.id;
    if (parent) heads.add(parent.head);
    titles.add(title);
    return [];
  });
}
