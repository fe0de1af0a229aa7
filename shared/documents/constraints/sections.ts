// Groups the lines of constraints.md into sections: a heading with its fields, paragraphs and bullets.
import { assertDefined } from '../../base/errors.ts';
import { isBlank } from '../../base/text/lines.ts';
import { LIST_MARKER } from '../../base/text/markdown.ts';
import {
  createMistake,
  stripColourCodes,
  type FieldLine,
  type Mistake,
  type OutlineLine,
  type SourceLine,
} from '../outline.ts';
import { findMalformedField, isRepeatedField, parseFieldValues, REASON_FIELD, type ConstraintField } from './fields.ts';

interface FieldEntry extends FieldLine<ConstraintField> {
  readonly values: readonly string[];
  /** The value is on a separate line, below the field's name. */
  readonly isNested?: boolean;
}

export interface ConstraintSection {
  /** Undefined for the text before the first heading. */
  readonly heading?: SourceLine;
  readonly fields: FieldEntry[];
  readonly paragraphs: SourceLine[][];
  readonly bullets: SourceLine[][];
  readonly mistakes: Mistake[];
}

const COLOUR_CODES_MESSAGE =
  'This line cannot be read correctly, because it contains terminal colour codes. Remove them.';
const FALSE_HEADING_MESSAGE =
  'This line is not a heading, so the fields below it would belong to the previous constraint. Start it with "## ".';

/** Finds a line above a field that only looks like a heading: it is bold, underlined, or has no space after its `#`. */
function findFalseHeading(
  lines: readonly SourceLine[],
  { paragraphs, fields }: ConstraintSection,
  index: number,
): SourceLine | undefined {
  const paragraph = paragraphs.at(-1);
  if (!paragraph || assertDefined(paragraph[0]).index < (fields.at(-1)?.line.index ?? 0)) return undefined;
  const last = paragraph.findLast(({ text }) => !/^\s*=+\s*$/.test(text));
  if (!last) return undefined;
  const isUnderlined = last.index + 1 < index && /^\s*(?:=+|-+)\s*$/.test(lines[last.index + 1]?.text ?? '');
  return isUnderlined || /^\s*(?:#+\S|\*\*.*[^:]\*\*\s*$)/.test(last.text) ? last : undefined;
}

export function groupSections(lines: readonly OutlineLine<ConstraintField>[]): ConstraintSection[] {
  const sections: ConstraintSection[] = [{ fields: [], paragraphs: [], bullets: [], mistakes: [] }];
  /** The paragraph or bullet that the next line continues, and the field whose values follow as a nested list. */
  let openBlock: SourceLine[] | undefined;
  let listedField: FieldEntry | undefined;

  for (const line of lines) {
    const { text, index, isFenced, isHeading, entry } = line;
    const section = assertDefined(sections.at(-1));
    if (isBlank(text) || (!isFenced && /^[\s*_-]+$/.test(text))) {
      openBlock = undefined;
      continue;
    }
    if (!isFenced && stripColourCodes(text) !== text) section.mistakes.push(createMistake(line, COLOUR_CODES_MESSAGE));
    const marker = isFenced ? undefined : LIST_MARKER.exec(text)?.[0];
    const typo = isFenced || entry ? undefined : (line.typo ?? findMalformedField(text));
    const addNested = ({ field }: FieldEntry, valueAt: number): void => {
      const values = parseFieldValues(field, text.slice(valueAt));
      section.fields.push({ field, line, valueAt, values, isNested: true });
    };

    if (listedField && marker && !entry && text.search(/\S/) > listedField.line.text.search(/\S/)) {
      addNested(listedField, marker.length);
      continue;
    }
    listedField = undefined;
    const above = section.fields.at(-1);
    const followsComma =
      above?.line.index === index - 1 && !isRepeatedField(above.field) && /,\s*$/.test(above.line.text);

    if (isHeading) {
      sections.push({ heading: line, fields: [], paragraphs: [], bullets: [], mistakes: [] });
      openBlock = undefined;
    } else if (entry) {
      const falseHeading = above && findFalseHeading(lines, section, index);
      if (falseHeading) section.mistakes.push(createMistake(falseHeading, FALSE_HEADING_MESSAGE));
      const field = { ...entry, values: parseFieldValues(entry.field, text.slice(entry.valueAt)) };
      section.fields.push(field);
      [listedField, openBlock] = [field.values.length === 0 ? field : undefined, undefined];
    } else if (typo) section.mistakes.push(createMistake(line, typo));
    else if (followsComma && !marker) addNested(above, 0);
    else if (marker && section.heading && REASON_FIELD.test(text)) section.paragraphs.push((openBlock = [line]));
    else if (marker) section.bullets.push((openBlock = [line]));
    else if (openBlock) openBlock.push(line);
    else section.paragraphs.push((openBlock = [line]));
  }
  return sections;
}
