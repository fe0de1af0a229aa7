// Parses tasks/ACTIVE.md. A task is a heading with fields under it, or a line with a checkbox. Everything else is prose.
import { groupBy } from '../../base/collections.ts';
import { collapseSpaces, formatList } from '../../base/text/format.ts';
import { shortHash } from '../../base/text/hash.ts';
import { isBlank } from '../../base/text/lines.ts';
import { getIndent } from '../../base/text/markdown.ts';
import {
  createMistake,
  getOutlineTitle,
  parseOutline,
  type FieldLine,
  type Mistake,
  type OutlineLine,
  type SourceLine,
} from '../outline.ts';
import { parseTaskDate } from './dates.ts';
import {
  DEFINING_TASK_FIELDS,
  findMalformedTask,
  isUnambiguousField,
  parseTaskOwner,
  parseTaskState,
  stripValueMarkup,
  TASK_SYNTAX,
} from './fields.ts';
import { getTitleKey, MULTILINE_TASK_FIELDS, TASK_FIELDS, TASK_STATES, type Task, type TaskField } from './task.ts';

export const CHECKBOX = /^(\s*(?:#{1,6}\s+|(?:[-*+•]|\d{1,9}[.)])\s*)?\[)([ xX✓✔]?)\](?![([:])\s*/;
const INLINE_OWNER = /\s(?:@([\w-]+)|\(owner: ?@?([\w-]+)\))$/i;

/** A heading or a checkbox, with the fields that belong to it. */
interface Block {
  readonly head: SourceLine;
  readonly isHeading: boolean;
  readonly hasCheckbox: boolean;
  /** Set for a subtask. */
  readonly parent?: Block | undefined;
  readonly entries: (FieldLine<TaskField> & { readonly value: string })[];
  readonly mistakes: Mistake[];
}

export interface LocatedTask extends Block {
  readonly task: Task;
}

export interface TaskFile {
  /** Their `text` has no colour codes. */
  readonly lines: readonly SourceLine[];
  readonly tasks: readonly LocatedTask[];
  /** Mistakes that belong to no task. */
  readonly mistakes: readonly Mistake[];
}

function parseFieldValue(field: TaskField, rawValue: string): string {
  const value = stripValueMarkup(collapseSpaces(rawValue));
  return MULTILINE_TASK_FIELDS.includes(field) ? value.replaceAll('<br>', '\n') : value;
}

function groupBlocks(lines: readonly OutlineLine<TaskField>[], mistakes: Mistake[]): Block[] {
  const blocks: Block[] = [];
  let heading: Block | undefined;
  /** The checkboxes that the next line could be nested in, outermost first. */
  const checkboxes: Block[] = [];
  let [isAfterField, isInProse] = [false, false];

  for (const line of lines) {
    const { text, isFenced, isHeading, entry, typo } = line;
    if (isBlank(text)) isAfterField = false;
    if (isBlank(text) || isFenced) continue;
    const hasCheckbox = CHECKBOX.test(text);
    const malformed = hasCheckbox ? undefined : findMalformedTask(text);
    if (malformed) mistakes.push(createMistake(line, malformed));
    const sibling = checkboxes.at(-1);
    const indent = isHeading ? 0 : getIndent(text);
    checkboxes.length = checkboxes.findLastIndex(({ head }) => getIndent(head.text) < indent) + 1;

    if (isHeading || hasCheckbox) {
      // Checkboxes that directly follow a task's fields are its subtasks.
      const isSubtask = isAfterField && !isHeading && (sibling ? sibling.parent === heading : true);
      const block: Block = {
        head: line,
        isHeading,
        hasCheckbox,
        parent: checkboxes.at(-1) ?? (isSubtask ? heading : undefined),
        entries: [],
        mistakes: [],
      };
      blocks.push(block);
      if (isHeading) heading = block;
      else checkboxes.push(block);
      [isAfterField, isInProse] = [isSubtask, false];
      continue;
    }
    const block = checkboxes.at(-1) ?? heading;
    if (entry && (entry.isListItem || !isInProse || isUnambiguousField(entry.field, text.slice(entry.valueAt)))) {
      const { field, valueAt } = entry;
      block?.entries.push({ ...entry, value: parseFieldValue(field, text.slice(valueAt)) });
      if (!block && DEFINING_TASK_FIELDS.includes(field))
        mistakes.push(
          createMistake(line, `"${field}" belongs to no task. Add a "## " heading with the task’s title above it.`),
        );
      [isAfterField, isInProse] = [true, false];
    } else {
      if (typo) (block?.mistakes ?? mistakes).push(createMistake(line, typo));
      [isAfterField, isInProse] = [false, true];
    }
  }
  return blocks;
}

function findMistakes({ entries, mistakes }: Block): Mistake[] {
  const firstEntries = new Map(entries.toReversed().map((entry) => [entry.field, entry]));
  const deliverable = firstEntries.get('deliverable')?.value.toLowerCase();
  const fieldMistakes = entries.flatMap(({ field, value, line }): Mistake | [] => {
    const first = firstEntries.get(field);
    // A repeated owner or state suggests two tasks under one heading, even if the values agree. A repeated date is
    // allowed: when two computers edit one task, each writes its own date.
    const mustBeUnique = field === 'owner' || field === 'state';
    if (first && (mustBeUnique ? first.line !== line : field === 'deliverable' && deliverable !== value.toLowerCase()))
      return createMistake(
        line,
        `This task has another "${field}" on line ${first.line.index + 1}. Remove one, or put a heading with "## " between them.`,
      );
    if (value === '') return [];
    if (field === 'state' && !parseTaskState(value))
      return createMistake(line, `"${value}" is not a state. Use ${formatList(TASK_STATES, 'or')}.`);
    const date = field === 'updated' ? parseTaskDate(value) : undefined;
    return date && 'mistake' in date ? createMistake(line, date.mistake) : [];
  });
  return [...mistakes, ...fieldMistakes];
}

function withTwinCounts(located: readonly LocatedTask[]): LocatedTask[] {
  const getKey = ({ task: { title, owner, state, updated } }: LocatedTask): string =>
    [title.normalize(), owner, state, updated].join('\n').toLowerCase();
  const identical = groupBy(located, getKey);
  return located.map((each) => {
    const twins = (identical.get(getKey(each))?.length ?? 1) - 1;
    return twins > 0 ? { ...each, task: { ...each.task, twins } } : each;
  });
}

export function parseTaskFile(source: string): TaskFile {
  const { lines, unreadable } = parseOutline(source, TASK_SYNTAX);
  if (unreadable) return { lines, tasks: [], mistakes: [unreadable] };
  const mistakes: Mistake[] = [];
  const located = new Map<Block | undefined, LocatedTask>();
  const titleCounts = new Map<string, number>();

  for (const block of groupBlocks(lines, mistakes)) {
    const { head, hasCheckbox, entries, parent } = block;
    const [prefix = '', , mark = ''] = CHECKBOX.exec(head.text) ?? [];
    const rawTitle = collapseSpaces(hasCheckbox ? head.text.slice(prefix.length) : getOutlineTitle(head));
    if (!(hasCheckbox ? rawTitle : entries.some(({ field }) => DEFINING_TASK_FIELDS.includes(field)))) {
      mistakes.push(...block.mistakes);
      continue;
    }
    const getValue = (field: TaskField): string | undefined =>
      entries.find((entry) => entry.field === field)?.value || undefined;
    const inline = INLINE_OWNER.exec(rawTitle);
    const title = stripValueMarkup(rawTitle.slice(0, inline?.index)) || '(no title)';
    const name = getTitleKey({ title });
    titleCounts.set(name, (titleCounts.get(name) ?? 0) + 1);
    const task: Task = {
      id: shortHash(name, titleCounts.get(name)).slice(0, 8),
      title,
      ...Object.fromEntries(TASK_FIELDS.map((field) => [field, getValue(field)])),
      owner: parseTaskOwner(getValue('owner') ?? inline?.[1] ?? inline?.[2] ?? located.get(parent)?.task.owner ?? ''),
      state: mark.trim() ? 'done' : (parseTaskState(getValue('state') ?? '') ?? 'todo'),
      line: head.index + 1,
    };
    located.set(block, { ...block, task, mistakes: findMistakes(block) });
  }
  return { lines, tasks: withTwinCounts([...located.values()]), mistakes };
}

export const parseTaskList = (source: string): Task[] => parseTaskFile(source).tasks.map(({ task }) => task);
