// Edits one constraint in constraints.md, and leaves every line that says the same as before as it is.
import { StewardError, sure } from '../../base/errors.ts';
import { isBlank } from '../../base/text/lines.ts';
import { appended, LIST_MARKER } from '../../base/text/markdown.ts';
import { pastLimit, withRewrites, type Rewrites, type SourceLine } from '../../base/text/source-lines.ts';
import { isSameTitle, squeeze } from '../../base/text/wording.ts';
import { hasMatchers, MATCHERS, type Draft } from './constraint.ts';
import { FIELDS, repeats, valueFault, writtenValues, type Field } from './fields.ts';
import type { Section } from './outline.ts';
import { NOT_UTF8, parse, type Parsed, type Placed } from './parse.ts';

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

/** The line with other words from `from` on. A comment after them stays. */
const reworded = ({ raw, text }: SourceLine, from: number, words: string): string =>
  raw.slice(0, from).replace(/:$/, ': ') + words + raw.slice(Math.max(from, text.trimEnd().length));

/** A line goes, but not a note to the steward that starts or ends on it. */
function remove(rewrites: Rewrites, lines: readonly SourceLine[]): void {
  for (const { index, raw, text } of lines) {
    const note = raw.replace(/[^]/g, (character, at: number) => (text[at] === ' ' ? character : ' ')).trim();
    rewrites.set(index, note ? [note] : []);
  }
}

/** The blank line that set these lines off from those above goes with them. */
function removeBlock(rewrites: Rewrites, all: readonly SourceLine[], lines: readonly SourceLine[]): void {
  remove(rewrites, lines);
  const [above, below] = [all[sure(lines[0]).index - 1], all[sure(lines.at(-1)).index + 1]];
  if (above && isBlank(above.raw) && isBlank(below?.raw ?? '')) rewrites.set(above.index, []);
}

function insertAfter(rewrites: Rewrites, { index, raw }: SourceLine, lines: readonly string[]): void {
  rewrites.set(index, [...(rewrites.get(index) ?? [raw]), ...lines]);
}

function rewriteField(rewrites: Rewrites, { heading, fields }: Section, field: Field, values: readonly string[]): void {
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
    if (words === undefined) remove(rewrites, [entry.line]);
    else rewrites.set(entry.line.index, [reworded(entry.line, entry.valueAt, words)]);
  }
  const before = own.at(-1) ?? fields.findLast((entry) => FIELDS.indexOf(entry.field) < FIELDS.indexOf(field));
  const marker = /^\s*[-*+]\s/.exec(fields[0]?.line.raw ?? '')?.[0] ?? '- ';
  const lines = fresh.map((words) => `${marker}${field}: ${words}`);
  if (lines.length > 0) insertAfter(rewrites, before?.line ?? sure(heading), lines);
}

function rewriteSection(all: readonly SourceLine[], { section, constraint }: Placed, draft: Draft): Rewrites {
  const rewrites: Rewrites = new Map();
  const heading = sure(section.heading);
  if (draft.title !== constraint.title)
    rewrites.set(heading.index, [reworded(heading, /^\s*#+\s*/.exec(heading.text)?.[0].length ?? 0, draft.title)]);
  for (const field of FIELDS) {
    const isMistaken = section.fields.some(
      (entry) => entry.field === field && constraint.mistakes.some(({ line }) => line === entry.line.index + 1),
    );
    if (isMistaken || !isSameIn(draft, constraint, field))
      rewriteField(rewrites, section, field, valuesFor(draft, field));
  }
  if (draft.reason.trim() === constraint.reason.trim()) return rewrites;

  const [reason, [first, ...rest]] = [reasonLines(draft), section.paragraphs];
  for (const paragraph of reason.length > 0 ? rest : section.paragraphs) removeBlock(rewrites, all, paragraph);
  if (reason.length > 0 && first) {
    remove(rewrites, first);
    insertAfter(rewrites, sure(first[0]), reason);
  } else if (reason.length > 0) insertAfter(rewrites, section.fields.at(-1)?.line ?? heading, ['', ...reason]);
  return rewrites;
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
  const rewrites: Rewrites = new Map();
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
  removeBlock(rewrites, parsed.lines, own ?? parsed.lines.slice(line - 1, last + 1));
  const text = withRewrites(source, parsed.lines, rewrites);
  // Without one of its fences, code would turn into rules, or rules into code.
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
  if (!placed.lines) return withRewrites(source, parsed.lines, rewriteSection(parsed.lines, placed, draft));

  // A plain line has nowhere to keep more than its words, so with more it becomes a section.
  const isPlain =
    isBlank(draft.reason) && !hasMatchers(draft) && FIELDS.every((field) => isSameIn(draft, placed.constraint, field));
  if (!isPlain) return appended(withoutConstraint(source, line), sectionLines(draft));
  if (draft.title === placed.constraint.title) return source;
  const [first, ...rest] = placed.lines;
  const rewrites: Rewrites = new Map([
    [line - 1, [reworded(sure(first), LIST_MARKER.exec(sure(first).text)?.[0].length ?? 0, draft.title)]],
  ]);
  remove(rewrites, rest);
  return withRewrites(source, parsed.lines, rewrites);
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
  if (source.includes('\0')) throw refusal('constraints.md cannot be edited.', NOT_UTF8);
  const [fault] = MATCHERS.flatMap((field) => draft[field].flatMap((value) => valueFault(field, value) ?? []));
  if (fault) throw refusal(fault, 'Nothing was changed.');
  if (
    reasonLines(draft).some((text) => LIST_MARKER.test(text)) &&
    draft.reason !== before.placed.find(({ constraint }) => constraint.line === line)?.constraint.reason
  )
    throw refusal(
      'The reason holds a list, and in constraints.md each bullet is a constraint of its own.',
      'Write it as sentences.',
    );
  if (!draft.title) throw refusal('The rule has no words.', 'Say in a few what the agent must or must not do.');
  const old = before.placed.find(({ constraint }) => constraint.line === line)?.constraint;
  if (
    old?.title !== draft.title &&
    before.placed.some(({ constraint }) => constraint !== old && isSameTitle(constraint.title, draft.title))
  )
    throw refusal(
      `There is a constraint called “${draft.title}” already.`,
      'Edit that one, or word this one otherwise.',
    );

  // Whatever would be read back as something else, such as a list in the reason, is refused and not written.
  const text = rewritten(source, before, draft, line);
  const unread = pastLimit(text);
  if (unread) throw new StewardError('limit', 'constraints.md has no room for this rule.', unread.mistake.message);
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
