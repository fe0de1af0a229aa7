// Edits one constraint in constraints.md. Lines whose meaning does not change stay as they are.
import { assertDefined, StewardError } from '../../base/errors.ts';
import { collapseSpaces, isSameTitle } from '../../base/text/format.ts';
import { isBlank } from '../../base/text/lines.ts';
import { appendLines, LIST_MARKER } from '../../base/text/markdown.ts';
import { assertWithinLineLimit, OutlineEditor } from '../outline-editor.ts';
import { NOT_UTF8_MESSAGE, type SourceLine } from '../outline.ts';
import { hasMatchers, MATCHERS, type ConstraintDraft } from './constraint.ts';
import {
  CONSTRAINT_FIELDS,
  findValueProblem,
  formatFieldValues,
  isRepeatedField,
  type ConstraintField,
} from './fields.ts';
import { parseConstraintFile, parseConstraints, type ConstraintFile, type LocatedConstraint } from './parse.ts';
import type { ConstraintSection } from './sections.ts';

function getDraftValues(draft: ConstraintDraft, field: ConstraintField): readonly string[] {
  if (field === 'severity') return draft.severity ? [draft.severity] : [];
  return draft[field];
}

const isFieldEqual = (a: ConstraintDraft, b: ConstraintDraft, field: ConstraintField): boolean =>
  JSON.stringify(getDraftValues(a, field)) === JSON.stringify(getDraftValues(b, field));

const splitReason = ({ reason }: ConstraintDraft): string[] => (isBlank(reason) ? [] : reason.trim().split(/\r\n?|\n/));

function formatSection(draft: ConstraintDraft): string[] {
  const fields = CONSTRAINT_FIELDS.flatMap((field) =>
    formatFieldValues(field, getDraftValues(draft, field)).map((value) => `- ${field}: ${value}`),
  );
  const reason = splitReason(draft);
  return [`## ${draft.title}`, ...fields, ...(reason.length > 0 ? ['', ...reason] : [])];
}

/** Replaces the line's text from the offset `from` on, and keeps a trailing comment. */
const replaceLineText = ({ raw, text }: SourceLine, from: number, value: string): string =>
  raw.slice(0, from).replace(/:$/, ': ') + value + raw.slice(Math.max(from, text.trimEnd().length));

/** Keeps any comment that starts or ends on these lines. */
function removeLines(editor: OutlineEditor, lines: readonly SourceLine[]): void {
  for (const line of lines) {
    const comment = line.raw
      .replace(/[^]/g, (character, at: number) => (line.text[at] === ' ' ? character : ' '))
      .trim();
    if (comment) editor.replace(line, comment);
    else editor.remove(line);
  }
}

/** Also removes the blank line above, unless text follows directly below. */
function removeBlock(editor: OutlineEditor, lines: readonly SourceLine[]): void {
  removeLines(editor, lines);
  const above = editor.lines[assertDefined(lines[0]).index - 1];
  const below = editor.lines[assertDefined(lines.at(-1)).index + 1];
  if (above && isBlank(above.raw) && isBlank(below?.raw ?? '')) editor.remove(above);
}

function rewriteField(
  editor: OutlineEditor,
  { heading, fields }: ConstraintSection,
  field: ConstraintField,
  values: readonly string[],
): void {
  const entries = fields.filter((entry) => entry.field === field);
  const hasNestedValues = entries.some((entry) => entry.isNested);
  const unchanged = entries.filter(
    (entry) => isRepeatedField(field) && !hasNestedValues && values.includes(entry.values[0] ?? ''),
  );
  const addedValues = values.filter((value) => !unchanged.some((entry) => entry.values[0] === value));
  const newValues = formatFieldValues(field, addedValues);
  if (field === 'agents' && entries.length > 0 && newValues.length === 0) newValues.push('all');

  for (const entry of entries.filter((each) => !unchanged.includes(each))) {
    const value = entry.isNested ? undefined : newValues.shift();
    if (value === undefined) removeLines(editor, [entry.line]);
    else editor.replace(entry.line, replaceLineText(entry.line, entry.valueAt, value));
  }
  const anchor =
    entries.at(-1) ??
    fields.findLast((entry) => CONSTRAINT_FIELDS.indexOf(entry.field) < CONSTRAINT_FIELDS.indexOf(field));
  const marker = /^\s*[-*+]\s/.exec(fields[0]?.line.raw ?? '')?.[0] ?? '- ';
  for (const value of newValues)
    editor.insertAfter(anchor?.line ?? assertDefined(heading), `${marker}${field}: ${value}`);
}

function rewriteSection(
  editor: OutlineEditor,
  { section, constraint }: LocatedConstraint,
  draft: ConstraintDraft,
): void {
  const heading = assertDefined(section.heading);
  if (draft.title !== constraint.title)
    editor.replace(heading, replaceLineText(heading, /^\s*#+\s*/.exec(heading.text)?.[0].length ?? 0, draft.title));
  for (const field of CONSTRAINT_FIELDS) {
    const hasMistake = section.fields.some(
      (entry) => entry.field === field && constraint.mistakes.some(({ line }) => line === entry.line.index + 1),
    );
    if (hasMistake || !isFieldEqual(draft, constraint, field))
      rewriteField(editor, section, field, getDraftValues(draft, field));
  }
  if (draft.reason.trim() === constraint.reason.trim()) return;

  const [reason, [first, ...rest]] = [splitReason(draft), section.paragraphs];
  for (const paragraph of reason.length > 0 ? rest : section.paragraphs) removeBlock(editor, paragraph);
  if (reason.length === 0) return;
  // The new reason takes the place of the first paragraph, or else follows the fields.
  const anchor = first?.[0] ?? section.fields.at(-1)?.line ?? heading;
  if (first) removeLines(editor, first);
  else editor.insertAfter(anchor, '');
  for (const text of reason) editor.insertAfter(anchor, text);
}

function getConstraintAtLine({ located }: ConstraintFile, line: number): LocatedConstraint {
  const match = located.find(({ constraint }) => constraint.line === line);
  if (match) return match;
  throw new StewardError(
    'outdated',
    `No constraint starts on line ${line} any more.`,
    'Reload the constraints, and try again.',
  );
}

function serializeMatchers(located: readonly LocatedConstraint[]): string {
  const constraints = located.map(({ constraint }) => constraint).filter(hasMatchers);
  return JSON.stringify(constraints.flatMap((constraint) => MATCHERS.map((matcher) => constraint[matcher])));
}

export function withoutConstraint(source: string, line: number): string {
  const parsed = parseConstraintFile(source);
  const { section, lines: plainLines } = getConstraintAtLine(parsed, line);
  if (!plainLines && section.bullets.length > 0) {
    throw new StewardError(
      'refused',
      'Other constraints are listed under this one. Without it, they would belong to the heading above.',
      'Remove them first.',
    );
  }
  const ownLines = [...section.fields.map((entry) => entry.line), ...section.paragraphs.flat()];
  const end = Math.max(line, ...ownLines.map(({ index }) => index + 1), ...section.mistakes.map((each) => each.line));
  const editor = new OutlineEditor(source, parsed.lines);
  removeBlock(editor, plainLines ?? parsed.lines.slice(line - 1, end));
  const text = editor.toText();
  // Removing one fence of a code block would turn code into constraints, or constraints into code.
  const others = parsed.located.filter(({ constraint }) => constraint.line !== line);
  if (serializeMatchers(parseConstraintFile(text).located) === serializeMatchers(others)) return text;
  throw new StewardError(
    'refused',
    'Removing these lines would change how the other constraints are read.',
    'They may open or close a ``` code block. Edit constraints.md directly.',
  );
}

function writeConstraint(
  source: string,
  parsed: ConstraintFile,
  draft: ConstraintDraft,
  line: number | undefined,
): string {
  if (line === undefined) return appendLines(source, formatSection(draft));
  const located = getConstraintAtLine(parsed, line);
  const editor = new OutlineEditor(source, parsed.lines);
  if (!located.lines) {
    rewriteSection(editor, located, draft);
    return editor.toText();
  }

  // A plain bullet or paragraph has only a title. If it gets a field or a reason, it becomes a section.
  const isPlain =
    isBlank(draft.reason) &&
    !hasMatchers(draft) &&
    CONSTRAINT_FIELDS.every((field) => isFieldEqual(draft, located.constraint, field));
  if (!isPlain) return appendLines(withoutConstraint(source, line), formatSection(draft));
  if (draft.title === located.constraint.title) return source;
  const first = assertDefined(located.lines[0]);
  editor.replace(first, replaceLineText(first, LIST_MARKER.exec(first.text)?.[0].length ?? 0, draft.title));
  removeLines(editor, located.lines.slice(1));
  return editor.toText();
}

const createInvalidError = (message: string, next: string): StewardError => new StewardError('invalid', message, next);

/** Adds a constraint at the end, or rewrites the one that starts on `line`. */
export function withConstraint(source: string, input: ConstraintDraft, line?: number): string {
  const draft = {
    ...input,
    title: collapseSpaces(input.title),
    agents: input.agents.map((name) => name.toLowerCase()).filter((name) => name !== 'all'),
  };
  const before = parseConstraintFile(source);
  if (source.includes('\0')) throw createInvalidError('constraints.md cannot be edited.', NOT_UTF8_MESSAGE);
  const [problem] = MATCHERS.flatMap((field) => draft[field].flatMap((value) => findValueProblem(field, value) ?? []));
  if (problem) throw createInvalidError(problem, 'Nothing was changed.');
  const old = before.located.find(({ constraint }) => constraint.line === line)?.constraint;
  if (splitReason(draft).some((text) => LIST_MARKER.test(text)) && draft.reason !== old?.reason)
    throw createInvalidError(
      'The reason contains a list. In constraints.md, each bullet would be a separate constraint.',
      'Write it as sentences.',
    );
  if (!draft.title)
    throw createInvalidError('The constraint has no title.', 'Say in a few words what the agent must or must not do.');
  const others = before.located.map(({ constraint }) => constraint).filter((constraint) => constraint !== old);
  if (old?.title !== draft.title && others.some(({ title }) => isSameTitle(title, draft.title)))
    throw createInvalidError(
      `A constraint called “${draft.title}” already exists.`,
      'Edit that one, or give this one another title.',
    );

  // Parse the result, and refuse the edit if the constraint would be read differently from the draft.
  const text = writeConstraint(source, before, draft, line);
  assertWithinLineLimit(text, 'This constraint would make constraints.md too long.');
  const after = parseConstraints(text);
  const serializeFields = (each: ConstraintDraft): string =>
    JSON.stringify(CONSTRAINT_FIELDS.map((field) => [...new Set(getDraftValues(each, field))].toSorted()));
  const readsBackUnchanged =
    after.length === before.located.length + (old ? 0 : 1) &&
    after.some(
      (each) =>
        each.title === draft.title &&
        collapseSpaces(each.reason) === collapseSpaces(draft.reason) &&
        serializeFields(each) === serializeFields(draft),
    );
  if (readsBackUnchanged) return text;
  throw createInvalidError(
    'This constraint would be read differently after it is saved in constraints.md.',
    'Keep each value on one line. Do not use headings, lists or <!-- comments --> in the title or the reason.',
  );
}
