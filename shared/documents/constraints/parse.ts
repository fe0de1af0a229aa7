import { sure } from '../../base/errors.ts';
import { headingLevel, LIST_MARKER } from '../../base/text/markdown.ts';
import { listed, squeeze } from '../../base/text/wording.ts';
import { mistakeAt, parseOutline, sortMistakes, titleIn, type Mistake, type SourceLine } from '../outline.ts';
import { BLANK, SEVERITIES, type Constraint, type Draft } from './constraint.ts';
import { CONSTRAINT_SYNTAX, REASON_FIELD, valueFault, type Field } from './fields.ts';
import { sectionsOf, type Section } from './sections.ts';

/** A constraint and its position. `lines` is set if it is a plain bullet or paragraph, and not the whole section. */
export interface Placed {
  readonly constraint: Constraint;
  readonly section: Section;
  readonly lines?: readonly SourceLine[];
}

const valuesOf = ({ fields }: Section, field: Field): string[] =>
  fields.flatMap((entry) => (entry.field === field ? entry.values : []));

function mistakesIn(section: Section): Mistake[] {
  const { heading, fields, mistakes } = section;
  const severity = valuesOf(section, 'severity')[0]?.toLowerCase();
  const found = fields.flatMap(({ field, values, line }, at): Mistake | Mistake[] => {
    const mistake = (message: string): Mistake => mistakeAt(line, message);
    if (!heading) return mistake(`"${field}" stands under no heading. Put the rule above it, after "## ".`);
    if (values.length === 0 && !fields[at + 1]?.isNested) return mistake(`"${field}" has no value.`);
    if (field !== 'severity') return values.flatMap((value) => valueFault(field, value) ?? []).map(mistake);
    const unknown = values.find((value) => !SEVERITIES.some((each) => each === value.toLowerCase()));
    if (unknown) return mistake(`"${unknown}" is not a severity. Use ${listed(SEVERITIES, 'or')}.`);
    return values.some((value) => value.toLowerCase() !== severity) ? mistake('This rule has a severity already.') : [];
  });
  return sortMistakes([...mistakes, ...found]);
}

function scopeOf(section: Section): Pick<Draft, 'severity' | 'agents'> {
  const agents = valuesOf(section, 'agents').map((name) => name.toLowerCase());
  return {
    severity: SEVERITIES.find((each) => each === valuesOf(section, 'severity')[0]?.toLowerCase()),
    agents: agents.includes('all') || agents.includes('*') ? [] : agents,
  };
}

function placedIn(section: Section, isFileTitle: boolean): Placed[] {
  const { heading, fields, paragraphs, bullets, mistakes } = section;
  const scope = scopeOf(section);
  const plain = (lines: readonly SourceLine[]): Placed => {
    const title = squeeze(
      lines
        .map(({ text }) => text)
        .join(' ')
        .replace(LIST_MARKER, ''),
    );
    return { section, lines, constraint: { ...BLANK, ...scope, title, line: sure(lines[0]).index + 1, mistakes: [] } };
  };
  if (!heading || (isFileTitle && fields.length + mistakes.length === 0))
    return [...paragraphs, ...bullets].map(plain).toSorted((a, b) => a.constraint.line - b.constraint.line);

  const constraint: Constraint = {
    ...scope,
    title: titleIn(heading),
    reason: paragraphs
      .map((lines) => lines.map(({ text }) => text.replace(REASON_FIELD, '').trimEnd()).join('\n'))
      .join('\n\n'),
    command: valuesOf(section, 'command'),
    mentions: valuesOf(section, 'mentions'),
    path: valuesOf(section, 'path'),
    tool: valuesOf(section, 'tool'),
    pattern: valuesOf(section, 'pattern'),
    catches: valuesOf(section, 'catches'),
    ignores: valuesOf(section, 'ignores'),
    line: heading.index + 1,
    mistakes: mistakesIn(section),
  };
  return [{ section, constraint }, ...bullets.map(plain)];
}

export interface Parsed {
  readonly lines: readonly SourceLine[];
  readonly placed: readonly Placed[];
  /** Mistakes that belong to no constraint. */
  readonly strays: readonly Mistake[];
}

/** These are constraints: every heading except the file's title, every plain bullet, and every paragraph outside a rule. */
export function parse(source: string): Parsed {
  const { lines, unreadable } = parseOutline(source, CONSTRAINT_SYNTAX);
  if (unreadable) return { lines, placed: [], strays: [unreadable] };
  const sections = sectionsOf(lines);
  const first = lines.find(({ text }) => text.trim() !== '');
  const isFileTitle = ({ heading }: Section): boolean => heading === first && headingLevel(first?.text ?? '') === 1;
  return {
    lines,
    placed: sections.flatMap((section) => placedIn(section, isFileTitle(section))),
    strays: mistakesIn(sure(sections[0])),
  };
}

export const parseConstraints = (source: string): Constraint[] =>
  parse(source).placed.map(({ constraint }) => constraint);
