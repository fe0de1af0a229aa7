// Finds the lines that give a pin its meaning. A rule can be cancelled while its own words stay the same.
import { sure } from '../../base/errors.ts';
import { oncePer } from '../../base/memoize.ts';
import { entriesOf, type Entry } from '../../base/text/entries.ts';
import { isBlank, lineTexts } from '../../base/text/lines.ts';
import { LIST_MARKER } from '../../base/text/markdown.ts';
import { headingsOver, parseDoc, type Doc, type Unit } from '../../base/text/units.ts';
import { squeeze } from '../../base/text/wording.ts';
import { withoutBlock } from '../../sync/boot-block/block-region.ts';
import type { Pin } from '../../sync/fleet/pin.ts';
import { mentionsOf } from './locate.ts';

/** Finding the context of a match takes a pass over the file. Further matches are compared by their own lines only. */
const MOST_PLACES = 50;

const entriesIn = oncePer(entriesOf);

/** Markup that can start several lines before a rule, and hide it or strike it out. */
const WRAPPERS = [
  ['<!--', '-->'],
  ['<del>', '</del>'],
  ['<s>', '</s>'],
  ['<strike>', '</strike>'],
] as const;

const unitAt = ({ units }: Doc, offset: number): Unit =>
  units.findLast((unit) => unit.offset <= offset) ?? sure(units[0]);

const withParents = (entry: Entry | undefined): Entry[] => (entry ? [entry, ...withParents(entry.parent)] : []);

/** The line that introduces a list or a paragraph, such as "These no longer apply:". */
function leadInTo(doc: Doc, top: Entry): Unit[] {
  const entries = entriesIn(doc);
  const isInList = (unit: Unit): boolean =>
    withParents(entries[unit.index]).some(({ units }) => units.some(({ text }) => LIST_MARKER.test(text)));
  const first = sure(top.units[0]);
  const above = doc.units.slice(0, first.index).findLast((unit) => !(isInList(first) && isInList(unit)));
  return above && !above.level && /[:：][\s*_]*$/.test(above.text) ? [above] : [];
}

/** The whole list item or paragraph, with its parent items and nested items. */
function entryAround(doc: Doc, unit: Unit): Unit[] {
  const entries = entriesIn(doc);
  const family = withParents(entries[unit.index]);
  const own = sure(family[0]);
  const under: Unit[] = [];
  for (let at = unit.index + 1; withParents(entries[at]).includes(own); at++) under.push(sure(doc.units[at]));
  return [...leadInTo(doc, sure(family.at(-1))), ...family.flatMap(({ units }) => units), ...under];
}

/** For each match of the pin's words, the lines that affect their meaning. Spacing and blank lines are ignored. */
export function contextsOf(pin: Pin, source: string): string[][] {
  const { text } = withoutBlock(source);
  return mentionsOf(pin, text).map((passage, index) => {
    if (index >= MOST_PLACES) return passage.map(({ from, to }) => squeeze(text.slice(from, to)));
    const doc = parseDoc(text);
    const { from } = sure(passage[0]);
    const first = unitAt(doc, from);
    const own = doc.units.slice(first.index, unitAt(doc, sure(passage.at(-1)).to - 1).index + 1);
    const openers = WRAPPERS.flatMap(([open, close]) => {
      const at = text.lastIndexOf(open, from);
      return at > text.lastIndexOf(close, from) ? [unitAt(doc, at)] : [];
    });
    const around = pin.text === undefined ? [] : own.flatMap((unit) => entryAround(doc, unit));
    return [...new Set([...headingsOver(first), ...openers, ...own, ...around])]
      .toSorted((a, b) => a.index - b.index)
      .flatMap((unit) => lineTexts(unit.text))
      .filter((line) => !isBlank(line))
      .map(squeeze);
  });
}

/**
 * The lines around a pin that are in only one of the two texts, or all of them if only their order differs. Empty if
 * the pin's context is the same in both, or if `after` does not contain the pin.
 */
export function linesChangedAround(pin: Pin, before: string, after: string): string[] {
  if (before === after) return [];
  const old = contextsOf(pin, before);
  const known = new Set(old.map((lines) => lines.join('\n')));
  const changed = contextsOf(pin, after).filter((lines) => !known.has(lines.join('\n')));
  if (changed.length === 0) return [];
  const [had, has] = [new Set(old.flat()), new Set(changed.flat())];
  const differing = [...has, ...had].filter((line) => had.has(line) !== has.has(line));
  return differing.length > 0 ? differing : [...has];
}
