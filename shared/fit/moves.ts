// The edits that Make it fit is built from. They move whole lines, and add only pointers and blank lines.
import { sure } from '../errors.ts';
import { groupBy } from '../group-by.ts';
import { usualEnding, type Range } from '../text/lines.ts';
import { folded } from '../trace/find.ts';
import { entryPartsOf, sectionsOf, topOf, type Part } from './parts.ts';

const MOST_POINTERS = 12;
/** A shorter line, such as a task's state, may well mean something else under another heading. */
const SHORTEST_REPEAT = 40;

const inOrder = <T extends Range>(ranges: readonly T[]): T[] => ranges.toSorted((a, b) => a.from - b.from);

/** `first` takes the place of the first part. */
export function without(text: string, parts: readonly Range[], first = ''): string {
  let [left, from] = ['', 0];
  for (const [index, part] of inOrder(parts).entries()) {
    left += text.slice(from, part.from) + (index === 0 ? first : '');
    from = part.to;
  }
  const rest = text.slice(from);
  return rest === '' ? left.replace(/(\r?\n)(?:\r?\n)+$/, '$1') : left + rest;
}

/** The text, ending in a blank line if it is not empty. */
function closed(text: string, ending: string): string {
  if (text.trim() === '' || /\n\r?\n$/.test(text)) return text;
  return text + (text.endsWith('\n') ? ending : ending + ending);
}

/** The parts one after another, each entry under a copy of its heading. */
function gathered(text: string, parts: readonly Part[], ending: string): string {
  let [all, under] = ['', ''];
  for (const part of inOrder(parts)) {
    const startsAnew = part.level > 0 || part.under !== under;
    if (startsAnew) all = closed(all, ending);
    if (startsAnew && part.under) all += part.under + ending + ending;
    const own = text.slice(part.from, part.to);
    all += own.endsWith('\n') ? own : own + ending;
    ({ under } = part);
  }
  return all;
}

function pointerTo(path: string, parts: readonly Part[]): string[] {
  const { level } = sure(inOrder(parts)[0]);
  if (level === 0) return [`- More is in ${path}: read it when you need it.`, ''];
  const titles = inOrder(parts).map(({ title }) => `- ${title}`);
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
  const ending = usualEnding(text);
  const moved = closed(notes, ending) + gathered(text, parts, ending);
  return [without(text, parts, pointerTo(path, parts).join(ending)), moved.replace(/(\r?\n)(?:\r?\n)+$/, '$1')];
}

/** Puts parts of `from` at the top of `text`. */
export function withOnTop(text: string, from: string, parts: readonly Part[]): string {
  const ending = usualEnding(text);
  const hasHeadings = parts.some((part) => part.level > 0 || part.under);
  // Without a heading of its own below it, what stood at the top would fall under the moved one.
  const belowIntro = topOf(text, true);
  const at = hasHeadings && belowIntro < text.length ? belowIntro : topOf(text, false);
  const moved = gathered(from, parts, ending);
  return closed(text.slice(0, at), ending) + (at < text.length ? closed(moved, ending) : moved) + text.slice(at);
}

/** Each later copy of a section, or of an entry. */
export function repeatsIn(text: string): Part[] {
  const later = (parts: readonly Part[], keyOf: (part: Part, words: string) => string): Part[] =>
    [
      ...groupBy(parts, (part) => keyOf(part, text.slice(part.from, part.to).trim().replace(/\s+/g, ' '))).values(),
    ].flatMap((copies) => copies.slice(1));
  const sections = later(sectionsOf(text), (_, words) => words);
  const entries = entryPartsOf(text).filter(
    ({ from, to }) =>
      /[\p{L}\p{N}]/u.test(text.slice(from, to)) &&
      !sections.some((section) => from >= section.from && from < section.to),
  );
  const keyOf = ({ under }: Part, words: string): string =>
    words.length < SHORTEST_REPEAT ? `${folded(under)}\n${words}` : words;
  return inOrder([...sections, ...later(entries, keyOf)]);
}
