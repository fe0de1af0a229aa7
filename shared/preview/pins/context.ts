// Finds the lines that give a pin its meaning. Pinned text can be cancelled by nearby lines, while its own words stay the same.
import { assertDefined } from '../../base/errors.ts';
import { memoizeWeak } from '../../base/memoize.ts';
import { getDocEntries, type DocEntry } from '../../base/text/entries.ts';
import { collapseSpaces } from '../../base/text/format.ts';
import { isBlank, splitLineTexts } from '../../base/text/lines.ts';
import { isLeadIn, LIST_MARKER } from '../../base/text/markdown.ts';
import { getParentHeadings, parseDoc, type ParsedDoc, type TextUnit } from '../../base/text/units.ts';
import { withoutBlock } from '../../sync/boot-block/block-region.ts';
import type { Pin } from '../../sync/fleet/pin.ts';
import { findPinMentions } from './locate.ts';

/** Finding the context of a match takes a pass over the file. Matches after this many are compared by their own lines only. */
const MAX_MATCHES = 50;

const getCachedEntries = memoizeWeak(getDocEntries);

/** Markup that can start several lines before the pinned text, and hide it or strike it out. */
const HIDING_TAGS = [
  ['<!--', '-->'],
  ['<del>', '</del>'],
  ['<s>', '</s>'],
  ['<strike>', '</strike>'],
] as const;

const findUnitAtOffset = ({ units }: ParsedDoc, offset: number): TextUnit =>
  units.findLast((unit) => unit.offset <= offset) ?? assertDefined(units[0]);

const withParents = (entry: DocEntry | undefined): DocEntry[] => (entry ? [entry, ...withParents(entry.parent)] : []);

/** The line that introduces a list or a paragraph, such as "These no longer apply:". */
function findLeadIn(doc: ParsedDoc, top: DocEntry): TextUnit[] {
  const entries = getCachedEntries(doc);
  const isInList = (unit: TextUnit): boolean =>
    withParents(entries[unit.index]).some(({ units }) => units.some(({ text }) => LIST_MARKER.test(text)));
  const first = assertDefined(top.units[0]);
  const above = doc.units.slice(0, first.index).findLast((unit) => !(isInList(first) && isInList(unit)));
  return above && !above.level && isLeadIn(above.text) ? [above] : [];
}

/** The whole list item or paragraph, with its parent items and nested items. */
function listEntryUnits(doc: ParsedDoc, unit: TextUnit): TextUnit[] {
  const entries = getCachedEntries(doc);
  const lineage = withParents(entries[unit.index]);
  const entry = assertDefined(lineage[0]);
  const nested: TextUnit[] = [];
  for (let at = unit.index + 1; withParents(entries[at]).includes(entry); at++)
    nested.push(assertDefined(doc.units[at]));
  return [...findLeadIn(doc, assertDefined(lineage.at(-1))), ...lineage.flatMap(({ units }) => units), ...nested];
}

/** For each match of the pin's words, the lines that affect their meaning. Spacing and blank lines are ignored. */
function listPinContexts(pin: Pin, source: string): string[][] {
  const { text } = withoutBlock(source);
  return findPinMentions(pin, text).map((passage, index) => {
    if (index >= MAX_MATCHES) return passage.map(({ from, to }) => collapseSpaces(text.slice(from, to)));
    const doc = parseDoc(text);
    const { from } = assertDefined(passage[0]);
    const first = findUnitAtOffset(doc, from);
    const units = doc.units.slice(first.index, findUnitAtOffset(doc, assertDefined(passage.at(-1)).to - 1).index + 1);
    const openers = HIDING_TAGS.flatMap(([open, close]) => {
      const at = text.lastIndexOf(open, from);
      return at > text.lastIndexOf(close, from) ? [findUnitAtOffset(doc, at)] : [];
    });
    const around = pin.text === undefined ? [] : units.flatMap((unit) => listEntryUnits(doc, unit));
    return [...new Set([...getParentHeadings(first), ...openers, ...units, ...around])]
      .toSorted((a, b) => a.index - b.index)
      .flatMap((unit) => splitLineTexts(unit.text))
      .filter((line) => !isBlank(line))
      .map(collapseSpaces);
  });
}

/**
 * The lines around a pin that are in only one of the two texts, or all of them if only their order differs. Empty if
 * the pin's context is the same in both, or if `after` does not contain the pin.
 */
export function diffPinContext(pin: Pin, before: string, after: string): string[] {
  if (before === after) return [];
  const old = listPinContexts(pin, before);
  const known = new Set(old.map((lines) => lines.join('\n')));
  const changed = listPinContexts(pin, after).filter((lines) => !known.has(lines.join('\n')));
  if (changed.length === 0) return [];
  const [oldLines, newLines] = [new Set(old.flat()), new Set(changed.flat())];
  const differing = [...newLines, ...oldLines].filter((line) => oldLines.has(line) !== newLines.has(line));
  return differing.length > 0 ? differing : [...newLines];
}
