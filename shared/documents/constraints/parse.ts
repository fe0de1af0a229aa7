import { assertDefined } from '../../base/errors.ts';
import { collapseSpaces, formatList } from '../../base/text/format.ts';
import { getHeadingLevel, LIST_MARKER } from '../../base/text/markdown.ts';
import {
  createMistake,
  getOutlineTitle,
  parseOutline,
  sortMistakes,
  type Mistake,
  type SourceLine,
} from '../outline.ts';
import { EMPTY_CONSTRAINT, SEVERITIES, type Constraint, type ConstraintDraft } from './constraint.ts';
import { CONSTRAINT_SYNTAX, findValueProblem, REASON_FIELD, type ConstraintField } from './fields.ts';
import { groupSections, type ConstraintSection } from './sections.ts';

/** A constraint and its position. `lines` is set if it is a plain bullet or paragraph, and not the whole section. */
export interface LocatedConstraint {
  readonly constraint: Constraint;
  readonly section: ConstraintSection;
  readonly lines?: readonly SourceLine[];
}

const getSectionValues = ({ fields }: ConstraintSection, field: ConstraintField): string[] =>
  fields.flatMap((entry) => (entry.field === field ? entry.values : []));

function findMistakes(section: ConstraintSection): Mistake[] {
  const { heading, fields, mistakes } = section;
  const severity = getSectionValues(section, 'severity')[0]?.toLowerCase();
  const fieldMistakes = fields.flatMap(({ field, values, line }, at): Mistake | Mistake[] => {
    const mistake = (message: string): Mistake => createMistake(line, message);
    if (!heading)
      return mistake(`"${field}" is not under a heading. Add a "## " heading with the constraint’s title above it.`);
    if (values.length === 0 && !fields[at + 1]?.isNested) return mistake(`"${field}" has no value.`);
    if (field !== 'severity') return values.flatMap((value) => findValueProblem(field, value) ?? []).map(mistake);
    const unknown = values.find((value) => !SEVERITIES.some((each) => each === value.toLowerCase()));
    if (unknown) return mistake(`"${unknown}" is not a severity. Use ${formatList(SEVERITIES, 'or')}.`);
    return values.some((value) => value.toLowerCase() !== severity)
      ? mistake('This constraint already has a severity.')
      : [];
  });
  return sortMistakes([...mistakes, ...fieldMistakes]);
}

function parseScope(section: ConstraintSection): Pick<ConstraintDraft, 'severity' | 'agents'> {
  const agents = getSectionValues(section, 'agents').map((name) => name.toLowerCase());
  return {
    severity: SEVERITIES.find((each) => each === getSectionValues(section, 'severity')[0]?.toLowerCase()),
    agents: agents.includes('all') || agents.includes('*') ? [] : agents,
  };
}

function parseSection(section: ConstraintSection, isFileTitle: boolean): LocatedConstraint[] {
  const { heading, fields, paragraphs, bullets, mistakes } = section;
  const scope = parseScope(section);
  const toPlainConstraint = (lines: readonly SourceLine[]): LocatedConstraint => {
    const text = lines.map((each) => each.text).join(' ');
    const title = collapseSpaces(text.replace(LIST_MARKER, ''));
    const line = assertDefined(lines[0]).index + 1;
    return { section, lines, constraint: { ...EMPTY_CONSTRAINT, ...scope, title, line, mistakes: [] } };
  };
  if (!heading || (isFileTitle && fields.length + mistakes.length === 0))
    return [...paragraphs, ...bullets].map(toPlainConstraint).toSorted((a, b) => a.constraint.line - b.constraint.line);

  const constraint: Constraint = {
    ...scope,
    title: getOutlineTitle(heading),
    reason: paragraphs
      .map((lines) => lines.map(({ text }) => text.replace(REASON_FIELD, '').trimEnd()).join('\n'))
      .join('\n\n'),
    command: getSectionValues(section, 'command'),
    mentions: getSectionValues(section, 'mentions'),
    path: getSectionValues(section, 'path'),
    tool: getSectionValues(section, 'tool'),
    pattern: getSectionValues(section, 'pattern'),
    catches: getSectionValues(section, 'catches'),
    ignores: getSectionValues(section, 'ignores'),
    line: heading.index + 1,
    mistakes: findMistakes(section),
  };
  return [{ section, constraint }, ...bullets.map(toPlainConstraint)];
}

export interface ConstraintFile {
  readonly lines: readonly SourceLine[];
  readonly located: readonly LocatedConstraint[];
  /** Mistakes that belong to no constraint. */
  readonly strayMistakes: readonly Mistake[];
}

/** These are constraints: every heading except the file's title, every plain bullet, and every paragraph that is not a reason. */
export function parseConstraintFile(source: string): ConstraintFile {
  const { lines, unreadable } = parseOutline(source, CONSTRAINT_SYNTAX);
  if (unreadable) return { lines, located: [], strayMistakes: [unreadable] };
  const sections = groupSections(lines);
  const first = lines.find(({ text }) => text.trim() !== '');
  const isFileTitle = ({ heading }: ConstraintSection): boolean =>
    heading === first && getHeadingLevel(first?.text ?? '') === 1;
  const located = sections.flatMap((section) => parseSection(section, isFileTitle(section)));
  return { lines, located, strayMistakes: findMistakes(assertDefined(sections[0])) };
}

export const parseConstraints = (source: string): Constraint[] =>
  parseConstraintFile(source).located.map(({ constraint }) => constraint);
