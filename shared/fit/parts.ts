// The stretches of a file that can be moved or dropped by themselves, with no word changed.
import { sure } from '../errors.ts';
import { groupBy } from '../group-by.ts';
import { entriesOf, type Entry } from '../text/entries.ts';
import { splitBom, type Range } from '../text/lines.ts';
import { frontMatterLength, headingTitle } from '../text/markdown.ts';
import { parseDoc, sectionOf, type Doc, type Unit } from '../text/units.ts';

/** Whole lines: a section with its subsections, or an entry with what is nested in it. */
export interface Part extends Range {
  /** A section's title; empty for an entry. */
  readonly title: string;
  readonly level: number;
  /** The heading line over an entry. */
  readonly under: string;
  /** Counted from 1. */
  readonly line: number;
}

export const overlaps = (part: Range, ranges: readonly Range[]): boolean =>
  ranges.some(({ from, to }) => from < part.to && to > part.from);

export const sizeOf = ({ from, to }: Range): number => to - from;

/** The file's units less its front matter, in which a comment would pass for a heading. */
function bodyOf(text: string): { doc: Doc; units: Unit[] } {
  const [bom, body] = splitBom(text);
  const doc = parseDoc(text);
  return { doc, units: doc.units.filter((unit) => unit.offset >= bom.length + frontMatterLength(body)) };
}

/** The one H1 at a file's top names the file, and is no section of it. */
function titleIn(units: readonly Unit[]): Unit | undefined {
  const [first, ...others] = units.filter((unit) => unit.level);
  return first?.level === 1 && others.every((unit) => unit.level > 1) ? first : undefined;
}

function sectionPart(text: string, doc: Doc, heading: Unit): Part {
  const next = doc.units[heading.index + 1 + sectionOf(doc, heading).length];
  const { offset: from, level, line } = heading;
  return { from, to: next?.offset ?? text.length, title: headingTitle(heading.text), level, under: '', line };
}

/** The outermost sections, but for those that `splits` says to look into. */
export function sectionsOf(text: string, splits: (section: Part) => boolean = () => false): Part[] {
  const { doc, units } = bodyOf(text);
  const title = titleIn(units);
  const parts: Part[] = [];
  for (const heading of units.filter((unit) => unit.level && unit !== title)) {
    if (heading.offset < (parts.at(-1)?.to ?? 0)) continue;
    const part = sectionPart(text, doc, heading);
    if (!splits(part)) parts.push(part);
  }
  return parts;
}

/** The smallest section around a range. */
export function sectionAround(text: string, range: Range): Part | undefined {
  const { doc, units } = bodyOf(text);
  const heading = units.findLast((unit) => unit.level && unit.offset <= range.from);
  return heading && heading !== titleIn(units) ? sectionPart(text, doc, heading) : undefined;
}

export function entryPartsOf(text: string): Part[] {
  const { doc, units } = bodyOf(text);
  const entries = entriesOf(doc);
  const outermost = (entry: Entry): Entry => (entry.parent ? outermost(entry.parent) : entry);
  const groups = groupBy(
    units.filter((unit) => !unit.level),
    (unit) => outermost(sure(entries[unit.index])),
  );
  return [...groups.values()].map((group) => {
    const [first, last] = [sure(group[0]), sure(group.at(-1))];
    const next = doc.units[last.index + 1];
    // It takes the blank line below along only if one stays above.
    const to = first.gap && next?.gap ? next.offset : last.offset + last.raw.length + last.ending.length;
    return { from: first.offset, to, title: '', level: 0, under: first.under, line: first.line };
  });
}

/** Where text that should be read first belongs: below the front matter, the file's title and its opening words. */
export function topOf(text: string, isSection: boolean): number {
  const { units } = bodyOf(text);
  const title = titleIn(units);
  const first = units.find((unit) => unit.index > (title?.index ?? -1) && (!isSection || unit.level));
  return first?.offset ?? text.length;
}
