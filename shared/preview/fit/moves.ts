// The text edits that Make it fit uses. They move whole lines, and add only blank lines and pointers to the moved text.
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { collapseSpaces } from '../../base/text/format.ts';
import { detectLineEndingOrCr, type TextRange } from '../../base/text/lines.ts';
import { getHeadingLevel, getHeadingTitle, getUnderlineLevel, LIST_MARKER } from '../../base/text/markdown.ts';
import { normalizePhrase } from '../trace/find.ts';
import { createOverlapTest, findTopOffsets, listEntryParts, listSectionParts, type MovablePart } from './parts.ts';

const MAX_POINTERS = 12;
const THEMATIC_BREAK = '* * *';
const DATE = /\d{4}-\d\d-\d\d/;

const sortByPosition = <T extends TextRange>(ranges: readonly T[]): T[] => ranges.toSorted((a, b) => a.from - b.from);

/** The lookbehind prevents a new match attempt at each line of a long run of blank lines. */
const withoutLastBlanks = (text: string): string => text.replace(/(?<![\r\n])(\r\n|\r(?!\n)|\n)[\r\n]+$/, '$1');

const endsWithNewline = (text: string): boolean => /[\r\n]$/.test(text);

/** Leaves an empty text as it is. */
function withTrailingBlankLine(text: string, ending: string): string {
  if (text.trim() === '' || /(?:\n\r?\n|\r\r)$/.test(text)) return text;
  return text + (endsWithNewline(text) ? ending : ending + ending);
}

/** Adds a blank line before an underlined heading, which would otherwise become part of the text above. */
function joinTexts(above: string, below: string, ending: string): string {
  const [line = '', next = ''] = below.split(/\r\n|\r|\n/, 2);
  return (getUnderlineLevel(line, next) ? withTrailingBlankLine(above, ending) : above) + below;
}

/** `replacement` takes the place of the first part. */
export function withoutParts(text: string, parts: readonly TextRange[], replacement = ''): string {
  const ending = detectLineEndingOrCr(text);
  let [result, from] = ['', 0];
  for (const [index, part] of sortByPosition(parts).entries()) {
    result = joinTexts(result, text.slice(from, part.from), ending) + (index === 0 ? replacement : '');
    from = part.to;
  }
  const rest = text.slice(from);
  return rest === '' ? withoutLastBlanks(result) : joinTexts(result, rest, ending);
}

/** Joins the parts, and repeats above each one the headings and lead-in that give it its meaning. */
function concatParts(text: string, parts: readonly MovablePart[], ending: string): string {
  const sorted = sortByPosition(parts);
  const continues = (part: MovablePart, last: MovablePart): boolean =>
    String(part.context) === String(last.context) && (part.level > 0 || last.level === 0);
  return sorted
    .map((part, index) => {
      const [last, next] = [sorted[index - 1], sorted[index + 1]];
      // Without a heading of its own, the part would read as a continuation of the text above.
      const needsBreak = last && !part.level && !getHeadingLevel(part.context[0] ?? '');
      const header = last && continues(part, last) ? [] : [...(needsBreak ? [THEMATIC_BREAK] : []), ...part.context];
      const partText =
        header.map((line) => line.replaceAll('\n', ending) + ending + ending).join('') + text.slice(part.from, part.to);
      const listContinues =
        next && !next.level && continues(next, part) && LIST_MARKER.test(text.slice(next.from, next.to));
      if (next && !listContinues) return withTrailingBlankLine(partText, ending);
      return endsWithNewline(partText) ? partText : partText + ending;
    })
    .join('');
}

function buildPointer(path: string, parts: readonly MovablePart[]): string[] {
  const { level } = assertDefined(sortByPosition(parts)[0]);
  if (level === 0) return [`- More is in ${path}: read it when you need it.`, ''];
  const titles = sortByPosition(parts).map(
    ({ title, context }) => `- ${[...context.map(getHeadingTitle), title].join(': ')}`,
  );
  const more = titles.length > MAX_POINTERS ? [`- and ${titles.length - MAX_POINTERS} more sections`] : [];
  const lead = [`${'#'.repeat(level)} More in ${path}`, '', 'Read that file when you need one of these:'];
  return [...lead, ...titles.slice(0, MAX_POINTERS), ...more, '', ''];
}

/** Moves parts to the end of `notes`. `path` is how the agent refers to that file. */
export function movePartsOut(
  text: string,
  parts: readonly MovablePart[],
  notes: string,
  path: string,
): [text: string, notes: string] {
  const ending = detectLineEndingOrCr(text);
  const moved = withTrailingBlankLine(notes, ending) + concatParts(text, parts, ending);
  return [withoutParts(text, parts, buildPointer(path, parts).join(ending)), withoutLastBlanks(moved)];
}

/** Puts parts of `sourceText` at the top of `text`. */
export function withPartsOnTop(text: string, sourceText: string, parts: readonly MovablePart[]): string {
  const ending = detectLineEndingOrCr(text);
  const { belowTitle, firstSection } = findTopOffsets(text);
  const hasHeadings = parts.some(({ level, context }) => level > 0 || getHeadingLevel(context[0] ?? ''));
  const at = (hasHeadings ? firstSection : undefined) ?? belowTitle;
  const moved = concatParts(sourceText, parts, ending);
  // The old top of the file must not end up under the moved heading, or under the lead-in of the moved list.
  const needsBreak = at !== firstSection && parts.some(({ level, context }) => level > 0 || context.length > 0);
  const after =
    at < text.length
      ? withTrailingBlankLine(moved, ending) + (needsBreak ? THEMATIC_BREAK + ending + ending : '')
      : moved;
  return withTrailingBlankLine(text.slice(0, at), ending) + after + text.slice(at);
}

/**
 * Finds each later copy of a section, bullet or paragraph. The same words under another heading may mean something else,
 * so they count only if that heading is a date. Numbered steps and code blocks never count: they may be repeated on purpose.
 */
export function findRepeats(text: string): MovablePart[] {
  const getWords = ({ from, to }: MovablePart): string => collapseSpaces(text.slice(from, to));
  const findCopies = (
    parts: readonly MovablePart[],
    getContext: (part: MovablePart) => readonly string[],
  ): MovablePart[] =>
    [
      ...groupBy(parts, (part) => [...getContext(part).map(normalizePhrase), getWords(part)].join('\n')).values(),
    ].flatMap((copies) => copies.slice(1));
  const sections = findCopies(listSectionParts(text), ({ context }) => context);
  const isInRepeat = createOverlapTest(sections);
  const entries = listEntryParts(text).filter(
    (part) => /^(?:[-*+] .*)?\p{L}/u.test(getWords(part)) && !isInRepeat(part),
  );
  const getUndatedContext = ({ context }: MovablePart): string[] =>
    context.filter((line) => !(getHeadingLevel(line) && DATE.test(line)));
  return sortByPosition([...sections, ...findCopies(entries, getUndatedContext)]);
}
