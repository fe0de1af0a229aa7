import { sure } from '../errors.ts';
import { recent } from '../memoize.ts';
import { isBlank, splitBom } from './lines.ts';
import { fencedBlocks, headingLevel, indentOf, LIST_MARKER, underlineLevel } from './markdown.ts';

/**
 * What the merge works on: a line that is not blank. Lines that mean nothing apart are one unit: a fenced block, front matter, an
 * underlined heading, and a table's header with its rule.
 */
export interface Unit {
  readonly index: number;
  readonly kind: 'heading' | 'fence' | 'item' | 'table' | 'row' | 'text';
  /** What is compared: no ending, and LF between its lines. */
  readonly text: string;
  /** The same as it is written in the file. */
  readonly raw: string;
  /** LF, CRLF or CR; empty at the end of a file. */
  readonly ending: string;
  /** The blank lines above it, as written. */
  readonly gap: string;
  /** 1 to 6 for a heading, else 0. */
  readonly level: number;
  /** The nearest heading above it; empty for a heading, and before the first. */
  readonly under: string;
  /** The heading whose section it is in; for a heading, the next higher one. */
  readonly parent: Unit | undefined;
  /** What it belongs to: the list item that it is indented under, its table's header, or else its `parent`. */
  readonly owner: Unit | undefined;
  /** Where it starts: its line, counted from 1, and its offset. */
  readonly line: number;
  readonly offset: number;
}

/** A file taken apart so that the parts put together give every byte back. */
export interface Doc {
  readonly source: string;
  readonly bom: string;
  readonly units: readonly Unit[];
  /** The blank lines after the last unit. */
  readonly tail: string;
}

const isTableRow = (line: string): boolean => /^\s*\|/.test(line);
const isTableRule = (line: string): boolean => isTableRow(line) && line.includes('-') && /^[\s|:-]+$/.test(line);

/** Whether `owner`, which stands above `unit`, still reaches down to it. */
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
  // Front matter is read as a fenced block: half of it means nothing, and a comment in it is no heading.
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

/** An inbox, its costs and a decision each merge the same few texts again. */
export const parseDoc = recent(16, docOf);

export const unitTexts = (source: string): string[] => parseDoc(source).units.map((unit) => unit.text);

/** In characters, without blank lines and endings. */
export const sizeOf = (units: readonly Unit[]): number => units.reduce((sum, { text }) => sum + text.length, 0);

/** The text of some units by themselves. */
export const excerptOf = (units: readonly Unit[]): string =>
  units.map((unit, at) => (at ? unit.gap : '') + unit.raw + (unit.ending || '\n')).join('');

const sameTexts = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((text, index) => text === b[index]);

/** Whether two texts differ in endings and blank lines at most. */
export const sameLines = (a: string, b: string): boolean => a === b || sameTexts(unitTexts(a), unitTexts(b));

export function sameLinesInAnyOrder(a: string, b: string): boolean {
  const [ours, theirs] = [unitTexts(a), unitTexts(b)];
  // Most texts differ in length, which spares the sorting.
  return ours.join('').length === theirs.join('').length && sameTexts(ours.toSorted(), theirs.toSorted());
}

/** All that belongs to a unit: a heading's section with its subsections, an item's indented lines, or a table's rows. */
export function sectionOf(doc: Doc, owner: Unit): readonly Unit[] {
  let end = owner.index + 1;
  while (end < doc.units.length && encloses(owner, sure(doc.units[end]))) end++;
  return doc.units.slice(owner.index + 1, end);
}

/** The headings whose sections hold a unit, nearest first. */
export const headingsOver = ({ parent }: Unit): Unit[] => (parent ? [parent, ...headingsOver(parent)] : []);

/** All that a unit belongs to, nearest first. */
export function ownersOver(unit: Unit): Unit[] {
  const owners: Unit[] = [];
  for (let { owner } = unit; owner; { owner } = owner) owners.push(owner);
  return owners;
}

/** The name of a `- name: value` line, such as a task's state. It means something only under its own heading. */
export const fieldName = (text: string): string | undefined => /^[-*+] ([a-z]+): /.exec(text)?.[1];

export const isNested = (unit: Unit): boolean => unit.owner?.kind === 'item';

/** Whether the same words under another owner are another line, as one item's `status: open` is not another's. */
export const needsOwner = (unit: Unit): boolean => isNested(unit) || fieldName(unit.text) !== undefined;

/** The same for files, where undefined stands for none. */
export const alike = (a: string | undefined, b: string | undefined): boolean =>
  a === undefined || b === undefined ? a === b : sameLines(a, b);
