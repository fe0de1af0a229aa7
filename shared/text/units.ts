import { sure } from '../errors.ts';
import { recent } from '../memoised.ts';
import { isBlank, joinLines, splitBom, splitLines, type Ending } from './lines.ts';
import { fencedBlocks, headingLevel } from './markdown.ts';

/** What the merge works on: a whole fenced block, or any other line that is not blank. */
export interface Unit {
  readonly index: number;
  /** What is compared: no ending, and LF inside a fenced block. */
  readonly text: string;
  /** The same as it is written in the file. */
  readonly raw: string;
  readonly ending: Ending;
  /** The blank lines above it, as written. */
  readonly gap: string;
  /** 1 to 6 for a heading, else 0. */
  readonly level: number;
  /** The nearest heading above it; empty for a heading, and before the first. */
  readonly under: string;
  /** The heading whose section it is in; for a heading, the next higher one. */
  readonly parent: Unit | undefined;
  /** Where it starts: its line, counted from 1, and its offset. */
  readonly line: number;
  readonly offset: number;
}

/** A file taken apart so that the parts put together give every byte back. */
export interface Doc {
  readonly bom: string;
  readonly units: readonly Unit[];
  /** The blank lines after the last unit. */
  readonly tail: string;
}

function docOf(source: string): Doc {
  const [bom, body] = splitBom(source);
  const lines = splitLines(body);
  const fences = fencedBlocks(lines.map((line) => line.text));
  const units: Unit[] = [];
  let gap = '';
  let heading: Unit | undefined;
  let offset = bom.length;
  for (let at = 0; at < lines.length; at++) {
    const end = fences.get(at) ?? at;
    const { text: last, ending } = sure(lines[end]);
    const raw = end === at ? last : joinLines(lines.slice(at, end)) + last;
    if (isBlank(raw)) {
      gap += raw + ending;
    } else {
      const text = end === at ? raw : raw.replaceAll('\r\n', '\n');
      const level = headingLevel(text);
      let parent = heading;
      while (level && parent && parent.level >= level) ({ parent } = parent);
      const under = level ? '' : (heading?.text ?? '');
      const unit = { index: units.length, text, raw, ending, gap, level, under, parent, line: at + 1, offset };
      units.push(unit);
      if (level) heading = unit;
      gap = '';
    }
    offset += raw.length + ending.length;
    at = end;
  }
  return { bom, units, tail: gap };
}

/** An inbox, its costs and a decision each merge the same few texts again. */
export const parseDoc = recent(16, docOf);

export const unitTexts = (source: string): string[] => parseDoc(source).units.map((unit) => unit.text);

const sameTexts = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((text, index) => text === b[index]);

/** Whether two texts differ in endings and blank lines at most. */
export const sameLines = (a: string, b: string): boolean => a === b || sameTexts(unitTexts(a), unitTexts(b));

export function sameLinesInAnyOrder(a: string, b: string): boolean {
  const [ours, theirs] = [unitTexts(a), unitTexts(b)];
  // Most texts differ in length, which spares the sorting.
  return ours.join('').length === theirs.join('').length && sameTexts(ours.toSorted(), theirs.toSorted());
}

/** The units under a heading, its subsections' included. */
export function sectionOf(doc: Doc, heading: Unit): readonly Unit[] {
  let end = heading.index + 1;
  while (end < doc.units.length && (sure(doc.units[end]).level || 7) > heading.level) end++;
  return doc.units.slice(heading.index + 1, end);
}

/** The headings whose sections hold a unit, nearest first. */
export const headingsOver = ({ parent }: Unit): Unit[] => (parent ? [parent, ...headingsOver(parent)] : []);

/** The name of a `- name: value` line, such as a task's state. It means something only under its own heading. */
export const fieldName = (text: string): string | undefined => /^[-*+] ([a-z]+): /.exec(text)?.[1];

/** The same for files, where undefined stands for none. */
export const alike = (a: string | undefined, b: string | undefined): boolean =>
  a === undefined || b === undefined ? a === b : sameLines(a, b);
