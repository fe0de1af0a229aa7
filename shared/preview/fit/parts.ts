// Splits a file into parts that can be moved or dropped without changing their words or their meaning.
import { firstPassing } from '../../base/group-by.ts';
import { sure } from '../../base/errors.ts';
import { groupBy } from '../../base/group-by.ts';
import { entriesOf, type Entry } from '../../base/text/entries.ts';
import { splitBom, unite, type Range } from '../../base/text/lines.ts';
import { frontMatterLength, headingTitle, LIST_MARKER } from '../../base/text/markdown.ts';
import { parseDoc, type Doc, type Unit } from '../../base/text/units.ts';
import { rangesOver } from '../../runtimes/common/boot/coverage.ts';

/** Whole lines: a section with its subsections, or an entry with what is nested in it. */
export interface Part extends Range {
  /** A section's title; empty for an entry. */
  readonly title: string;
  readonly level: number;
  /** The headings above it and the lead-in of its list. They give it its meaning, so they are copied when it moves. */
  readonly context: readonly string[];
  /** Counted from 1. */
  readonly line: number;
}

/** Tells whether a part overlaps any of these ranges. */
export function overlapping(ranges: readonly Range[]): (part: Range) => boolean {
  const sorted = unite(ranges);
  return (part) => rangesOver(sorted, part).length > 0;
}

export const sizeOf = ({ from, to }: Range): number => to - from;

interface Outline {
  readonly doc: Doc;
  /** Without the front matter and multi-line comments, because a line in those can look like a heading. */
  readonly units: readonly Unit[];
  /** A single H1 at the top is the file's title, not a section. */
  readonly title: Unit | undefined;
  readonly sections: readonly Part[];
}

function outlineOf(text: string): Outline {
  const [bom, body] = splitBom(text);
  const doc = parseDoc(text);
  const start = bom.length + frontMatterLength(body);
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
  const sections: (Part & { to: number })[] = [];
  const open: { heading: Unit; section: { to: number } }[] = [];
  for (const heading of headings.filter((unit) => unit !== title)) {
    const { offset: from, level, line } = heading;
    while ((open.at(-1)?.heading.level ?? 0) >= level) sure(open.pop()).section.to = from;
    const context = open.map((outer) => outer.heading.text);
    const section = { from, to: text.length, title: headingTitle(heading.text), level, context, line };
    sections.push(section);
    open.push({ heading, section });
  }
  return { doc, units, title, sections };
}

/** The outermost sections. Where `splits` returns true, the subsections are used instead. */
export function sectionsOf(text: string, splits: (section: Part) => boolean = () => false): Part[] {
  const parts: Part[] = [];
  for (const section of outlineOf(text).sections)
    if (section.from >= (parts.at(-1)?.to ?? 0) && !splits(section)) parts.push(section);
  return parts;
}

/** The smallest section around each range, except for those that are inside another one of them. */
export function sectionsAround(text: string, ranges: readonly Range[]): Part[] {
  const { sections } = outlineOf(text);
  const startOver = ({ from }: Range): number | undefined =>
    sections[firstPassing(sections.length, (at) => sure(sections[at]).from > from) - 1]?.from;
  const around = new Set(ranges.map(startOver));
  return sectionsOf(text, ({ from }) => !around.has(from));
}

const leadsIn = ({ text }: Unit): boolean => /[:：][*_]*\s*$/.test(text);
const isListed = ({ text }: Unit): boolean => LIST_MARKER.test(text);

/** A lead-in (a line that ends in a colon) is not movable, and neither is the block or paragraph that it introduces. */
export function entryPartsOf(text: string): Part[] {
  const { doc, units, sections } = outlineOf(text);
  const entries = entriesOf(doc);
  const outermost = (entry: Entry): Entry => (entry.parent ? outermost(entry.parent) : entry);
  const sectionAt = new Map(sections.map((section) => [section.from, section]));
  const parts: Part[] = [];
  let [headings, leadIn]: [readonly string[], Unit | undefined] = [[], undefined];

  for (const group of groupBy(units, (unit) => outermost(sure(entries[unit.index]))).values()) {
    const [first, last] = [sure(group[0]), sure(group.at(-1))];
    const section = sectionAt.get(first.offset);
    if (first.level) headings = section ? [...section.context, first.text] : [];
    const [led, next] = [leadIn, doc.units[last.index + 1]];
    if (leadsIn(last) || !isListed(first)) leadIn = leadsIn(last) && !first.level ? last : undefined;
    const isUnbroken = group.length === last.index - first.index + 1;
    if (first.level || leadsIn(last) || (led && !isListed(first)) || !isUnbroken) continue;
    // Include the blank line below only if a blank line remains above.
    const to = first.gap && next?.gap ? next.offset : last.offset + last.raw.length + last.ending.length;
    const context = led ? [...headings, led.text] : headings;
    parts.push({ from: first.offset, to, title: '', level: 0, context, line: first.line });
  }
  return parts;
}

/** Where to insert text that should be read first: just below the title, or above the first section if there is one. */
export function topsOf(text: string): { belowTitle: number; firstSection: number | undefined } {
  const { doc, title, sections } = outlineOf(text);
  const [bom, body] = splitBom(text);
  const start = title ? title.offset + 1 : bom.length + frontMatterLength(body);
  return {
    belowTitle: doc.units.find(({ offset }) => offset >= start)?.offset ?? text.length,
    firstSection: sections[0]?.from,
  };
}
