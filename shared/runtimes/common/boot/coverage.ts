// Maps a boot back onto a text: which lines reach the prompt, which are cut, and which sections lose text.
import { binarySearch } from '../../../base/collections.ts';
import { assertDefined } from '../../../base/errors.ts';
import { alignLines, type Alignable } from '../../../base/text/align.ts';
import {
  detectLineEndingOrCr,
  isBlank,
  mergeRanges,
  splitBom,
  splitLines,
  splitLineTexts,
  subtractFromRange,
  sumRangeLengths,
  type TextRange,
} from '../../../base/text/lines.ts';
import { getHeadingLevel, getHeadingTitle } from '../../../base/text/markdown.ts';
import { replaceRawBytes } from '../../../base/text/raw-bytes.ts';
import { parseDoc } from '../../../base/text/units.ts';
import { isCutOrDropped, type BootFile } from './boot.ts';

/** `fate`: a `rewritten` line is only in a digest, a `removed` one is left out on purpose, and `part` loses `lost`. */
export interface LineCoverage {
  readonly fate: 'kept' | 'part' | 'cut' | 'rewritten' | 'removed';
  readonly lost: readonly TextRange[];
  /** The number of characters lost, including the line ending, so that the lines add up to the file's loss. */
  readonly characters: number;
}

const KEPT: LineCoverage = { fate: 'kept', lost: [], characters: 0 };
const REMOVED: LineCoverage = { fate: 'removed', lost: [], characters: 0 };
const isLost = ({ fate }: LineCoverage): boolean => fate !== 'kept' && fate !== 'removed';
const createCutLine = (characters: number): LineCoverage => ({ fate: 'cut', lost: [], characters });

/** A binary search, because there can be thousands of ranges. `sorted` must be ascending by both `from` and `to`. */
export function findOverlappingRanges<T extends TextRange>(sorted: readonly T[], range: TextRange): T[] {
  const first = binarySearch(sorted.length, (at) => assertDefined(sorted[at]).to > range.from);
  const end = binarySearch(sorted.length, (at) => assertDefined(sorted[at]).from >= range.to);
  return sorted.slice(first, end);
}

const isCovered = (sorted: readonly TextRange[], range: TextRange): boolean =>
  findOverlappingRanges(sorted, range).some(({ from, to }) => from <= range.from && range.to <= to);

/** The parts of a line that the ranges cover, as offsets from the start of the line. */
const getColumnRanges = (sorted: readonly TextRange[], line: TextRange): TextRange[] =>
  findOverlappingRanges(sorted, line).map(({ from, to }) => ({
    from: Math.max(from, line.from) - line.from,
    to: Math.min(to, line.to) - line.from,
  }));

function getCoverageOnDisk(source: string, file: BootFile): LineCoverage[] {
  const [bom, body] = splitBom(replaceRawBytes(source));
  const holes = subtractFromRange({ from: 0, to: file.length }, [...file.kept, ...file.removed]);
  const removed = mergeRanges(file.removed);
  const digest = mergeRanges(file.rewritten);
  let offset = bom.length;
  return splitLines(body).map(({ text, ending }) => {
    const [from, to] = [offset, offset + text.length];
    offset = to + ending.length;
    const characters = sumRangeLengths(getColumnRanges(holes, { from, to: offset }));
    if (isBlank(text)) return isCovered(holes, { from, to: to + 1 }) ? createCutLine(characters) : KEPT;
    const lost = getColumnRanges(holes, { from, to });
    if (lost.length === 0) return isCovered(removed, { from, to }) ? REMOVED : KEPT;
    if (findOverlappingRanges(digest, { from, to }).length > 0) return { fate: 'rewritten', lost: [], characters: 0 };
    return sumRangeLengths(lost) >= text.trimEnd().length
      ? createCutLine(characters)
      : { fate: 'part', lost, characters };
  });
}

function toAlignableLines(text: string): (Alignable & { at: number })[] {
  let under = '';
  return splitLineTexts(splitBom(text)[1]).flatMap((line, at) => {
    const level = getHeadingLevel(line);
    if (level) under = line;
    return isBlank(line) ? [] : [{ text: line, level, under: level ? '' : under, at }];
  });
}

/**
 * What happens to each line of `text`. The runtime loads `onDisk`, which may also contain the boot block and the agent's
 * undecided changes. Empty if nothing is lost.
 */
export function getLineCoverage(text: string, onDisk: string, file: BootFile): LineCoverage[] {
  if (!isCutOrDropped(file) && file.removed.length === 0) return [];
  const coverage = getCoverageOnDisk(onDisk, file);
  if (text === onDisk) return coverage;

  const [textLines, diskLines] = [toAlignableLines(text), toAlignableLines(onDisk)];
  const { to } = alignLines(textLines, diskLines);
  // A blank line, or a line that the agent deleted, counts as cut only if it is inside a cut.
  const lines = splitLines(text);
  const result: LineCoverage[] = lines.map(() => KEPT);
  let previous = -1;
  for (const [index, { at }] of textLines.entries()) {
    const diskLine = diskLines[assertDefined(to[index])];
    if (!diskLine) continue;
    const lineCoverage = assertDefined(coverage[diskLine.at]);
    const isInsideCut = isLost(result[previous] ?? KEPT) && isLost(lineCoverage);
    for (let between = previous + 1; isInsideCut && between < at; between++) {
      const { text: line, ending } = assertDefined(lines[between]);
      result[between] = createCutLine(line.length + ending.length);
    }
    result[at] = lineCoverage;
    previous = at;
  }
  return result;
}

export const UNTITLED_SECTION = 'Before the first heading';

interface LostLines {
  /** Lines, counted from 1. */
  readonly firstLine: number;
  readonly lastLine: number;
  readonly characters: number;
}

export interface LostSection extends LostLines {
  readonly title: string;
  readonly whole: boolean;
}

/** Consecutive lines that do not reach the prompt unchanged. */
export interface CutRange extends LostLines {
  /** Whether some of the lines are in a digest. */
  readonly digested: boolean;
}

export function findCutRanges(text: string, coverage: readonly LineCoverage[]): CutRange[] {
  const cuts: CutRange[] = [];
  splitLineTexts(text).forEach((line, at) => {
    const lineCoverage = coverage[at] ?? KEPT;
    if (!isLost(lineCoverage)) return;
    const openCut = cuts.at(-1)?.lastLine === at ? cuts.pop() : undefined;
    if (!openCut && isBlank(line)) return;
    cuts.push({
      firstLine: openCut?.firstLine ?? at + 1,
      lastLine: at + 1,
      characters: (openCut?.characters ?? 0) + lineCoverage.characters,
      digested: Boolean(openCut?.digested) || lineCoverage.fate === 'rewritten',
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
export function splitIntoSections(text: string): { title: string; lines: SectionLine[] }[] {
  const headings = new Map(parseDoc(text).units.flatMap((unit) => (unit.level ? [[unit.offset, unit]] : [])));
  const sections: ReturnType<typeof splitIntoSections> = [];
  const [bom, body] = splitBom(text);
  // An underlined heading takes two lines.
  let [offset, headingEnd] = [bom.length, 0];
  splitLines(body).forEach((line, at) => {
    const heading = headings.get(offset);
    if (heading) headingEnd = offset + heading.raw.length;
    if (heading || at === 0)
      sections.push({ title: heading ? getHeadingTitle(heading.text) : UNTITLED_SECTION, lines: [] });
    sections.at(-1)?.lines.push({ at, text: line.text, isHeading: offset < headingEnd });
    offset += line.text.length + line.ending.length;
  });
  return sections;
}

export function findLostSections(text: string, coverage: readonly LineCoverage[]): LostSection[] {
  if (coverage.length === 0) return [];
  const getCoverage = ({ at }: SectionLine): LineCoverage => coverage[at] ?? KEPT;
  return splitIntoSections(text).flatMap(({ title, lines }) => {
    const textLines = lines.filter((line) => !isBlank(line.text));
    const lostLines = textLines.filter((line) => getCoverage(line).characters > 0);
    if (lostLines.length === 0) return [];
    return {
      title,
      firstLine: assertDefined(lostLines[0]).at + 1,
      lastLine: assertDefined(lostLines.at(-1)).at + 1,
      characters: lines.reduce((sum, line) => sum + getCoverage(line).characters, 0),
      whole: textLines.every((line) => getCoverage(line).fate === 'cut'),
    };
  });
}

/** Converts CR line endings to LF. No offset changes, so a boot's ranges still apply. */
export const normalizeCrEndings = (text: string): string =>
  detectLineEndingOrCr(text) === '\r' ? text.replaceAll('\r', '\n') : text;

export function findSectionsLostInBoot(file: BootFile, onDisk: string | null | undefined): LostSection[] {
  const text = normalizeCrEndings(onDisk ?? '');
  return findLostSections(text, getLineCoverage(text, text, file));
}
