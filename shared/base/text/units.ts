import { sure } from '../errors.ts';
import { recent } from '../memoize.ts';
import { isBlank, splitBom } from './lines.ts';
import { fencedBlocks, headingLevel, indentOf, LIST_MARKER, underlineLevel } from './markdown.ts';

/**
 * The unit of merging: one non-blank line. Lines that make no sense apart form a single unit: a fenced block, front
 * matter, an underlined heading, or a table's header with its separator row.
 */
export interface Unit {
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
  readonly parent: Unit | undefined;
  /** The list item that it is indented under, or its table's header, or else its `parent`. */
  readonly owner: Unit | undefined;
  /** Where it starts: its line, counted from 1, and its offset. */
  readonly line: number;
  readonly offset: number;
}

/** A parsed file. Joining its parts gives back every byte. */
export interface Doc {
  readonly source: string;
  readonly bom: string;
  readonly units: readonly Unit[];
  /** The blank lines after the last unit. */
  readonly tail: string;
}

const isTableRow = (line: string): boolean => /^\s*\|/.test(line);
const isTableRule = (line: string): boolean => isTableRow(line) && line.includes('-') && /^[\s|:-]+$/.test(line);

/** Whether `unit` belongs under `owner`, which is somewhere above it. */
export function encloses(owner: Unit, unit: Pick<Unit, 'kind' | 'level' | 'text'>): boolean {
  if (owner.level) return unit.level === 0 || unit.level > owner.level;
  if (owner.kind === 'table') return unit.kind === 'row';
  return owner.kind === 'item' && unit.level === 0 && indentOf(unit.text) > indentOf(owner.text);
}

function docOf(source: string): Doc {
  const [bom, body] = splitBom(source);
  const parts = body.split(/(\r\n|\r|\n)/);
  const lines = parts.filter((_, at) => at % 2 === 0);
  const fences = fencedBlocks(lines);
  // Front matter is treated as a fenced block: a part of it makes no sense, and a `#` comment in it is not a heading.
  const frontMatterEnd =
    lines[0]?.trimEnd() === '---' ? lines.findIndex((line, at) => at > 0 && line.trimEnd() === '---') : -1;
  const firstField = lines.slice(1, Math.max(1, frontMatterEnd)).find((line) => !line.startsWith('#'));
  if (/^[\w-]+:(?: |$)/.test(firstField ?? '')) fences.set(0, frontMatterEnd);
  const units: Unit[] = [];
  let [gap, offset] = ['', bom.length];

  /** The kind of unit that starts at a line, and the line that it ends at. */
  function shapeAt(at: number): { kind: Unit['kind']; end: number; level: number } {
    const [line = '', next = ''] = [lines[at], lines[at + 1]];
    const [fenceEnd, level] = [fences.get(at), headingLevel(line)];
    if (fenceEnd !== undefined) return { kind: 'fence', end: fenceEnd, level: 0 };
    if (level) return { kind: 'heading', end: at, level };
    if (LIST_MARKER.test(line)) return { kind: 'item', end: at, level };
    if (isTableRow(line))
      return isTableRule(next) ? { kind: 'table', end: at + 1, level } : { kind: 'row', end: at, level };
    const above = units.at(-1);
    const startsParagraph = gap !== '' || !above || above.level > 0 || above.kind === 'fence';
    const underlined = startsParagraph ? underlineLevel(line, next) : 0;
    return underlined ? { kind: 'heading', end: at + 1, level: underlined } : { kind: 'text', end: at, level };
  }

  for (let at = 0; at < lines.length; at++) {
    if (isBlank(sure(lines[at]))) {
      const blank = sure(lines[at]) + (parts[2 * at + 1] ?? '');
      gap += blank;
      offset += blank.length;
      continue;
    }
    const { kind, end, level } = shapeAt(at);
    const raw = end === at ? sure(lines[at]) : parts.slice(2 * at, 2 * end + 1).join('');
    const text = end === at ? raw : lines.slice(at, end + 1).join('\n');
    const ending = parts[2 * end + 1] ?? '';
    const shape = { kind, level, text };
    let owner = units.at(-1);
    while (owner && !encloses(owner, shape)) ({ owner } = owner);
    const parent = owner?.level ? owner : owner?.parent;
    const under = level ? '' : (parent?.text ?? '');
    units.push({
      index: units.length,
      kind,
      text,
      raw,
      ending,
      gap,
      level,
      under,
      parent,
      owner,
      line: at + 1,
      offset,
    });
    gap = '';
    offset += raw.length + ending.length;
    at = end;
  }
  return { source, bom, units, tail: gap };
}

/** Cached, because building the inbox, measuring costs and deciding all merge the same few texts. */
export const parseDoc = recent(16, docOf);

export const unitTexts = (source: string): string[] => parseDoc(source).units.map((unit) => unit.text);

/** In characters, without blank lines and endings. */
export const sizeOf = (units: readonly Unit[]): number => units.reduce((sum, { text }) => sum + text.length, 0);

/** The text of these units alone, with the blank lines between them. */
export const excerptOf = (units: readonly Unit[]): string =>
  units.map((unit, at) => (at ? unit.gap : '') + unit.raw + (unit.ending || '\n')).join('');

const sameTexts = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((text, index) => text === b[index]);

/** Whether two texts are equal apart from line endings and blank lines. */
export const sameLines = (a: string, b: string): boolean => a === b || sameTexts(unitTexts(a), unitTexts(b));

export function sameLinesInAnyOrder(a: string, b: string): boolean {
  const [ours, theirs] = [unitTexts(a), unitTexts(b)];
  // Most texts differ in length, which avoids the sorting.
  return ours.join('').length === theirs.join('').length && sameTexts(ours.toSorted(), theirs.toSorted());
}

/** A heading's section with its subsections, an item's indented lines, or a table's rows. */
export function sectionOf(doc: Doc, owner: Unit): readonly Unit[] {
  let end = owner.index + 1;
  while (end < doc.units.length && encloses(owner, sure(doc.units[end]))) end++;
  return doc.units.slice(owner.index + 1, end);
}

/** The headings of all sections that contain a unit, nearest first. */
export const headingsOver = ({ parent }: Unit): Unit[] => (parent ? [parent, ...headingsOver(parent)] : []);

/** All headings, items and tables that a unit belongs to, nearest first. */
export function ownersOver(unit: Unit): Unit[] {
  const owners: Unit[] = [];
  for (let { owner } = unit; owner; { owner } = owner) owners.push(owner);
  return owners;
}

/** The name in a `- name: value` line, such as a task's state. Such a line has meaning only under its own heading. */
export const fieldName = (text: string): string | undefined => /^[-*+] ([a-z]+): /.exec(text)?.[1];

export const isNested = (unit: Unit): boolean => unit.owner?.kind === 'item';

/** Whether a line's identity depends on its owner. For example, each item has its own `status: open`. */
export const needsOwner = (unit: Unit): boolean => isNested(unit) || fieldName(unit.text) !== undefined;

/** Compares two files, ignoring line endings and blank lines. Undefined means that the file does not exist. */
export const alike = (a: string | undefined, b: string | undefined): boolean =>
  a === undefined || b === undefined ? a === b : sameLines(a, b);
