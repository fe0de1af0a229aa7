// The text edits that Make it fit uses. They move whole lines, and add only pointers and blank lines.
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

/** The lookbehind prevents a new match attempt at each line of a long run of blank lines. */
const withoutLastBlanks = (text: string): string => text.replace(/(?<![\r\n])(\r\n|\r(?!\n)|\n)[\r\n]+$/, '$1');

const endsLine = (text: string): boolean => /[\r\n]$/.test(text);

/** Leaves an empty text as it is. */
function closed(text: string, ending: string): string {
  if (text.trim() === '' || /(?:\n\r?\n|\r\r)$/.test(text)) return text;
  return text + (endsLine(text) ? ending : ending + ending);
}

/** Adds a blank line before an underlined heading, which would otherwise become part of the text above. */
function joined(above: string, below: string, ending: string): string {
  const [line = '', next = ''] = below.split(/\r\n|\r|\n/, 2);
  return (underlineLevel(line, next) ? closed(above, ending) : above) + below;
}

/** `first` replaces the first part. */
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

/** Joins the parts, and repeats above each one the headings and lead-in that give it its meaning. */
function gathered(text: string, parts: readonly Part[], ending: string): string {
  const sorted = inOrder(parts);
  const continues = (part: Part, last: Part): boolean =>
    String(part.context) === String(last.context) && (part.level > 0 || last.level === 0);
  return sorted
    .map((part, index) => {
      const [last, next] = [sorted[index - 1], sorted[index + 1]];
      // Without a heading of its own, the part would read as a continuation of the text above.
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

/** Moves parts to the end of `notes`. `path` is how the agent refers to that file. */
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
  // The old top of the file must not end up under the moved heading, or under the lead-in of the moved list.
  const needsBreak = at !== firstSection && parts.some(({ level, context }) => level > 0 || context.length > 0);
  const after = at < text.length ? closed(moved, ending) + (needsBreak ? BREAK + ending + ending : '') : moved;
  return closed(text.slice(0, at), ending) + after + text.slice(at);
}

/**
 * Finds each later copy of a section, bullet or paragraph. The same words under another heading may mean something else,
 * so they count only if that heading is a date. Numbered steps and code blocks never count: they may be repeated on purpose.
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
