// The edits that Make it fit is built from. They move whole lines, and add only pointers and blank lines.
import { sure } from '../../base/errors.ts';
import { groupBy } from '../../base/group-by.ts';
import { endingIn, type Range } from '../../base/text/lines.ts';
import { headingLevel, headingTitle, LIST_MARKER, underlineLevel } from '../../base/text/markdown.ts';
import { squeeze } from '../../base/text/wording.ts';
import { folded } from '../trace/find.ts';
import { entryPartsOf, overlapping, sectionsOf, topsOf, type Part } from './parts.ts';

const MOST_POINTERS = 12;
const BREAK = '* * *';
const DATE = /\d{4}-\d\d-\d\d/;

const inOrder = <T extends Range>(ranges: readonly T[]): T[] => ranges.toSorted((a, b) => a.from - b.from);

/** Without the lookbehind, a long run of blank lines would be tried again from each of them. */
const withoutLastBlanks = (text: string): string => text.replace(/(?<![\r\n])(\r\n|\r(?!\n)|\n)[\r\n]+$/, '$1');

const endsLine = (text: string): boolean => /[\r\n]$/.test(text);

/** The text, ending in a blank line if it is not empty. */
function closed(text: string, ending: string): string {
  if (text.trim() === '' || /(?:\n\r?\n|\r\r)$/.test(text)) return text;
  return text + (endsLine(text) ? ending : ending + ending);
}

/** Right below other text, an underlined heading would read as more of that text. */
function joined(above: string, below: string, ending: string): string {
  const [line = '', next = ''] = below.split(/\r\n|\r|\n/, 2);
  return (underlineLevel(line, next) ? closed(above, ending) : above) + below;
}

/** `first` takes the place of the first part. */
export function without(text: string, parts: readonly Range[], first = ''): string {
  const ending = endingIn(text);
  let [left, from] = ['', 0];
  for (const [index, part] of inOrder(parts).entries()) {
    left = joined(left, text.slice(from, part.from), ending) + (index === 0 ? first : '');
    from = part.to;
  }
  const rest = text.slice(from);
  return rest === '' ? withoutLastBlanks(left) : joined(left, rest, ending);
}

/** The parts one after another, each under a copy of the lines that give it its sense. */
function gathered(text: string, parts: readonly Part[], ending: string): string {
  const sorted = inOrder(parts);
  const continues = (part: Part, last: Part): boolean =>
    String(part.context) === String(last.context) && (part.level > 0 || last.level === 0);
  return sorted
    .map((part, index) => {
      const [last, next] = [sorted[index - 1], sorted[index + 1]];
      // With nothing of its own over it, it would read as more of what stands above.
      const needsBreak = last && !part.level && !headingLevel(part.context[0] ?? '');
      const over = last && continues(part, last) ? [] : [...(needsBreak ? [BREAK] : []), ...part.context];
      const own =
        over.map((line) => line.replaceAll('\n', ending) + ending + ending).join('') + text.slice(part.from, part.to);
      const isListGoingOn =
        next && !next.level && continues(next, part) && LIST_MARKER.test(text.slice(next.from, next.to));
      if (next && !isListGoingOn) return closed(own, ending);
      return endsLine(own) ? own : own + ending;
    })
    .join('');
}

function pointerTo(path: string, parts: readonly Part[]): string[] {
  const { level } = sure(inOrder(parts)[0]);
  if (level === 0) return [`- More is in ${path}: read it when you need it.`, ''];
  const titles = inOrder(parts).map(({ title, context }) => `- ${[...context.map(headingTitle), title].join(': ')}`);
  const more = titles.length > MOST_POINTERS ? [`- and ${titles.length - MOST_POINTERS} more sections`] : [];
  const lead = [`${'#'.repeat(level)} More in ${path}`, '', 'Read that file when you need one of these:'];
  return [...lead, ...titles.slice(0, MOST_POINTERS), ...more, '', ''];
}

/** Moves parts to the end of `notes`, which the agent knows as `path`. */
export function movedOut(
  text: string,
  parts: readonly Part[],
  notes: string,
  path: string,
): [text: string, notes: string] {
  const ending = endingIn(text);
  const moved = closed(notes, ending) + gathered(text, parts, ending);
  return [without(text, parts, pointerTo(path, parts).join(ending)), withoutLastBlanks(moved)];
}

/** Puts parts of `from` at the top of `text`. */
export function withOnTop(text: string, from: string, parts: readonly Part[]): string {
  const ending = endingIn(text);
  const { belowTitle, firstSection } = topsOf(text);
  const hasHeadings = parts.some(({ level, context }) => level > 0 || headingLevel(context[0] ?? ''));
  const at = (hasHeadings ? firstSection : undefined) ?? belowTitle;
  const moved = gathered(from, parts, ending);
  // What stood at the top must not fall under the moved heading, nor under the words that lead into the moved list.
  const needsBreak = at !== firstSection && parts.some(({ level, context }) => level > 0 || context.length > 0);
  const after = at < text.length ? closed(moved, ending) + (needsBreak ? BREAK + ending + ending : '') : moved;
  return closed(text.slice(0, at), ending) + after + text.slice(at);
}

/**
 * Each later copy of a section, or of a bullet or paragraph. Under another heading the same words may mean something else,
 * unless that heading is only a day's. A numbered step or a block of code may well be meant twice.
 */
export function repeatsIn(text: string): Part[] {
  const wordsIn = ({ from, to }: Part): string => squeeze(text.slice(from, to));
  const later = (parts: readonly Part[], contextOf: (part: Part) => readonly string[]): Part[] =>
    [...groupBy(parts, (part) => [...contextOf(part).map(folded), wordsIn(part)].join('\n')).values()].flatMap(
      (copies) => copies.slice(1),
    );
  const sections = later(sectionsOf(text), ({ context }) => context);
  const isInRepeat = overlapping(sections);
  const entries = entryPartsOf(text).filter((part) => /^(?:[-*+] .*)?\p{L}/u.test(wordsIn(part)) && !isInRepeat(part));
  const undated = ({ context }: Part): string[] => context.filter((line) => !(headingLevel(line) && DATE.test(line)));
  return inOrder([...sections, ...later(entries, undated)]);
}
