// constraints.md as sections of lines, each with its place, so that a mistake has a line and an edit touches no other.
import { sure } from '../../base/errors.ts';
import { isBlank } from '../../base/text/lines.ts';
import { fencedLines, headingLevel, LIST_MARKER } from '../../base/text/markdown.ts';
import { COLOUR_CODES, withoutColours, type Mistake, type SourceLine } from '../../base/text/source-lines.ts';
import { fieldLine, REASON_FIELD, repeats, valuesIn, type Field } from './fields.ts';

export interface FieldEntry {
  readonly field: Field;
  readonly line: SourceLine;
  readonly valueAt: number;
  readonly values: readonly string[];
  /** A value on a line of its own, under its field's. */
  readonly isNested?: boolean;
}

export interface Section {
  /** Absent before the first. */
  readonly heading?: SourceLine;
  readonly fields: FieldEntry[];
  readonly paragraphs: SourceLine[][];
  readonly bullets: SourceLine[][];
  readonly mistakes: Mistake[];
}

/** The line just above a field, if it only looks like a heading: in bold, underlined, or with no space after its marks. */
function wouldBeHeading(
  lines: readonly SourceLine[],
  { paragraphs, fields }: Section,
  index: number,
): SourceLine | undefined {
  const paragraph = paragraphs.at(-1);
  if (!paragraph || sure(paragraph[0]).index < (fields.at(-1)?.line.index ?? 0)) return undefined;
  const last = paragraph.findLast(({ text }) => !/^\s*=+\s*$/.test(text));
  if (!last) return undefined;
  const isUnderlined = last.index + 1 < index && /^\s*(?:=+|-+)\s*$/.test(lines[last.index + 1]?.text ?? '');
  return isUnderlined || /^\s*(?:#+\S|\*\*.*[^:]\*\*\s*$)/.test(last.text) ? last : undefined;
}

export function sectionsOf(lines: readonly SourceLine[]): Section[] {
  const sections: Section[] = [{ fields: [], paragraphs: [], bullets: [], mistakes: [] }];
  const fenced = fencedLines(lines.map(({ text }) => text));
  /** The paragraph or bullet that the next line goes on with, and the field whose values are being listed. */
  let open: SourceLine[] | undefined;
  let listing: FieldEntry | undefined;

  for (const line of lines) {
    const { text, index } = line;
    const section = sure(sections.at(-1));
    if (isBlank(text) || (!fenced[index] && /^[\s*_-]+$/.test(text))) {
      open = undefined;
      continue;
    }
    if (!fenced[index] && withoutColours(text) !== text)
      section.mistakes.push({ line: index + 1, message: COLOUR_CODES });
    const marker = fenced[index] ? undefined : LIST_MARKER.exec(text)?.[0];
    const named = fenced[index] ? undefined : fieldLine(text);
    if (listing && marker && !named?.field && text.search(/\S/) > listing.line.text.search(/\S/)) {
      const { field } = listing;
      const values = valuesIn(field, text.slice(marker.length));
      section.fields.push({ field, line, valueAt: marker.length, values, isNested: true });
      continue;
    }
    listing = undefined;
    const above = section.fields.at(-1);
    if (
      above &&
      !repeats(above.field) &&
      above.line.index === index - 1 &&
      /,\s*$/.test(above.line.text) &&
      !marker &&
      !named &&
      !headingLevel(text)
    ) {
      section.fields.push({
        field: above.field,
        line,
        valueAt: 0,
        values: valuesIn(above.field, text),
        isNested: true,
      });
      continue;
    }
    const pretender = named?.field && section.fields.length > 0 ? wouldBeHeading(lines, section, index) : undefined;
    if (pretender)
      section.mistakes.push({
        line: pretender.index + 1,
        message: 'This is no heading, so the fields under it would join the rule above. Start it with "## ".',
      });

    if (!fenced[index] && headingLevel(text)) {
      sections.push({ heading: line, fields: [], paragraphs: [], bullets: [], mistakes: [] });
      open = undefined;
    } else if (named?.field) {
      const entry = { ...named, line, values: valuesIn(named.field, text.slice(named.valueAt)) };
      section.fields.push(entry);
      [listing, open] = [entry.values.length === 0 ? entry : undefined, undefined];
    } else if (named) section.mistakes.push({ line: index + 1, message: named.mistake });
    else if (marker && section.heading && REASON_FIELD.test(text)) section.paragraphs.push((open = [line]));
    else if (marker) section.bullets.push((open = [line]));
    else if (open) open.push(line);
    else section.paragraphs.push((open = [line]));
  }
  return sections;
}
