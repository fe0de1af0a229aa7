import { assertDefined } from '../errors.ts';
import { memoizeRecent } from '../memoize.ts';
import { isBlank, splitBom } from './lines.ts';
import { findFencedBlocks, getHeadingLevel, getIndent, getUnderlineLevel, LIST_MARKER } from './markdown.ts';

/**
 * The unit of merging: one non-blank line. Lines that make no sense apart form a single unit: a fenced block, front
 * matter, an underlined heading, or a table's header with its separator row.
 */
export interface TextUnit {
  readonly index: number;
  readonly kind: 'heading' | 'fence' | 'item' | 'table' | 'row' | 'text';
  /** The text that is compared. It has no final ending, and LF between its lines. */
  readonly text: string;
  /** The text exactly as it is in the file. */
  readonly raw: string;
  /** LF, CRLF or CR; empty at the end of a file. */
  readonly ending: string;
  /** The blank lines above it, as written. */
  readonly gap: string;
  /** 1 to 6 for a heading, else 0. */
  readonly level: number;
  /** The text of the nearest heading above it. Empty for a heading, and before the first heading. */
  readonly under: string;
  /** The heading of its section. For a heading, this is the heading of the enclosing section. */
  readonly parent: TextUnit | undefined;
  /** The list item that it is indented under, or its table's header, or else its `parent`. */
  readonly owner: TextUnit | undefined;
  /** Where it starts: its line, counted from 1, and its offset. */
  readonly line: number;
  readonly offset: number;
}

/** A parsed file. Joining `bom`, each unit's `gap`, `raw` and `ending`, and `tail` gives back every byte. */
export interface ParsedDoc {
  readonly source: string;
  readonly bom: string;
  readonly units: readonly TextUnit[];
  /** The blank lines after the last unit. */
  readonly tail: string;
}

const isTableRow = (line: string): boolean => /^\s*\|/.test(line);
const isTableSeparator = (line: string): boolean => isTableRow(line) && line.includes('-') && /^[\s|:-]+$/.test(line);

/** Whether `unit` belongs under `owner`, which is somewhere above it. */
export function encloses(owner: TextUnit, unit: Pick<TextUnit, 'kind' | 'level' | 'text'>): boolean {
  if (owner.level) return unit.level === 0 || unit.level > owner.level;
  if (owner.kind === 'table') return unit.kind === 'row';
  return owner.kind === 'item' && unit.level === 0 && getIndent(unit.text) > getIndent(owner.text);
}

function buildDoc(source: string): ParsedDoc {
  const [bom, body] = splitBom(source);
  const parts = body.split(/(\r\n|\r|\n)/);
  const lines = parts.filter((_, at) => at % 2 === 0);
  const fences = findFencedBlocks(lines);
  // Front matter is treated as a fenced block: a part of it makes no sense, and a `#` comment in it is not a heading.
  const frontMatterEnd =
    lines[0]?.trimEnd() === '---' ? lines.findIndex((line, at) => at > 0 && line.trimEnd() === '---') : -1;
  const firstField = lines.slice(1, Math.max(1, frontMatterEnd)).find((line) => !line.startsWith('#'));
  if (/^[\w-]+:(?: |$)/.test(firstField ?? '')) fences.set(0, frontMatterEnd);
  const units: TextUnit[] = [];
  let [gap, offset] = ['', bom.length];

  /** The kind of unit that starts at a line, and the line that it ends at. */
  function getShape(at: number): { kind: TextUnit['kind']; end: number; level: number } {
    const [line = '', next = ''] = [lines[at], lines[at + 1]];
    const [fenceEnd, level] = [fences.get(at), getHeadingLevel(line)];
    if (fenceEnd !== undefined) return { kind: 'fence', end: fenceEnd, level: 0 };
    if (level) return { kind: 'heading', end: at, level };
    if (LIST_MARKER.test(line)) return { kind: 'item', end: at, level };
    if (isTableRow(line))
      return isTableSeparator(next) ? { kind: 'table', end: at + 1, level } : { kind: 'row', end: at, level };
    const above = units.at(-1);
    const startsParagraph = gap !== '' || !above || above.level > 0 || above.kind === 'fence';
    const underlined = startsParagraph ? getUnderlineLevel(line, next) : 0;
    return underlined ? { kind: 'heading', end: at + 1, level: underlined } : { kind: 'text', end: at, level };
  }

  for (let at = 0; at < lines.length; at++) {
    if (isBlank(assertDefined(lines[at]))) {
      const blank = assertDefined(lines[at]) + (parts[2 * at + 1] ?? '');
      gap += blank;
      offset += blank.length;
      continue;
    }
    const { kind, end, level } = getShape(at);
    const raw = end === at ? assertDefined(lines[at]) : parts.slice(2 * at, 2 * end + 1).join('');
    const text = end === at ? raw : lines.slice(at, end + 1).join('\n');
    const ending = parts[2 * end + 1] ?? '';
    const shape = { kind, level, text };
    let owner = units.at(-1);
    while (owner && !encloses(owner, shape)) ({ owner } = owner);
    const parent = owner?.level ? owner : owner?.parent;
    const under = level ? '' : (parent?.text ?? '');
    const index = units.length;
    units.push({ index, kind, text, raw, ending, gap, level, under, parent, owner, line: at + 1, offset });
    gap = '';
    offset += raw.length + ending.length;
    at = end;
  }
  return { source, bom, units, tail: gap };
}

/** Cached, because building the inbox, measuring costs and deciding all merge the same few texts. */
export const parseDoc = memoizeRecent(16, buildDoc);

export const getUnitTexts = (source: string): string[] => parseDoc(source).units.map((unit) => unit.text);

/** In characters, without blank lines and endings. */
export const measureUnits = (units: readonly TextUnit[]): number =>
  units.reduce((sum, { text }) => sum + text.length, 0);

/** The text of these units alone, with the blank lines between them. */
export const joinUnits = (units: readonly TextUnit[]): string =>
  units.map((unit, at) => (at ? unit.gap : '') + unit.raw + (unit.ending || '\n')).join('');

const areArraysEqual = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((text, index) => text === b[index]);

/** Whether two texts are equal apart from line endings and blank lines. */
export const hasSameLines = (a: string, b: string): boolean =>
  a === b || areArraysEqual(getUnitTexts(a), getUnitTexts(b));

export function hasSameLinesInAnyOrder(a: string, b: string): boolean {
  const [ours, theirs] = [getUnitTexts(a), getUnitTexts(b)];
  // Most texts differ in length, which avoids the sorting.
  return ours.join('').length === theirs.join('').length && areArraysEqual(ours.toSorted(), theirs.toSorted());
}

/** A heading's section with its subsections, an item's indented lines, or a table's rows. */
export function getOwnedUnits(doc: ParsedDoc, owner: TextUnit): readonly TextUnit[] {
  let end = owner.index + 1;
  while (end < doc.units.length && encloses(owner, assertDefined(doc.units[end]))) end++;
  return doc.units.slice(owner.index + 1, end);
}

/** The headings of all sections that contain a unit, nearest first. */
export const getParentHeadings = ({ parent }: TextUnit): TextUnit[] =>
  parent ? [parent, ...getParentHeadings(parent)] : [];

/** All headings, items and tables that a unit belongs to, nearest first. */
export function getOwners(unit: TextUnit): TextUnit[] {
  const owners: TextUnit[] = [];
  for (let { owner } = unit; owner; { owner } = owner) owners.push(owner);
  return owners;
}

/** The name in a `- name: value` line, such as a task's state. Such a line has meaning only under its own heading. */
export const getFieldName = (text: string): string | undefined => /^[-*+] ([a-z]+): /.exec(text)?.[1];

export const isNested = (unit: TextUnit): boolean => unit.owner?.kind === 'item';

/** Whether a line's identity depends on its owner. For example, each item has its own `status: open`. */
export const needsOwner = (unit: TextUnit): boolean => isNested(unit) || getFieldName(unit.text) !== undefined;

/** Compares two files, ignoring line endings and blank lines. Undefined means that the file does not exist. */
export const isSameContent = (a: string | undefined, b: string | undefined): boolean =>
  a === undefined || b === undefined ? a === b : hasSameLines(a, b);
