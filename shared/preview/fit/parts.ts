// Splits a file into parts that can be moved or dropped without changing their words or their meaning.
import { binarySearch, groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { getDocEntries, type DocEntry } from '../../base/text/entries.ts';
import { mergeRanges, splitBom, type TextRange } from '../../base/text/lines.ts';
import { getFrontMatterLength, getHeadingTitle, isLeadIn, LIST_MARKER } from '../../base/text/markdown.ts';
import { parseDoc, type ParsedDoc, type TextUnit } from '../../base/text/units.ts';
import { findOverlappingRanges } from '../../runtimes/common/boot/coverage.ts';

/** Whole lines: a section with its subsections, or an entry with what is nested in it. */
export interface MovablePart extends TextRange {
  /** A section's title; empty for an entry. */
  readonly title: string;
  readonly level: number;
  /** The headings above the part, and the line that introduces its list. They give the part its meaning, so they are copied with it. */
  readonly context: readonly string[];
  /** Counted from 1. */
  readonly line: number;
}

/** Tells whether a part overlaps any of these ranges. */
export function createOverlapTest(ranges: readonly TextRange[]): (part: TextRange) => boolean {
  const sorted = mergeRanges(ranges);
  return (part) => findOverlappingRanges(sorted, part).length > 0;
}

export const getRangeLength = ({ from, to }: TextRange): number => to - from;

interface Outline {
  readonly doc: ParsedDoc;
  /** Without the front matter and multi-line comments, because a line in those can look like a heading. */
  readonly units: readonly TextUnit[];
  /** A single H1 at the top is the file's title, not a section. */
  readonly title: TextUnit | undefined;
  readonly sections: readonly MovablePart[];
}

function parseOutline(text: string): Outline {
  const [bom, body] = splitBom(text);
  const doc = parseDoc(text);
  const start = bom.length + getFrontMatterLength(body);
  // No comment can open after the last `-->`. Knowing that avoids a search from every stray `<!--`.
  const lastClosing = text.lastIndexOf('-->');
  let closing = -1;
  const units = doc.units.filter(({ offset, raw }) => {
    const opening = raw.includes('\n') ? -1 : raw.lastIndexOf('<!--');
    if (opening !== -1 && offset < lastClosing && !raw.includes('-->', opening))
      closing = text.indexOf('-->', offset + opening);
    return offset >= start && offset > closing;
  });

  const headings = units.filter((unit) => unit.level);
  const title = headings[0]?.level === 1 && headings.slice(1).every((unit) => unit.level > 1) ? headings[0] : undefined;
  const sections: (MovablePart & { to: number })[] = [];
  const open: { heading: TextUnit; section: { to: number } }[] = [];
  for (const heading of headings.filter((unit) => unit !== title)) {
    const { offset: from, level, line } = heading;
    while ((open.at(-1)?.heading.level ?? 0) >= level) assertDefined(open.pop()).section.to = from;
    const context = open.map((outer) => outer.heading.text);
    const section = { from, to: text.length, title: getHeadingTitle(heading.text), level, context, line };
    sections.push(section);
    open.push({ heading, section });
  }
  return { doc, units, title, sections };
}

/** The outermost sections. Where `isSplit` returns true, the subsections are used instead. */
export function listSectionParts(
  text: string,
  isSplit: (section: MovablePart) => boolean = () => false,
): MovablePart[] {
  const parts: MovablePart[] = [];
  for (const section of parseOutline(text).sections)
    if (section.from >= (parts.at(-1)?.to ?? 0) && !isSplit(section)) parts.push(section);
  return parts;
}

/** The smallest section around each range. A section that is inside another section of the result is left out. */
export function findEnclosingSections(text: string, ranges: readonly TextRange[]): MovablePart[] {
  const { sections } = parseOutline(text);
  const findSectionStart = ({ from }: TextRange): number | undefined =>
    sections[binarySearch(sections.length, (at) => assertDefined(sections[at]).from > from) - 1]?.from;
  const sectionStarts = new Set(ranges.map(findSectionStart));
  return listSectionParts(text, ({ from }) => !sectionStarts.has(from));
}

const isListItem = ({ text }: TextUnit): boolean => LIST_MARKER.test(text);

/** A lead-in (a line that ends in a colon) is not movable, and neither is the block or paragraph that it introduces. */
export function listEntryParts(text: string): MovablePart[] {
  const { doc, units, sections } = parseOutline(text);
  const entries = getDocEntries(doc);
  const outermost = (entry: DocEntry): DocEntry => (entry.parent ? outermost(entry.parent) : entry);
  const sectionAt = new Map(sections.map((section) => [section.from, section]));
  const parts: MovablePart[] = [];
  let [headings, leadIn]: [readonly string[], TextUnit | undefined] = [[], undefined];

  for (const group of groupBy(units, (unit) => outermost(assertDefined(entries[unit.index]))).values()) {
    const [first, last] = [assertDefined(group[0]), assertDefined(group.at(-1))];
    const section = sectionAt.get(first.offset);
    if (first.level) headings = section ? [...section.context, first.text] : [];
    const [introduction, next] = [leadIn, doc.units[last.index + 1]];
    if (isLeadIn(last.text) || !isListItem(first)) leadIn = isLeadIn(last.text) && !first.level ? last : undefined;
    const isUnbroken = group.length === last.index - first.index + 1;
    if (first.level || isLeadIn(last.text) || (introduction && !isListItem(first)) || !isUnbroken) continue;
    // Include the blank line below only if a blank line remains above.
    const to = first.gap && next?.gap ? next.offset : last.offset + last.raw.length + last.ending.length;
    const context = introduction ? [...headings, introduction.text] : headings;
    parts.push({ from: first.offset, to, title: '', level: 0, context, line: first.line });
  }
  return parts;
}

/** Where to insert text that should be read first: just below the title, or above the first section if there is one. */
export function findTopOffsets(text: string): { belowTitle: number; firstSection: number | undefined } {
  const { doc, title, sections } = parseOutline(text);
  const [bom, body] = splitBom(text);
  const start = title ? title.offset + 1 : bom.length + getFrontMatterLength(body);
  return {
    belowTitle: doc.units.find(({ offset }) => offset >= start)?.offset ?? text.length,
    firstSection: sections[0]?.from,
  };
}
