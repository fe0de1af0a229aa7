// Edits one constraint in constraints.md. Lines whose meaning does not change stay as they are.
import { StewardError, sure } from '../../base/errors.ts';
import { isBlank } from '../../base/text/lines.ts';
import { appended, LIST_MARKER } from '../../base/text/markdown.ts';
import { isSameTitle, squeeze } from '../../base/text/wording.ts';
import { assertWithinLineLimit, OutlineEditor } from '../outline-editor.ts';
import type { SourceLine } from '../outline.ts';
import { hasMatchers, MATCHERS, type Draft } from './constraint.ts';
import { CONSTRAINT_SYNTAX, FIELDS, repeats, valueFault, writtenValues, type Field } from './fields.ts';
import { parse, type Parsed, type Placed } from './parse.ts';
import type { Section } from './sections.ts';

function valuesFor(draft: Draft, field: Field): readonly string[] {
  if (field === 'severity') return draft.severity ? [draft.severity] : [];
  return draft[field];
}

const isSameIn = (a: Draft, b: Draft, field: Field): boolean =>
  JSON.stringify(valuesFor(a, field)) === JSON.stringify(valuesFor(b, field));

const reasonLines = ({ reason }: Draft): string[] => (isBlank(reason) ? [] : reason.trim().split(/\r\n?|\n/));

function sectionLines(draft: Draft): string[] {
  const fields = FIELDS.flatMap((field) =>
    writtenValues(field, valuesFor(draft, field)).map((value) => `- ${field}: ${value}`),
  );
  const reason = reasonLines(draft);
  return [`## ${draft.title}`, ...fields, ...(reason.length > 0 ? ['', ...reason] : [])];
}

/** Replaces the line's text from the offset `from` on, and keeps a trailing comment. */
const reworded = ({ raw, text }: SourceLine, from: number, words: string): string =>
  raw.slice(0, from).replace(/:$/, ': ') + words + raw.slice(Math.max(from, text.trimEnd().length));

/** Keeps any comment that starts or ends on these lines. */
function remove(editor: OutlineEditor, lines: readonly SourceLine[]): void {
  for (const line of lines) {
    const note = line.raw.replace(/[^]/g, (character, at: number) => (line.text[at] === ' ' ? character : ' ')).trim();
    if (note) editor.replace(line, note);
    else editor.remove(line);
  }
}

/** Also removes the blank line above, unless text follows directly below. */
function removeBlock(editor: OutlineEditor, lines: readonly SourceLine[]): void {
  remove(editor, lines);
  const [above, below] = [editor.lines[sure(lines[0]).index - 1], editor.lines[sure(lines.at(-1)).index + 1]];
  if (above && isBlank(above.raw) && isBlank(below?.raw ?? '')) editor.remove(above);
}

function rewriteField(
  editor: OutlineEditor,
  { heading, fields }: Section,
  field: Field,
  values: readonly string[],
): void {
  const own = fields.filter((entry) => entry.field === field);
  const isListed = own.some((entry) => entry.isNested);
  const kept = own.filter((entry) => repeats(field) && !isListed && values.includes(entry.values[0] ?? ''));
  const fresh = writtenValues(
    field,
    values.filter((value) => !kept.some((entry) => entry.values[0] === value)),
  );
  if (field === 'agents' && own.length > 0 && fresh.length === 0) fresh.push('all');

  for (const entry of own.filter((each) => !kept.includes(each))) {
    const words = entry.isNested ? undefined : fresh.shift();
    if (words === undefined) remove(editor, [entry.line]);
    else editor.replace(entry.line, reworded(entry.line, entry.valueAt, words));
  }
  const before = own.at(-1) ?? fields.findLast((entry) => FIELDS.indexOf(entry.field) < FIELDS.indexOf(field));
  const marker = /^\s*[-*+]\s/.exec(fields[0]?.line.raw ?? '')?.[0] ?? '- ';
  for (const words of fresh) editor.insertAfter(before?.line ?? sure(heading), `${marker}${field}: ${words}`);
}

function rewriteSection(editor: OutlineEditor, { section, constraint }: Placed, draft: Draft): void {
  const heading = sure(section.heading);
  if (draft.title !== constraint.title)
    editor.replace(heading, reworded(heading, /^\s*#+\s*/.exec(heading.text)?.[0].length ?? 0, draft.title));
  for (const field of FIELDS) {
    const isMistaken = section.fields.some(
      (entry) => entry.field === field && constraint.mistakes.some(({ line }) => line === entry.line.index + 1),
    );
    if (isMistaken || !isSameIn(draft, constraint, field))
      rewriteField(editor, section, field, valuesFor(draft, field));
  }
  if (draft.reason.trim() === constraint.reason.trim()) return;

  const [reason, [first, ...rest]] = [reasonLines(draft), section.paragraphs];
  for (const paragraph of reason.length > 0 ? rest : section.paragraphs) removeBlock(editor, paragraph);
  if (reason.length === 0) return;
  // The new reason takes the place of the first paragraph, or else follows the fields.
  const anchor = first?.[0] ?? section.fields.at(-1)?.line ?? heading;
  if (first) remove(editor, first);
  else editor.insertAfter(anchor, '');
  for (const text of reason) editor.insertAfter(anchor, text);
}

function placedAt({ placed }: Parsed, line: number): Placed {
  const found = placed.find(({ constraint }) => constraint.line === line);
  if (found) return found;
  throw new StewardError('outdated', `No constraint starts on line ${line} any more.`, 'Look at them again.');
}

const matchersIn = (placed: readonly Placed[]): string =>
  JSON.stringify(
    placed.flatMap(({ constraint }) => (hasMatchers(constraint) ? MATCHERS.map((matcher) => constraint[matcher]) : [])),
  );

export function withoutConstraint(source: string, line: number): string {
  const parsed = parse(source);
  const { section, lines: own } = placedAt(parsed, line);
  if (!own && section.bullets.length > 0) {
    throw new StewardError(
      'refused',
      'Other constraints are listed under this one, and would fall under the heading above.',
      'Remove those first.',
    );
  }
  const mistaken = section.mistakes.map((mistake) => sure(parsed.lines[mistake.line - 1]));
  const last = Math.max(
    line - 1,
    ...[...section.fields.map((entry) => entry.line), ...section.paragraphs.flat(), ...mistaken].map(
      ({ index }) => index,
    ),
  );
  const editor = new OutlineEditor(source, parsed.lines);
  removeBlock(editor, own ?? parsed.lines.slice(line - 1, last + 1));
  const text = editor.toText();
  // Removing one fence of a code block would turn code into rules, or rules into code.
  const others = parsed.placed.filter(({ constraint }) => constraint.line !== line);
  if (matchersIn(parse(text).placed) === matchersIn(others)) return text;
  throw new StewardError(
    'refused',
    'Without these lines, the other constraints would be read as something else.',
    'Look for a ``` that they open or close, and edit constraints.md itself.',
  );
}

function rewritten(source: string, parsed: Parsed, draft: Draft, line: number | undefined): string {
  if (line === undefined) return appended(source, sectionLines(draft));
  const placed = placedAt(parsed, line);
  const editor = new OutlineEditor(source, parsed.lines);
  if (!placed.lines) {
    rewriteSection(editor, placed, draft);
    return editor.toText();
  }

  // A plain bullet or paragraph has only a title. If it gets a field or a reason, it becomes a section.
  const isPlain =
    isBlank(draft.reason) && !hasMatchers(draft) && FIELDS.every((field) => isSameIn(draft, placed.constraint, field));
  if (!isPlain) return appended(withoutConstraint(source, line), sectionLines(draft));
  if (draft.title === placed.constraint.title) return source;
  const first = sure(placed.lines[0]);
  editor.replace(first, reworded(first, LIST_MARKER.exec(first.text)?.[0].length ?? 0, draft.title));
  remove(editor, placed.lines.slice(1));
  return editor.toText();
}

const refusal = (message: string, next: string): StewardError => new StewardError('invalid', message, next);

/** Adds a constraint at the end, or rewrites the one that starts on `line`. */
export function withConstraint(source: string, given: Draft, line?: number): string {
  const draft = {
    ...given,
    title: squeeze(given.title),
    agents: given.agents.map((name) => name.toLowerCase()).filter((name) => name !== 'all'),
  };
  const before = parse(source);
  if (source.includes('\0')) throw refusal('constraints.md cannot be edited.', CONSTRAINT_SYNTAX.notTextMessage);
  const [fault] = MATCHERS.flatMap((field) => draft[field].flatMap((value) => valueFault(field, value) ?? []));
  if (fault) throw refusal(fault, 'Nothing was changed.');
  const old = before.placed.find(({ constraint }) => constraint.line === line)?.constraint;
  if (reasonLines(draft).some((text) => LIST_MARKER.test(text)) && draft.reason !== old?.reason)
    throw refusal(
      'The reason holds a list, and in constraints.md each bullet is a constraint of its own.',
      'Write it as sentences.',
    );
  if (!draft.title) throw refusal('The rule has no words.', 'Say in a few what the agent must or must not do.');
  if (
    old?.title !== draft.title &&
    before.placed.some(({ constraint }) => constraint !== old && isSameTitle(constraint.title, draft.title))
  )
    throw refusal(
      `There is a constraint called “${draft.title}” already.`,
      'Edit that one, or word this one otherwise.',
    );

  // Parse the result, and refuse the edit if the rule would be read differently from what was given.
  const text = rewritten(source, before, draft, line);
  assertWithinLineLimit(text, 'constraints.md has no room for this rule.');
  const after = parse(text).placed.map(({ constraint }) => constraint);
  const sorted = (each: Draft): string =>
    JSON.stringify(FIELDS.map((field) => [...new Set(valuesFor(each, field))].toSorted()));
  const isWhole =
    after.length === before.placed.length + (old ? 0 : 1) &&
    after.some(
      (each) =>
        each.title === draft.title && squeeze(each.reason) === squeeze(draft.reason) && sorted(each) === sorted(draft),
    );
  if (isWhole) return text;
  throw refusal(
    'constraints.md would read this rule back as something else.',
    'Keep each value on one line, and leave headings, lists and <!-- comments --> out of its words and its reason.',
  );
}
