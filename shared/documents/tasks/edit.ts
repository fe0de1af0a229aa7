// Edits tasks/ACTIVE.md. Each edit changes only the lines that it needs to.
import { StewardError, sure } from '../../base/errors.ts';
import { isBlank } from '../../base/text/lines.ts';
import { appended, headingLevel, indentOf, LIST_MARKER } from '../../base/text/markdown.ts';
import { squeeze } from '../../base/text/wording.ts';
import { assertWithinLineLimit, OutlineEditor } from '../outline-editor.ts';
import { withoutColours, type SourceLine } from '../outline.ts';
import { CHECKBOX, parseTasks, tasksIn, type Placed } from './parse.ts';
import { FIELDS, labelOf, nameOf, PROSE_FIELDS, type Field, type FieldEdits } from './task.ts';

/** A value must stay on one line, and must not open a comment that would hide the tasks after it. */
const oneLine = (text: string): string =>
  squeeze(withoutColours(text)).replaceAll('<!--', '&lt;!--').replaceAll('\0', '');

function written(field: Field, value: string): string {
  if (!PROSE_FIELDS.includes(field)) return oneLine(value);
  const lines = value
    .trim()
    .replaceAll('<br>', '&lt;br>')
    .split(/\r\n?|\n/);
  return lines.map(oneLine).join('<br>');
}

/** Converts an offset in a line's `text` to an offset in `raw`, which still has its colour codes. */
function rawOffset({ raw }: SourceLine, offset: number): number {
  const plain = withoutColours(raw);
  let at = 0;
  for (let done = 0; ; done++, at++) {
    while (raw[at] === '\u001b' && plain[done] !== '\u001b') at += raw.slice(at).search(/[mK]/) + 1;
    if (done >= offset) return at;
  }
}

export function withMark(line: SourceLine, mark: string): string {
  const [, before = '', old = ''] = CHECKBOX.exec(line.text) ?? [];
  const at = rawOffset(line, before.length);
  return line.raw.slice(0, at) + mark + line.raw.slice(at + old.length);
}

function setFields(
  editor: OutlineEditor,
  { head, isHeading, hasBox, entries, task }: Placed,
  wanted: FieldEdits,
): void {
  const last = entries.at(-1)?.line;
  const indent = isHeading
    ? ''
    : withoutColours(head.raw).slice(0, indentOf(head.text)) +
      ' '.repeat(/^\s*(\d+\. )/.exec(head.text)?.[1]?.length ?? 2);
  const marker = (last && LIST_MARKER.exec(last.text)?.[0]) ?? `${indent}- `;
  if (hasBox && wanted.state && (wanted.state === 'done') !== (task.state === 'done'))
    editor.replace(head, withMark(head, wanted.state === 'done' ? 'x' : ' '));

  for (const field of FIELDS) {
    const [given, own] = [wanted[field], entries.filter((each) => each.field === field)];
    const isSaid =
      own.length > 0 ? given === task[field] : field === 'state' && hasBox && (given === 'done' || given === 'todo');
    if (given === undefined || isSaid) continue;
    for (const { line, valueAt } of own) {
      const prefix = line.raw.slice(0, rawOffset(line, valueAt)).replace(/[:：]$/, '$& ');
      if (given === null) editor.remove(line);
      else editor.replace(line, prefix + written(field, given));
    }
    if (own.length === 0 && given !== null)
      editor.insertAfter(last ?? head, `${marker}${labelOf(field)}: ${written(field, given)}`);
  }
}

/** `wanted` is keyed by task id. */
export function withFields(source: string, wanted: ReadonlyMap<string, FieldEdits>): string {
  const file = parseTasks(source);
  const editor = new OutlineEditor(source, file.lines);
  for (const placed of file.tasks) setFields(editor, placed, wanted.get(placed.task.id) ?? {});
  return editor.toText();
}

export function withTask(
  source: string | undefined,
  title: string,
  fields: Partial<Record<Field, string | undefined>>,
): string {
  const lines = FIELDS.flatMap((field) =>
    fields[field] ? `- ${labelOf(field)}: ${written(field, fields[field])}` : [],
  );
  const text = appended(source ?? '# Tasks\n', [`## ${oneLine(title)}`, ...lines]);
  assertWithinLineLimit(text, 'The file of tasks has no room for this one.');
  const tasks = tasksIn(text);
  if (
    tasks.length === tasksIn(source ?? '').length + 1 &&
    tasks.at(-1)?.title === oneLine(title) &&
    tasks.at(-1)?.state === fields.state
  )
    return text;
  throw new StewardError(
    'invalid',
    `"${title}" would not read back as that task’s title.`,
    'Write it without a checkbox, quotes around it, or an @name or # at its end.',
  );
}

/** Removes a heading with its text, up to the next heading or task. Removes a checkbox with the lines nested in it. */
export function withoutTasks(source: string, ids: readonly string[]): string {
  const [file, unwanted] = [parseTasks(source), new Set(ids)];
  const editor = new OutlineEditor(source, file.lines);
  file.tasks.forEach(({ head, isHeading, task }, at) => {
    if (!unwanted.has(task.id)) return;
    editor.remove(head);
    const end = file.tasks[at + 1]?.head.index ?? file.lines.length - Number(sure(file.lines.at(-1)).raw === '');
    for (const line of file.lines.slice(head.index + 1, end)) {
      const isOwn = isHeading
        ? !headingLevel(line.text)
        : !isBlank(line.text) && indentOf(line.text) > indentOf(head.text);
      if (!isOwn) break;
      editor.remove(line);
    }
  });
  return editor.toText();
}

/** A finished task must stay if a remaining subtask inherits its owner, or a later task with the same title would get a new id. */
export function clearable(source: string, ids: readonly string[]): string[] {
  const { tasks } = parseTasks(source);
  const finished = new Set(ids);
  const [heads, titles] = [new Set<SourceLine>(), new Set<string>()];
  return tasks.toReversed().flatMap(({ head, parent, task }) => {
    const title = nameOf(task);
    if (finished.has(task.id) && !heads.has(head) && !titles.has(title)) return task.id;
    if (parent) heads.add(parent.head);
    titles.add(title);
    return [];
  });
}
