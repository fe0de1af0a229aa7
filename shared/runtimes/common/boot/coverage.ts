// Maps a boot back onto a text: which lines reach the prompt, which are cut, and which sections lose text.
import { firstPassing } from '../../../base/group-by.ts';
import { sure } from '../../../base/errors.ts';
import { align, type Alignable } from '../../../base/text/align.ts';
import {
  endingIn,
  isBlank,
  lengthOf,
  lineTexts,
  splitBom,
  splitLines,
  subtract,
  unite,
  type Range,
} from '../../../base/text/lines.ts';
import { headingLevel, headingTitle } from '../../../base/text/markdown.ts';
import { asDecoded } from '../../../base/text/raw-bytes.ts';
import { parseDoc } from '../../../base/text/units.ts';
import { isLosing, type BootFile } from './boot.ts';

/** `rewritten` is only in a digest, `removed` is left out on purpose, and `part` loses the columns in `lost`. */
export interface LineFate {
  readonly fate: 'kept' | 'part' | 'cut' | 'rewritten' | 'removed';
  readonly lost: readonly Range[];
  /** The number of characters lost, including the line ending, so that the lines add up to the file's loss. */
  readonly characters: number;
}

const KEPT: LineFate = { fate: 'kept', lost: [], characters: 0 };
const REMOVED: LineFate = { fate: 'removed', lost: [], characters: 0 };
const cutLine = (characters: number): LineFate => ({ fate: 'cut', lost: [], characters });

/** A binary search, because there can be thousands of ranges. `sorted` must be ascending by both `from` and `to`. */
export function rangesOver<T extends Range>(sorted: readonly T[], range: Range): T[] {
  const first = firstPassing(sorted.length, (at) => sure(sorted[at]).to > range.from);
  const end = firstPassing(sorted.length, (at) => sure(sorted[at]).from >= range.to);
  return sorted.slice(first, end);
}

const covers = (sorted: readonly Range[], range: Range): boolean =>
  rangesOver(sorted, range).some(({ from, to }) => from <= range.from && range.to <= to);

/** The parts of a line that the ranges cover, as offsets from the start of the line. */
const columnsIn = (sorted: readonly Range[], line: Range): Range[] =>
  rangesOver(sorted, line).map(({ from, to }) => ({
    from: Math.max(from, line.from) - line.from,
    to: Math.min(to, line.to) - line.from,
  }));

function fatesOnDisk(source: string, file: BootFile): LineFate[] {
  const [bom, body] = splitBom(asDecoded(source));
  const holes = subtract({ from: 0, to: file.length }, [...file.kept, ...file.removed]);
  const removed = unite(file.removed);
  const digested = unite(file.rewritten);
  let offset = bom.length;
  return splitLines(body).map(({ text, ending }) => {
    const [from, to] = [offset, offset + text.length];
    offset = to + ending.length;
    const characters = lengthOf(columnsIn(holes, { from, to: offset }));
    if (isBlank(text)) return covers(holes, { from, to: to + 1 }) ? cutLine(characters) : KEPT;
    const lost = columnsIn(holes, { from, to });
    if (lost.length === 0) return covers(removed, { from, to }) ? REMOVED : KEPT;
    if (rangesOver(digested, { from, to }).length > 0) return { fate: 'rewritten', lost: [], characters: 0 };
    return lengthOf(lost) >= text.trimEnd().length ? cutLine(characters) : { fate: 'part', lost, characters };
  });
}

function alignable(text: string): (Alignable & { at: number })[] {
  let under = '';
  return lineTexts(splitBom(text)[1]).flatMap((line, at) => {
    const level = headingLevel(line);
    if (level) under = line;
    return isBlank(line) ? [] : [{ text: line, level, under: level ? '' : under, at }];
  });
}

/**
 * What happens to each line of `text`. The runtime loads `onDisk`, which may also contain the boot block and the agent's
 * undecided changes. Empty if nothing is lost.
 */
export function lineFates(text: string, onDisk: string, file: BootFile): LineFate[] {
  if (!isLosing(file) && file.removed.length === 0) return [];
  const fates = fatesOnDisk(onDisk, file);
  if (text === onDisk) return fates;

  const [own, all] = [alignable(text), alignable(onDisk)];
  const { to } = align(own, all);
  const known = new Map(
    own.flatMap((line, index) => (to[index] === -1 ? [] : [[line.at, sure(fates[sure(all[sure(to[index])]).at])]])),
  );
  // A blank line, or a line that the agent deleted, counts as cut only if it is inside a cut.
  const lines = splitLines(text);
  const result: LineFate[] = lines.map(() => KEPT);
  let above = -1;
  for (const [at, fate] of known) {
    const within = [result[above] ?? KEPT, fate].every((each) => each.fate !== 'kept' && each.fate !== 'removed');
    for (let between = above + 1; within && between < at; between++) {
      const { text: line, ending } = sure(lines[between]);
      result[between] = cutLine(line.length + ending.length);
    }
    result[at] = fate;
    above = at;
  }
  return result;
}

export const UNTITLED = 'Before the first heading';

export interface Loss {
  /** Lines, counted from 1. */
  readonly firstLine: number;
  readonly lastLine: number;
  readonly characters: number;
}

export interface LostSection extends Loss {
  readonly title: string;
  readonly whole: boolean;
}

/** Consecutive lines that do not reach the prompt unchanged. */
export interface Cut extends Loss {
  /** Whether some of the lines are in a digest. */
  readonly digested: boolean;
}

export function cutsOf(text: string, fates: readonly LineFate[]): Cut[] {
  const cuts: Cut[] = [];
  lineTexts(text).forEach((line, at) => {
    const fate = fates[at] ?? KEPT;
    if (fate.fate === 'kept' || fate.fate === 'removed') return;
    const open = cuts.at(-1)?.lastLine === at ? cuts.pop() : undefined;
    if (!open && isBlank(line)) return;
    cuts.push({
      firstLine: open?.firstLine ?? at + 1,
      lastLine: at + 1,
      characters: (open?.characters ?? 0) + fate.characters,
      digested: Boolean(open?.digested) || fate.fate === 'rewritten',
    });
  });
  return cuts;
}

export interface SectionLine {
  /** Counted from 0. */
  readonly at: number;
  readonly text: string;
  readonly isHeading: boolean;
}

/** Each section runs from one heading to the next. */
export function sectionsIn(text: string): { title: string; lines: SectionLine[] }[] {
  const headings = new Map(parseDoc(text).units.flatMap((unit) => (unit.level ? [[unit.offset, unit]] : [])));
  const sections: ReturnType<typeof sectionsIn> = [];
  const [bom, body] = splitBom(text);
  // An underlined heading takes two lines.
  let [offset, headingEnd] = [bom.length, 0];
  splitLines(body).forEach((line, at) => {
    const heading = headings.get(offset);
    if (heading) headingEnd = offset + heading.raw.length;
    if (heading || at === 0) sections.push({ title: heading ? headingTitle(heading.text) : UNTITLED, lines: [] });
    sections.at(-1)?.lines.push({ at, text: line.text, isHeading: offset < headingEnd });
    offset += line.text.length + line.ending.length;
  });
  return sections;
}

export function lostSections(text: string, fates: readonly LineFate[]): LostSection[] {
  if (fates.length === 0) return [];
  const fateOf = ({ at }: SectionLine): LineFate => fates[at] ?? KEPT;
  return sectionsIn(text).flatMap(({ title, lines }) => {
    const written = lines.filter((line) => !isBlank(line.text));
    const lost = written.filter((line) => fateOf(line).characters > 0);
    if (lost.length === 0) return [];
    return {
      title,
      firstLine: sure(lost[0]).at + 1,
      lastLine: sure(lost.at(-1)).at + 1,
      characters: lines.reduce((sum, line) => sum + fateOf(line).characters, 0),
      whole: written.every((line) => fateOf(line).fate === 'cut'),
    };
  });
}

/** Converts CR line endings to LF. No offset changes, so a boot's ranges still apply. */
export const inLines = (text: string): string => (endingIn(text) === '\r' ? text.replaceAll('\r', '\n') : text);

export function sectionsLostIn(file: BootFile, onDisk: string | null | undefined): LostSection[] {
  const text = inLines(onDisk ?? '');
  return lostSections(text, lineFates(text, text, file));
}
